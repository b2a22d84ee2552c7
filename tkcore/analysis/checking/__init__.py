"""Checking and coding hits by hand, by rule and in a spreadsheet."""
