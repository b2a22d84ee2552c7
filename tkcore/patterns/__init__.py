"""Where features occur in the trees, and their matches as lines of text."""
