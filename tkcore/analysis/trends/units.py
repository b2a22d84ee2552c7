"""What counts as one piece of evidence for a curve, and what is drawn as one point."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.analysis.trends.scales import Scale, bin_starts
from tkcore.reading.treebank import Treebank
from tkcore.reading.units.description import WITHHELD_BECAUSE
from tkcore.reading.units.independence import SENTENCE, independent_units

_MOST_POINTS = 100


class CurveUnits(NamedTuple):
    """A curve's units: for each example, the number of its `independent` one and the name of its point.

    `name` is what a message calls a unit. `are_documents` says that the points are named by the files.
    """

    independent: np.ndarray
    points: np.ndarray
    name: str
    are_documents: bool
    objection: str = ""
    notes: tuple[str, ...] = ()


def units_of(bank: Treebank, scale: Scale) -> CurveUnits:
    units = independent_units(bank, scale.numbers)
    if units.names is not None:
        return CurveUnits(units.witnesses, units.names, units.kind, True)
    codes, distinct = pd.factorize(scale.numbers, use_na_sentinel=False)
    names = list(map(scale.written, distinct))
    if len(distinct) > _MOST_POINTS:
        names = [f"from {scale.written(start)}" for start in bin_starts(distinct, scale.step(_MOST_POINTS))]
    note = f"The files name no documents, so the line takes the {units.plural} for independent."
    if units.kind == SENTENCE:
        note += " If many come from one text, the band is too narrow."
    points = np.array(names, object)[codes]
    if units.is_withheld:
        return CurveUnits(units.witnesses, points, units.kind, False, WITHHELD_BECAUSE)
    return CurveUnits(units.witnesses, points, units.kind, False, notes=(note,))
