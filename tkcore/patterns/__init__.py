"""Fragments, queries and flat features: where they match in a treebank, and how often."""
