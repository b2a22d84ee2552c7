"""Values in the one form in which they are compared and stored."""

import math
import unicodedata
from collections.abc import Mapping
from typing import Any


def composed(text: str) -> str:
    """In Unicode's form NFC, where é is one character whether it was typed as one or as two."""
    return unicodedata.normalize("NFC", text)


def without_nan(row: Mapping[Any, Any]) -> dict[Any, Any]:
    """None stands where JSON has no number."""
    return {
        name: None if isinstance(cell, float) and not math.isfinite(cell) else cell
        for name, cell in row.items()
    }


def finite_number(text: str) -> float | None:
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None
