"""Values as JSON can hold them."""

import math
from collections.abc import Mapping
from typing import Any


def without_nan(row: Mapping[Any, Any]) -> dict[Any, Any]:
    """None stands where JSON has no number."""
    return {
        name: None if isinstance(cell, float) and not math.isfinite(cell) else cell
        for name, cell in row.items()
    }
