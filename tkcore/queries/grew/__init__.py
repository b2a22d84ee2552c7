"""Grew requests, for dependencies: read and written."""
