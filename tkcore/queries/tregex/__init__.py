"""Tregex, for constituents: read and written."""
