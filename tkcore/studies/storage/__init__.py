"""The study file: explicit keys for everything in it, and migrations from earlier formats."""
