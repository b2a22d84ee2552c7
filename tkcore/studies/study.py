"""A study: one trained experiment with its sweep and the user's stars and notes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import NamedTuple

import pandas as pd

from tkcore.learning.experiment import Experiment
from tkcore.learning.sweep import Sweep

# A row of the table of fragments: its class, its fragment and its tree.
FragmentKey = tuple[str, str, int]


class Annotation(NamedTuple):
    starred: bool = False
    note: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What `train` makes and `load_study` reopens."""

    name: str
    experiment: Experiment
    sweep: Sweep | None = None
    annotations: Mapping[FragmentKey, Annotation] = field(default_factory=dict)
    created: datetime = field(default_factory=lambda: datetime.now(UTC))

    def __repr__(self) -> str:
        return f"<Study {self.name!r}: {len(self.experiment.bank)} trees, {len(self.fragments)} fragments>"

    @property
    def fragments(self) -> pd.DataFrame:
        """Every mined fragment, of both signs: class, fragment, weight, linear_weight, frequency, ..."""
        return self.experiment.fragments.copy()

    @property
    def scores(self) -> dict[str, dict[str, float]]:
        """Accuracy, macro_f1 and micro_f1 on unseen trees, for kernel, mlin, lopt and bow."""
        return {
            model: {name: float(getattr(scores, name)) for name in ("accuracy", "macro_f1", "micro_f1")}
            for model, scores in self.experiment.scores.items()
        }
