"""The builder's steps: settling the options before it starts, and choosing among the examples it finds."""
