"""Linear classifiers over mined fragments: MLin and LOpt (thesis 4.1.1 and 4.1.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.common.jit import Floats, Ints
from tkcore.common.progress import Progress
from tkcore.common.resources import run_parallel
from tkcore.common.runner import Workers
from tkcore.fragments.mining import FLAT
from tkcore.fragments.spelling import words_of
from tkcore.learning.linearise.mined_features import MinedFeatures
from tkcore.learning.linearise.mined_svms import Data
from tkcore.learning.linearise.vectors import KERNEL_SCALE, FeatureSet
from tkcore.learning.settings import Settings
from tkcore.learning.svm.linear_svm import COSTS, LinearModel, choose_cost, fit_linear
from tkcore.trees.brackets import root_of
from tkcore.trees.example import Examples

FRAGMENT_COLUMNS = [
    *("class", "fragment", "weight", "linear_weight", "frequency"),
    *("size", "depth", "root", "words", "tree", "entry"),
]
NOT_LINEARISABLE = (
    "A polynomial kernel on the vector cannot be linearised, so there are no fragments, MLin or LOpt. "
    "Use the linear kernel on the vector to get them."
)


@dataclass(frozen=True)
class FragmentModel:
    """`mined` is `MinedFeatures.merged`. `linear_C` is what LOpt was trained with, by class, if it was."""

    features: FeatureSet
    scale: str
    linear: LinearModel
    mined: pd.DataFrame
    retained_norm: Floats
    linear_C: Floats | None

    def decide(self, examples: Examples, n_jobs: int | None, progress: Progress | None = None) -> Floats:
        def decide(chunk: Examples) -> Floats:
            return self.linear.decide(self.features.decode(chunk, self.scale))

        return np.concatenate(run_parallel(decide, self.features.chunks(examples), n_jobs, progress))

    def describe(self, columns: Ints) -> pd.DataFrame:
        """Columns fragment, tree, root and words."""
        distinct, back = np.unique(columns, return_inverse=True)
        rows = []
        for column in distinct.tolist():
            name, tree = self.features.names[column], self.features.trees[column]
            rows.append(
                (name, tree, "" if tree == FLAT else root_of(name), words_of(name, self._word_counts[column]))
            )
        table = pd.DataFrame(rows, columns=["fragment", "tree", "root", "words"])
        return table.astype({"fragment": str, "tree": int, "root": str}).take(back).reset_index(drop=True)

    @cached_property
    def _word_counts(self) -> list[int]:
        counts = np.zeros(len(self.features), np.int64)
        counts[self.mined["column"].to_numpy()[::-1]] = self.mined["word_count"].to_numpy()[::-1]
        return counts.tolist()

    def table(self, classes: Sequence[Any]) -> pd.DataFrame:
        """Every mined fragment of every class, heaviest first."""
        number, column = self.mined["class"].to_numpy(), self.mined["column"].to_numpy()
        table = pd.concat([self.mined, self.describe(column)], axis=1)
        table["class"] = pd.Series(classes).take(number).array
        table["linear_weight"] = self.linear.weights[column, number]
        return table[FRAGMENT_COLUMNS]


def mlin(harvest: MinedFeatures) -> FragmentModel:
    linear = LinearModel(*harvest.mlin())
    return FragmentModel(
        harvest.features, KERNEL_SCALE, linear, harvest.merged, harvest.retained_norm(), None
    )


def lopt(
    harvest: MinedFeatures,
    data: Data,
    settings: Settings,
    workers: Workers,
    progress: Progress,
    linear_C: Floats | None = None,
) -> FragmentModel:
    """Decode the training data over the fragments of all classes, and learn new weights for them."""
    decoding = progress.part(0, 0.3, "Finding the fragments in the trees")
    matrix = harvest.features.matrix(data.examples, settings.features, workers, decoding)
    training = progress.part(0.3, 1, "Training the linear classifier")
    j = settings.for_classes("linear_j", data.classes)
    if linear_C is None:
        linear_C = _linear_costs(matrix, data, settings, workers.n_jobs, training.part(0, 0.7))
    rows = np.arange(len(data.y))
    linear = fit_linear(matrix, data.y, rows, linear_C, j, workers.n_jobs, training.part(0.7, 1))
    return FragmentModel(
        harvest.features, settings.features, linear, harvest.merged, harvest.retained_norm(), linear_C
    )


def cost_grid(settings: Settings) -> list[float]:
    """Raw counts make vectors far longer than 1, and so want a smaller C."""
    return [cost / 30 if settings.features == "counts" else cost for cost in COSTS]


def _linear_costs(
    matrix: sparse.csr_matrix, data: Data, settings: Settings, n_jobs: int | None, progress: Progress
) -> Floats:
    if settings.linear_C is not None:
        return settings.for_classes("linear_C", data.classes)
    j = settings.for_classes("linear_j", data.classes)
    cost = choose_cost(matrix, data.y, data.bundles, j, cost_grid(settings), settings.seed, n_jobs, progress)
    return np.full(len(data.classes), cost)
