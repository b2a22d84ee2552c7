"""A sweep as plain JSON, and back."""

from collections.abc import Mapping
from typing import Any

from tkcore.learning.experiments.sweep import Sweep
from tkcore.studies.storage.tables import dump_table, load_table


def dump_sweep(sweep: Sweep) -> dict[str, Any]:
    return {
        "points": dump_table(sweep.points),
        "overall": dump_table(sweep.overall),
        "by_size": dump_table(sweep.by_size),
        "best_L": sweep.best_L,
        "automatic_L": sweep.automatic_L,
        "notes": sweep.notes,
    }


def load_sweep(data: Mapping[str, Any]) -> Sweep:
    return Sweep(
        points=load_table(data["points"]),
        overall=load_table(data["overall"]),
        by_size=load_table(data["by_size"]),
        best_L=data["best_L"],
        automatic_L=data["automatic_L"],
        notes=data["notes"],
    )
