"""Formats with one record a sentence: spreadsheets, separated values and JSON."""
