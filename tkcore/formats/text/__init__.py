"""Raw text, parsed with spaCy."""
