"""Formats that write trees in brackets."""
