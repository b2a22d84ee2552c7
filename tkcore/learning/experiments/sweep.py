"""The sweep over L: what more fragments buy, from kernel SVMs that are trained and mined once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tkcore.common.errors import BudgetError, InputError
from tkcore.common.jit import Floats, Ints
from tkcore.common.rules import at_least
from tkcore.common.runner import Runner
from tkcore.labels.outcomes import Classes
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.scores import f1_by_class
from tkcore.learning.folds import Fold, development_folds
from tkcore.learning.labelled import Labelled
from tkcore.learning.linearise import theory
from tkcore.learning.linearise.mined_features import MinedFeatures
from tkcore.learning.linearise.mined_svms import MinedSvm, mine_again, train_and_mine
from tkcore.learning.linearise.vectors import KERNEL_SCALE
from tkcore.learning.settings import Settings
from tkcore.learning.svm.linear import fit_linear
from tkcore.learning.svm.linear_svm import LinearModel

DEFAULT_VALUES = (1, 2, 3, 5, 7, 10, 15, 25, 35, 50)
KERNEL_COLUMNS = [
    *("mlin_f1", "kernel_f1", "margin_bound", "kernel_margin_min", "kernel_margin_median"),
    *("mlin_margin_min", "mlin_margin_median"),
]


@dataclass(frozen=True)
class Sweep:
    """A model's figures at several values of L.

    `points` has a row for each class and L, `overall` one for each L, and `by_size` one for each class and
    fragment size. Scores are on the test trees, except `development`, which alone chooses `best_L`. With
    Split there is no whole kernel model, and the columns that need one are NaN. For a numeric outcome
    `overall` holds correlations, and the F1s and margins are NaN.
    """

    points: pd.DataFrame
    overall: pd.DataFrame
    by_size: pd.DataFrame
    best_L: float
    automatic_L: dict[str, float]
    notes: list[str]


def within_budget(
    values: Sequence[float], work: Callable[[Sequence[float]], Any]
) -> tuple[Any, Sequence[float], list[str]]:
    """What `work` makes of as many rising values of L as can be mined, those values, and notes on others."""
    notes: list[str] = []
    while values[1:]:
        try:
            return work(values), values, notes
        except BudgetError as error:
            notes.append(f"L = {values[-1]:g} is left out: {error.reason}.")
            values = values[:-1]
    return work(values), values, notes


def run_sweep(experiment: Experiment, values: Sequence[float], runner: Runner) -> Sweep:
    data, shown = experiment.data, experiment.shown
    fold = Fold(shown.train, shown.test)
    if not len(values) or not all(at_least(1).accepts(L) and np.isfinite(L) for L in values):
        raise InputError("a sweep needs values of L that are numbers from 1 up")
    linear_C = experiment.linearised().linear_C
    if linear_C is None:
        raise InputError("this study does not record the C of its linear classifier: train it again")

    def mined(values: Sequence[float]) -> tuple[Settings, list[MinedSvm], Floats]:
        settings = experiment.settings.at(values[-1])
        models = mine_again(data, shown.svms, settings, runner.part(0, 0.05, "Mining fragments"))
        developing = runner.part(0.05, 0.65, "Scoring each L on development data")
        return settings, models, _development(data.take(fold.train), settings, values, linear_C, developing)

    (settings, models, development), values, left_out = within_budget(sorted(set(map(float, values))), mined)
    notes = _notes(experiment) + left_out
    testing = runner.part(0.65, 1, "Scoring each L on the test trees")
    found = MinedFeatures.of(settings.kernel, models)
    lopt = _lopt_predictions(found, data, fold, settings, values, linear_C, testing.part(0, 0.7))
    points, overall = _curves(experiment, found, models, values, lopt, testing.part(0.7, 1))
    overall["development"] = development
    automatic = {
        str(label): theory.automatic_L(curve["L"].to_numpy(), curve["fragments"], curve["retained_norm"])
        for label, curve in points.groupby("class", sort=False)
    }
    best = values[int(np.argmax(development))] if np.isfinite(development).all() else values[-1]
    return Sweep(points, overall, theory.norm_by_size(found, data.outcome.names), best, automatic, notes)


def _notes(experiment: Experiment) -> list[str]:
    notes = []
    if not experiment.settings.uses_L:
        notes.append("This model's fragments were not chosen by L, so the sweep uses the exact miner.")
    if len(experiment.folds) > 1:
        notes.append("The curves are of the first fold, whose fragments are the ones shown.")
    return notes


def _development(
    data: Labelled, settings: Settings, values: Sequence[float], linear_C: Floats, runner: Runner
) -> Floats:
    """LOpt's merit at each L. Each fold mines for itself, or its fragments would know its test labels."""
    folds = development_folds(data.strata, data.together, settings.seed)
    if not folds:
        return np.full(len(values), np.nan)
    training = runner.part(0, 0.3).unnamed()
    mined = train_and_mine(data, [fold.train for fold in folds], settings, training)
    predicted = []
    for fold, models, stage in zip(folds, mined, runner.part(0.3, 1).equal_parts(len(folds)), strict=True):
        found = MinedFeatures.of(settings.kernel, models)
        predicted.append(_lopt_predictions(found, data, fold, settings, values, linear_C, stage))
    truth = np.concatenate([data.y[fold.test] for fold in folds])
    return np.array([data.outcome.merit(truth, at_L) for at_L in np.hstack(predicted)])


def _lopt_predictions(
    found: MinedFeatures,
    data: Labelled,
    fold: Fold,
    settings: Settings,
    values: Sequence[float],
    linear_C: Floats,
    runner: Runner,
) -> list[Ints]:
    quiet, j = runner.muted(), settings.for_classes("linear_j", data.outcome)
    whole = found.features.matrix(data.examples, settings.features, quiet)
    predicted = []
    for L in runner.track(values):
        matrix = found.features.narrowed(whole, found.up_to(L).columns(), settings.features)
        model = fit_linear(matrix, data, fold.train, linear_C, j, quiet)
        predicted.append(data.outcome.predict(model.decide(matrix[fold.test])))
    return predicted


def _curves(
    experiment: Experiment,
    found: MinedFeatures,
    models: Sequence[MinedSvm],
    values: Sequence[float],
    lopt: Sequence[Ints],
    runner: Runner,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    data, train, test = experiment.data, experiment.shown.train, experiment.shown.test
    numbers = np.arange(len(data.outcome))
    heaviest = np.array([model.heaviest for model in models])
    signs = data.outcome.targets(data.y[train]).T
    has_classes = isinstance(data.outcome, Classes)
    is_whole = experiment.settings.splits == 1
    if is_whole:
        matrix = found.features.matrix(data.examples, KERNEL_SCALE, runner.muted())
    points, overall = [], []
    for L, by_lopt in zip(runner.track(values), lopt, strict=True):
        kept = found.up_to(L)
        lower, upper = theory.norm_bounds(kept, heaviest, L)
        point = {"class": data.outcome.names, "L": L, "fragments": kept.sizes()}
        point |= {"retained_norm": kept.retained_norm(), "norm_lower": lower, "norm_upper": upper}
        point |= dict.fromkeys(KERNEL_COLUMNS, np.nan)
        predicted = {"lopt": by_lopt}
        if is_whole:
            scores = LinearModel(*kept.mlin()).decide(matrix)
            predicted["mlin"] = data.outcome.predict(scores[test])
            predicted["kernel"] = experiment.shown.predicted["kernel"]
            if has_classes:
                point |= theory.margins(found.features.kernel, models[0].svm, kept, signs * scores[train])
        total = {"L": L, "fragments": len(kept.columns()), "mlin": np.nan, "lopt": np.nan, "kernel": np.nan}
        for name, said in predicted.items():
            f1 = f1_by_class(data.y[test, None] == numbers, said[:, None] == numbers)
            point[f"{name}_f1"] = f1 if has_classes else np.nan
            total[name] = data.outcome.merit(data.y[test], said)
        points.append(pd.DataFrame(point))
        overall.append(total)
    return pd.concat(points).sort_index(kind="stable").reset_index(drop=True), pd.DataFrame(overall)
