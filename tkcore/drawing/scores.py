"""Scores and predicted numbers as text."""

import math


def score_text(measure: str, value: float) -> str:
    """One of the glossary's `MEASURES`, as a reader expects it."""
    if math.isnan(value):
        return "–"
    if measure.endswith("error"):
        return round_number(value)
    return f"{value:.2f}" if measure.endswith("correlation") else f"{value:.1%}"


def round_number(value: float) -> str:
    """To three digits, but a year keeps its four."""
    return f"{value:.0f}" if abs(value) >= 99.5 else f"{value:.3g}"
