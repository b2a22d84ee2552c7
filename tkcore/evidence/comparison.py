"""Classes side by side, on the training data that the rankings come from."""

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError
from tkcore.evidence.evidence import Evidence
from tkcore.evidence.mined.ranking import RankingOptions
from tkcore.evidence.statistics import log_ratio, rate

_NAMING = ["class", "fragment", "tree", "words", "mark"]


def compare_classes(evidence: Evidence, first: str, second: str, top: int = 100) -> pd.DataFrame:
    """The top fragments for either class, with their rates per 1,000 in the `first` and the `second`."""
    if first == second:
        raise InputError("choose two different classes to compare")
    rows, columns = _leading(evidence, [first, second], top, RankingOptions(patterns=False))
    contrast = evidence.catalogue.training.contrast(first, columns, other=second)
    return rows.assign(
        first=rate(contrast.inside), second=rate(contrast.outside), log_ratio=log_ratio(contrast)
    )


def class_profiles(evidence: Evidence, top: int = 4) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each class's top fragments, and for each its log ratio in every class against all the others."""
    classes = evidence.experiment.classes
    rows, columns = _leading(evidence, classes, top, RankingOptions())
    ratios = {label: log_ratio(evidence.catalogue.training.contrast(label, columns)) for label in classes}
    return rows, pd.DataFrame(ratios, pd.Index(rows["fragment"], name="fragment"))


def _leading(
    evidence: Evidence, classes: list[str], top: int, options: RankingOptions
) -> tuple[pd.DataFrame, np.ndarray]:
    rows = pd.concat([evidence.ranking(label, options).table.head(top)[_NAMING] for label in classes])
    rows = rows.drop_duplicates(["tree", "fragment"])
    return rows.reset_index(drop=True), evidence.catalogue.rows.loc[rows.index, "column"].to_numpy(int)
