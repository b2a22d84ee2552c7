"""From files to sentences: one reader a format, and their detection."""
