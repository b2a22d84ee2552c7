"""One number for a whole document, from what is predicted of its trees: the date of an undated text, say.

A single tree says little, so its prediction stays near the middle, and so does the mean of many. Texts from
1200 and 2000 may get means of 1450 and 1750. A straight line through such pairs, for documents that the model
did not train on, stretches the means back.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tkcore.common.jit import Floats
from tkcore.learning.folds import DEVELOPMENT_FOLDS, Fold, cross_validate, ranges_of
from tkcore.learning.labelled import Labelled
from tkcore.reading.tables import numbered
from tkcore.reading.treebank import Treebank
from tkcore.reading.units.independence import text_names
from tkcore.reading.units.outcome import Values

_FEWEST_FOR_A_LINE = 6


class Calibration(NamedTuple):
    """A straight line from the mean of a document's predictions to its number."""

    slope: float
    intercept: float

    def at(self, means: Any) -> Any:
        return self.intercept + self.slope * means


def dated_documents(bank: Treebank) -> np.ndarray | None:
    """Each example's document, if every one has one number. An author's texts may each have their own."""
    if not bank.numeric or bank.groups is None:
        return None
    outcome = Values.of(bank.labels, len(bank), numeric=True)
    texts = None if bank.options.document else text_names(bank, outcome)
    for names in (np.array(bank.groups, object), texts):
        if names is not None and len(set(zip(names, outcome.codes, strict=True))) == len(set(names)) < len(
            bank
        ):
            return names
    return None


def inner_folds(bank: Treebank, data: Labelled, fold: Fold, seed: int) -> list[Fold]:
    """Folds of a fold's training documents, to fit its line on. There are none where no line can be had."""
    if bank.groups is None or dated_documents(bank) is None:
        return []
    documents = numbered(bank.groups)
    own = documents[fold.train]
    if len(np.unique(own)) < _FEWEST_FOR_A_LINE or np.isin(documents[fold.test], own).any():
        return []
    folds = cross_validate(ranges_of(data.y[fold.train], own), own, DEVELOPMENT_FOLDS, seed + 2)
    return [Fold(fold.train[train], fold.train[test]) for train, test in folds]


def by_document(documents: Sequence[str], **columns: Floats) -> pd.DataFrame:
    """Each document's number of `trees` and its mean of each column, in the order of first appearance."""
    groups = pd.DataFrame({"document": documents, **columns}).groupby("document", sort=False)
    return pd.concat([groups.size().rename("trees"), groups.mean()], axis=1).reset_index()


def calibrate(documents: Sequence[str], true: Floats, predicted: Floats) -> Calibration:
    """A model that knows nothing gets a flat line, and never one that turns its predictions round."""
    table = by_document(documents, true=true, mean=predicted)
    means, values = table["mean"].to_numpy(), table["true"].to_numpy()
    slope = max(0.0, float(np.polyfit(means - means.mean(), values, 1)[0])) if np.ptp(means) else 0.0
    return Calibration(slope, float(values.mean() - slope * means.mean()))
