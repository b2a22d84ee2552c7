"""A study as one web page, with its methods paragraph."""
