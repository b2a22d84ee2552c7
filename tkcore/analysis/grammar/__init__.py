"""What a grammar would call a pattern, and under which topic it would stand."""
