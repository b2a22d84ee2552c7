"""Plotly figures, each with the data behind it."""
