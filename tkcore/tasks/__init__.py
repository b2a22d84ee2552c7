"""Annotated sentences to examples: whole sentences, roles, boundaries and relations."""
