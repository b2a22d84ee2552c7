"""A small table, and the tables of a sweep, as plain JSON, and back."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from tkcore.learning.experiments.sweep import Sweep

_OF_A_SWEEP = ("points", "overall", "by_size")


def dump_table(table: pd.DataFrame) -> dict[str, list[Any]]:
    """Columns as lists, with None for a missing number."""
    return {str(name): [None if pd.isna(cell) else cell for cell in table[name].tolist()] for name in table}


def load_table(columns: Mapping[str, list[Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {name: [np.nan if cell is None else cell for cell in cells] for name, cells in columns.items()}
    )


def dump_sweep(sweep: Sweep) -> dict[str, Any]:
    return vars(sweep) | {name: dump_table(getattr(sweep, name)) for name in _OF_A_SWEEP}


def load_sweep(data: dict[str, Any]) -> Sweep:
    return Sweep(**data | {name: load_table(data[name]) for name in _OF_A_SWEEP})
