"""Finding the examples in annotated sentences: whole sentences, roles, boundaries, relations and variants."""
