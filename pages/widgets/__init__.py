"""Parts of pages, and what the server remembers of each visitor."""
