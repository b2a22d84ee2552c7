"""Counts of matches, and the figures of corpus linguistics that are made from them."""
