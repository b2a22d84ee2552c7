"""What counts as one piece of evidence for a curve, and what is drawn as one point."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.analysis.trends.scales import Scale, bin_starts
from tkcore.reading.tables import numbered
from tkcore.reading.treebank import Treebank

# With fewer distinct numbers than this, too little would be left to judge the scatter by.
_FEWEST_NUMBERS = 10
_MOST_POINTS = 100


class Units(NamedTuple):
    """For each example, the number of its `independent` unit and the name of its point.

    `name` is what a message calls a unit.
    """

    independent: np.ndarray
    points: np.ndarray
    name: str
    notes: tuple[str, ...] = ()

    @property
    def are_documents(self) -> bool:
        return self.name == "document"


def units_of(bank: Treebank, scale: Scale) -> Units:
    if bank.groups is not None and len(set(bank.groups)) > 1:
        documents = np.array(bank.groups, object)
        return Units(numbered(documents), documents, "document")
    codes, distinct = pd.factorize(scale.numbers, use_na_sentinel=False)
    names = [scale.written(number) for number in distinct]
    if len(distinct) > _MOST_POINTS:
        names = [f"from {scale.written(start)}" for start in bin_starts(distinct, scale.step(_MOST_POINTS))]
    points = np.array(names, object)[codes]
    start = "This study is not divided into documents, so"
    if np.count_nonzero(~np.isnan(distinct)) >= _FEWEST_NUMBERS:
        note = f"{start} the sentences that share a value of {scale.key} are taken for one."
        return Units(codes, points, "value", (note,))
    note = f"{start} each sentence counts as independent. If many come from one text, the band is too narrow."
    return Units(np.array(bank.sentence_rows), points, "sentence", (note,))
