"""The features mined from every class of every part, merged into one set of columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from tkcore.common.jit import Floats, Ints
from tkcore.kernels.kernel import VECTOR_TERM, KernelSum
from tkcore.learning.linearise.mined_svms import MinedSvm
from tkcore.learning.linearise.vectors import FeatureSet
from tkcore.trees.forest import pack

MEASURES = ["size", "depth", "word_count"]


@dataclass(frozen=True)
class MinedFeatures:
    """What was `mined`: a row for each part, class and column. `norm` and `bias` are parts by classes."""

    features: FeatureSet
    mined: pd.DataFrame
    norm: Floats
    bias: Floats

    @classmethod
    def of(cls, kernel: KernelSum, models: Sequence[MinedSvm]) -> "MinedFeatures":
        """From one model, or one for each part of Split."""
        mined = pd.concat([model.mined for model in models], keys=range(len(models)), names=["part", None])
        mined = mined.reset_index(level="part").reset_index(drop=True)
        column, terms = np.zeros(len(mined), np.int64), []
        texts: list[str] = []
        for term in np.unique(mined["term"]):
            rows = np.flatnonzero(mined["term"] == term)
            numbers, distinct = _identify(mined["fragment"].take(rows), term)
            column[rows] = len(texts) + numbers
            texts += distinct
            terms += [term] * len(distinct)
        return cls(
            FeatureSet(kernel, np.array(terms, np.int64), texts),
            mined.drop(columns=["fragment", "term"]).assign(column=column),
            np.array([model.svm.norm for model in models]),
            np.array([model.svm.bias for model in models]),
        )

    def up_to(self, L: float) -> "MinedFeatures":
        """What mining at a smaller L would find. The columns stay as they are."""
        return replace(self, mined=self.mined[self.mined["entry"] <= L])

    def columns(self) -> Ints:
        return np.unique(self.mined["column"])

    def sizes(self) -> Ints:
        """How many distinct features each class has."""
        classes = self.mined.drop_duplicates(["class", "column"])["class"]
        return np.bincount(classes, minlength=self.norm.shape[1])

    def total(self, values: Floats) -> Floats:
        """Add up one value for each mined row, by part and class."""
        totals = np.zeros(self.norm.shape)
        np.add.at(totals, (self.mined["part"], self.mined["class"]), values)
        return totals

    def share_of_norm(self, lengths: Floats) -> Floats:
        """Lengths by part and class as shares of ‖w‖, averaged over the parts that have an SVM."""
        shares = np.divide(lengths, self.norm, out=np.zeros_like(lengths), where=self.norm > 0)
        return shares.sum(axis=0) / self._voters()

    def retained_norm(self) -> Floats:
        """‖w_in‖ / ‖w‖. The latter comes from single-precision values, so a whole can round to over 1."""
        return np.minimum(self.share_of_norm(np.sqrt(self.total(self.mined["weight"].to_numpy() ** 2))), 1.0)

    @cached_property
    def merged(self) -> pd.DataFrame:
        """A row for each class and column, heaviest first. A part that did not mine it counts as 0."""
        rules = {"weight": "sum", "frequency": "sum", "entry": "min"} | dict.fromkeys(MEASURES, "first")
        table = self.mined.groupby(["class", "column"], as_index=False).agg(rules)
        table = table.astype(dict.fromkeys(["frequency", *MEASURES], np.int64))
        table["weight"] /= self._voters()[table["class"]]
        return table.take(np.lexsort((-table["weight"].abs(), table["class"]))).reset_index(drop=True)

    def mlin(self) -> tuple[Floats, Floats]:
        """MLin (thesis 4.1.1): the kernel SVMs' own weights, columns by classes, and their biases."""
        weights = np.zeros((len(self.features), self.norm.shape[1]))
        np.add.at(weights, (self.mined["column"], self.mined["class"]), self.mined["weight"])
        counted = (self.norm > 0) | ~self.norm.any(axis=0)
        return weights / self._voters(), np.average(self.bias, axis=0, weights=counted)

    def _voters(self) -> Ints:
        return np.maximum(np.count_nonzero(self.norm, axis=0), 1)


def _identify(names: pd.Series, term: int) -> tuple[Ints, list[str]]:
    """Number the distinct features. `(D a)` and `(D (a))` are one fragment, which keeps one spelling."""
    numbers, spellings = pd.factorize(names)
    distinct = spellings.tolist()
    if term == VECTOR_TERM:
        return numbers, distinct
    dag = pack(distinct).dag
    _, first, same = np.unique(dag.subtree[dag.tree_start[:-1]], return_index=True, return_inverse=True)
    return same[numbers], [distinct[place] for place in first]
