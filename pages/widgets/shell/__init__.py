"""What surrounds every page, and what the server remembers of each visitor and tab."""
