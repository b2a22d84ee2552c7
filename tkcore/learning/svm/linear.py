"""Fitting a linear model to either kind of outcome, and choosing its C."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse

from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner
from tkcore.labels.outcomes import Numbers
from tkcore.learning.folds import development_folds
from tkcore.learning.labelled import Labelled
from tkcore.learning.svm.linear_svm import LinearModel, LinearTrainer
from tkcore.learning.svm.linear_svr import RegressionTrainer

COSTS = (0.1, 0.3, 1.0, 3.0, 10.0)
_MOST_TO_CHOOSE_ON = 50_000
_PAST_THE_PEAK = 0.003


def _trainer(matrix: sparse.csr_matrix, data: Labelled, rows: Ints) -> LinearTrainer | RegressionTrainer:
    return (RegressionTrainer if isinstance(data.outcome, Numbers) else LinearTrainer)(matrix, data, rows)


def fit_linear(
    matrix: sparse.csr_matrix, data: Labelled, rows: Ints, C: Floats, j: Floats, runner: Runner
) -> LinearModel:
    return _trainer(matrix, data, rows).fit(C, j, runner)


def choose_cost(
    matrix: sparse.csr_matrix, data: Labelled, j: Floats, costs: Sequence[float], seed: int, runner: Runner
) -> float:
    """The C that predicts best in folds of these examples; the middle one if there are too few.

    The costs rise, and the search stops once the merit is clearly past its peak.
    """
    folds = development_folds(data.strata, data.together, seed)
    if not folds:
        return costs[len(costs) // 2]
    trials, truths = [], []
    for fold in folds:
        train, test = (rows[:: -(-len(rows) // _MOST_TO_CHOOSE_ON)] for rows in fold)
        trials.append((_trainer(matrix, data, train), matrix[test]))
        truths.append(data.y[test])
    # The folds run side by side, and share the threads.
    each = Runner(max(1, runner.threads // len(folds)), None, runner.progress.muted())

    def decide(C: Floats, fold: int) -> Floats:
        trainer, held = trials[fold]
        return trainer.fit(C, j, each, roughly=True).decide(held)

    merits: list[float] = []
    for cost in runner.track(costs):
        decisions = runner.muted().map(partial(decide, np.full(len(j), cost)), range(len(folds)))
        predicted = data.outcome.predict(np.concatenate(decisions))
        merits.append(data.outcome.merit(np.concatenate(truths), predicted))
        if merits[-1] < max(merits) - _PAST_THE_PEAK:
            break
    return costs[int(np.argmax(merits))]
