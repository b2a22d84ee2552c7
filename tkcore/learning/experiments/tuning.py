"""Choosing C, j and L for each class on folds of the training data, with one Gram matrix."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats
from tkcore.common.runner import Runner
from tkcore.kernels.blocks import Blocks
from tkcore.labels.outcomes import Classes, Outcome
from tkcore.learning.experiments.scores import f1_by_class
from tkcore.learning.folds import Fold, development_folds, stratified_parts
from tkcore.learning.labelled import Labelled
from tkcore.learning.linearise.fragment_model import cost_grid
from tkcore.learning.linearise.mined_features import MinedFeatures
from tkcore.learning.linearise.mined_svms import MinedSvm, mine_model
from tkcore.learning.settings import CLASS_WEIGHTS, Settings
from tkcore.learning.svm.kernel_svm import KernelModel, Trainer
from tkcore.learning.svm.linear import fit_linear
from tkcore.learning.svm.plan import kernel_memory

KERNEL_COSTS = (10.0, 1.0, 3.0, 100.0)
REGRESSION_COSTS = (1.0, 0.1, 0.3, 3.0)
COST_FACTORS = (1.0, 2.0, 4.0)
THRESHOLDS = (25.0, 5.0, 10.0, 50.0)

Choices = dict[str, Floats]
# The decision values of one fold's test examples under some choices.
Judge = Callable[[int, Choices], Floats]


def tune(data: Labelled, settings: Settings, runner: Runner) -> tuple[Settings, pd.DataFrame]:
    """Settings with each class's best values by its F1, or a number's by correlation, and a table of them.

    The kernel SVM is tuned first and LOpt on what it yields. With Split, one part stands for all.
    """
    data = data.take(stratified_parts(data.strata, settings.splits, settings.seed)[0])
    folds = development_folds(data.strata, data.together, settings.seed)
    if not folds:
        raise InputError("there are too few trees to tune on: train without tuning")
    blocks, quiet = Blocks(settings.kernel, data.examples), runner.muted()
    comparing = runner.part(0, 0.1, "Comparing the trees for tuning")
    trainer = Trainer(blocks, data, settings.epsilon, kernel_memory(), comparing)

    def train(fold: int, choices: Choices) -> tuple[KernelModel, Floats]:
        included = np.isin(np.arange(blocks.size), folds[fold].train)
        svm, scores = trainer.train(included, choices["C"], choices["j"], quiet)
        return svm, scores[folds[fold].test]

    stage = runner.part(0.1, 0.5, "Tuning the kernel SVMs")
    has_classes = isinstance(data.outcome, Classes)
    factors = COST_FACTORS if has_classes else (1.0,)
    grids: dict[str, Sequence[float]] = {"C": KERNEL_COSTS if has_classes else REGRESSION_COSTS, "j": factors}
    choices, merit = _search(data, folds, grids, lambda fold, choices: train(fold, choices)[1], stage)
    if settings.kernel.linearisable:
        stage = runner.part(0.5, 1, "Tuning L and the linear classifier")
        deepest = replace(settings, L=max(THRESHOLDS))
        models = [
            mine_model(blocks, train(fold, choices)[0], data.outcome, deepest, quiet)
            for fold in stage.part(0, 0.2).track(range(len(folds)))
        ]
        grids = {"linear_C": cost_grid(settings), "linear_j": factors}
        grids |= {"L": THRESHOLDS} if settings.uses_L else {}
        judge = _linear_judge(data, folds, models, settings, quiet)
        linear, merit = _search(data, folds, grids, judge, stage.part(0.2, 1))
        choices |= linear
    if not has_classes:
        chosen: dict[str, Any] = {
            name: float(values[0]) for name, values in choices.items() if name not in CLASS_WEIGHTS
        }
        return replace(settings, **chosen), pd.DataFrame([chosen | {"correlation": merit[0]}])
    by_class: dict[str, Any] = {
        name: dict(zip(data.outcome.names, values.tolist(), strict=True)) for name, values in choices.items()
    }
    return replace(settings, **by_class), pd.DataFrame({"class": data.outcome.names, **choices, "f1": merit})


def _search(
    data: Labelled, folds: Sequence[Fold], grids: Mapping[str, Sequence[float]], judge: Judge, runner: Runner
) -> tuple[Choices, Floats]:
    """One parameter at a time, each starting at its first value, which also wins ties."""
    count = len(data.outcome)
    truth = np.concatenate([data.y[fold.test] for fold in folds])
    choices, best = {name: np.full(count, values[0]) for name, values in grids.items()}, np.full(count, -1.0)
    # Each parameter's first value has been tried with the one before it, except the very first.
    trials = [(name, value) for name, values in grids.items() for value in values[1:]]
    for name, value in runner.track([(trials[0][0], grids[trials[0][0]][0]), *trials]):
        trial = choices | {name: np.full(count, value)}
        decisions = np.concatenate([judge(fold, trial) for fold in range(len(folds))])
        merits = _merits(data.outcome, truth, decisions)
        choices[name], best = np.where(merits > best, value, choices[name]), np.maximum(merits, best)
    return choices, best


def _merits(outcome: Outcome, y: Floats, decisions: Floats) -> Floats:
    """How well each function does by itself."""
    if isinstance(outcome, Classes):
        return f1_by_class(outcome.targets(y).T > 0, decisions > 0)
    return np.full(len(outcome), outcome.merit(y, outcome.predict(decisions)))


def _linear_judge(
    data: Labelled, folds: Sequence[Fold], models: Sequence[MinedSvm], settings: Settings, runner: Runner
) -> Judge:
    by_fold = [MinedFeatures.of(settings.kernel, [model]) for model in models]
    matrices = [found.features.matrix(data.examples, settings.features, runner) for found in by_fold]

    def judge(fold: int, choices: Choices) -> Floats:
        found, (train, test) = by_fold[fold], folds[fold]
        # L is searched last, so all classes still have the same one.
        columns = found.up_to(choices["L"][0] if "L" in choices else np.inf).columns()
        matrix = found.features.narrowed(matrices[fold], columns, settings.features)
        model = fit_linear(matrix, data, train, choices["linear_C"], choices["linear_j"], runner)
        return model.decide(matrix[test])

    return judge
