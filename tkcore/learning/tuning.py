"""Choosing C, j and L for each class on folds of the training data, with one Gram matrix."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError
from tkcore.common.jit import Flags, Floats
from tkcore.common.progress import Progress
from tkcore.kernels.blocks import Blocks
from tkcore.learning.fragment_model import cost_grid
from tkcore.learning.harvest import Harvest
from tkcore.learning.kernel_svm import Trainer
from tkcore.learning.linear_svm import fit_linear
from tkcore.learning.parts import Data, mine_model
from tkcore.learning.plan import kernel_memory
from tkcore.learning.scores import f1_by_class
from tkcore.learning.settings import Settings
from tkcore.learning.splits import Fold, development_folds, stratified_parts
from tkcore.learning.workers import Workers

# The first of equals wins, so each list starts with its default.
KERNEL_COSTS = (10.0, 1.0, 3.0, 100.0)
COST_FACTORS = (1.0, 2.0, 4.0)
THRESHOLDS = (25.0, 5.0, 10.0, 50.0)


def tune(
    data: Data, settings: Settings, n_jobs: int | None, progress: Progress
) -> tuple[Settings, pd.DataFrame]:
    """Settings with each class's best values by its own F1, and a table of them.

    The kernel SVM is tuned first and LOpt on what it yields. With Split, one part stands for all.
    """
    data = data.take(stratified_parts(data.y, settings.splits, settings.seed)[0])
    folds = development_folds(data.y, data.bundles, settings.seed)
    if not folds:
        raise InputError("there are too few trees to tune on: train without tuning")
    tuner = _Tuner(data, folds, settings, n_jobs, progress.part(0, 0.1, "Comparing the trees for tuning"))
    choices = tuner.kernel_choices(progress.part(0.1, 0.4, "Tuning the kernel SVMs"))
    if settings.kernel_sum.linearisable:
        linear = tuner.linear_choices(choices, progress.part(0.4, 1, "Tuning L and the linear classifier"))
        choices = choices.drop(columns="f1").join(linear)
    chosen = {
        name: dict(zip(data.classes, choices[name].tolist(), strict=True)) for name in choices if name != "f1"
    }
    choices.insert(0, "class", data.classes)
    return replace(settings, **chosen), choices  # type: ignore[arg-type]


class _Tuner:
    def __init__(
        self, data: Data, folds: Sequence[Fold], settings: Settings, n_jobs: int | None, progress: Progress
    ) -> None:
        self._data, self._folds, self._settings, self._n_jobs = data, folds, settings, n_jobs
        self._blocks = Blocks(settings.kernel_sum, data.examples)
        self._trainer = Trainer(self._blocks, kernel_memory(), n_jobs, progress)
        self._ones = np.ones(len(data.classes))

    def kernel_choices(self, progress: Progress) -> pd.DataFrame:
        verdicts: dict[tuple[float, ...], list[Flags]] = {}
        for fold, C, j in progress.track(list(product(self._folds, KERNEL_COSTS, COST_FACTORS))):
            costs = (C * self._ones, j * self._ones)
            scores = self._trainer.train(self._data.y, self._included(fold), *costs, progress.muted())[1]
            verdicts.setdefault((C, j), []).append(scores[fold.test] > 0)
        return self._best(verdicts, ["C", "j"])

    def linear_choices(self, kernel: pd.DataFrame, progress: Progress) -> pd.DataFrame:
        data, settings, quiet = self._data, self._settings, progress.muted()
        thresholds = THRESHOLDS if settings.uses_L else (np.inf,)
        deepest = replace(settings, L=max(THRESHOLDS))
        verdicts: dict[tuple[float, ...], list[Flags]] = {}
        for fold, stage in zip(self._folds, progress.equal_parts(len(self._folds)), strict=True):
            C, j = kernel["C"].to_numpy(), kernel["j"].to_numpy()
            svm = self._trainer.train(data.y, self._included(fold), C, j, quiet)[0]
            part = mine_model(self._blocks, svm, data.classes, deepest, self._n_jobs, quiet)
            harvest = Harvest.of(settings.kernel_sum, [part])
            whole = harvest.features.matrix(data.examples, settings.features, Workers(self._n_jobs), quiet)
            for L in stage.track(thresholds):
                matrix = harvest.features.narrowed(whole, harvest.up_to(L).columns(), settings.features)
                for cost, factor in product(cost_grid(settings), COST_FACTORS):
                    costs = (cost * self._ones, factor * self._ones)
                    model = fit_linear(matrix, data.y, fold.train, *costs, self._n_jobs, quiet)
                    verdicts.setdefault((L, cost, factor), []).append(model.decide(matrix[fold.test]) > 0)
        choices = self._best(verdicts, ["L", "linear_C", "linear_j"])
        return choices if settings.uses_L else choices.drop(columns="L")

    def _included(self, fold: Fold) -> Flags:
        return np.isin(np.arange(len(self._data.y)), fold.train)

    def _best(self, verdicts: dict[tuple[float, ...], list[Flags]], names: list[str]) -> pd.DataFrame:
        held = np.concatenate([self._data.y[fold.test] for fold in self._folds])
        truth = held[:, None] == np.arange(len(self._ones))
        f1: Floats = np.array([f1_by_class(truth, np.concatenate(said)) for said in verdicts.values()])
        return pd.DataFrame(np.array(list(verdicts))[f1.argmax(axis=0)], columns=names).assign(
            f1=f1.max(axis=0)
        )
