"""Formats whose phrases may have gaps."""
