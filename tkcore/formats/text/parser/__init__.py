"""spaCy: its models, its work on every core, and the cache of what it has done."""
