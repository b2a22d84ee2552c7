"""Classes side by side, on the training data that the rankings come from."""

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError
from tkcore.evidence.mined.mined_list import MinedList
from tkcore.evidence.mined.ranking import RankingOptions
from tkcore.evidence.statistics import log_ratio, rate

_NAMING = ["class", "feature", "words", "mark"]


def compare_classes(mined: MinedList, first: str, second: str, top: int = 100) -> pd.DataFrame:
    """The top fragments for either class, with their rates per 1,000 in the `first` and the `second`."""
    if first == second:
        raise InputError("choose two different classes to compare")
    rows, columns = _leading(mined, [first, second], top, RankingOptions(patterns=False))
    contrast = mined.training.contrast(first, columns, other=second)
    return rows.assign(
        first=rate(contrast.inside), second=rate(contrast.outside), log_ratio=log_ratio(contrast)
    )


def class_profiles(mined: MinedList, top: int = 4) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each class's top fragments, and for each its log ratio in every class against all the others."""
    classes = mined.classes
    rows, columns = _leading(mined, classes, top, RankingOptions())
    ratios = {label: log_ratio(mined.training.contrast(label, columns)) for label in classes}
    return rows, pd.DataFrame(
        ratios, pd.Index([feature.text for feature in rows["feature"]], name="fragment")
    )


def _leading(
    mined: MinedList, classes: list[str], top: int, options: RankingOptions
) -> tuple[pd.DataFrame, np.ndarray]:
    rows = pd.concat([mined.marked(label, options).table.head(top)[_NAMING] for label in classes])
    rows = rows.drop_duplicates("feature")
    return rows.reset_index(drop=True), mined.rows.loc[rows.index, "column"].to_numpy(int)
