"""The one form into which both languages are parsed, and the matcher that runs it."""
