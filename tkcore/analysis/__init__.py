"""Concordance, corpus statistics, folding and explanations."""
