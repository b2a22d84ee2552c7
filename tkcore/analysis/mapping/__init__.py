"""A map of the texts: how they differ, with no labels."""
