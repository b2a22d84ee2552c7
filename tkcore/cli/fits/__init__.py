"""The commands that fit a curve or a regression."""
