"""Saved studies, background jobs and the report."""
