"""Searching a corpus or a study: what is searched, what was found, and queries to start from."""
