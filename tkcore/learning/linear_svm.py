"""One-vs-all linear SVMs with the squared hinge, by dual coordinate descent (Hsieh et al. 2008).

This solves the problem of scikit-learn's LinearSVC, which is not used because it shares one random
generator between threads, cannot be cancelled, and copies a million vectors at four times their size.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.common.jit import Floats, Ints, compiled
from tkcore.common.progress import Progress
from tkcore.common.resources import run_parallel
from tkcore.learning.splits import development_folds

TOLERANCE = 0.02
_MAX_EPOCHS = 1000
COSTS = (0.1, 0.3, 1.0, 3.0, 10.0)
_MOST_TO_CHOOSE_ON = 50_000


class LinearModel(NamedTuple):
    """`weights` are columns by classes."""

    weights: Floats
    bias: Floats

    def decide(self, matrix: sparse.csr_matrix) -> Floats:
        return matrix @ self.weights + self.bias


class _Vectors(NamedTuple):
    start: Ints
    column: Ints
    value: Floats


def fit_linear(
    matrix: sparse.csr_matrix,
    y: Ints,
    rows: Ints,
    C: Floats,
    j: Floats,
    n_jobs: int | None,
    progress: Progress,
) -> LinearModel:
    """Train on these rows of the matrix, with each class's C and cost factor j."""
    vectors = _Vectors(
        matrix.indptr.astype(np.uint64),
        matrix.indices.astype(np.int32, copy=False).view(np.uint32),
        matrix.data.astype(np.float32, copy=False),
    )

    def fit_class(number: int) -> Floats:
        is_member = y == number
        signs, costs = np.where(is_member, 1.0, -1.0), np.where(is_member, C[number] * j[number], C[number])
        weights, stop = np.zeros(matrix.shape[1] + 1), np.frombuffer(progress.stop, np.uint8)
        descend(vectors, rows.astype(np.int64), signs, 0.5 / costs, np.zeros(len(y)), weights, stop)
        progress.check()
        return weights

    if len(C) == 2 and C[0] == C[1] and (j == 1).all():
        solved = np.outer(fit_class(1), [-1.0, 1.0])
    else:
        solved = np.column_stack(run_parallel(fit_class, range(len(C)), n_jobs, progress))
    return LinearModel(solved[:-1], solved[-1])


@compiled
def descend(
    vectors: _Vectors,
    order: Ints,
    signs: Floats,
    softness: Floats,
    alpha: Floats,
    weights: Floats,
    stop: Ints,
) -> None:
    """The last weight is the bias. Examples well outside the margin are set aside until the end."""
    start, column, value = vectors
    active, ceiling, random = len(order), np.inf, 1
    for _ in range(_MAX_EPOCHS):
        place, largest, was_complete = 0, 0.0, active == len(order)
        while place < active and not stop[0]:
            random = (random * 6364136223846793005 + 1442695040888963407) & 0x7FFFFFFFFFFFFFFF
            other = place + (random >> 24) % (active - place)
            order[place], order[other] = order[other], order[place]
            example = order[place]
            score, length = weights[-1], 1.0
            for at in range(start[example], start[example + 1]):
                score += weights[column[at]] * value[at]
                length += value[at] * value[at]
            gradient = signs[example] * score - 1.0 + softness[example] * alpha[example]
            if alpha[example] == 0.0 and gradient > ceiling:
                active -= 1
                order[place], order[active] = order[active], example
                continue
            place += 1
            change = max(-gradient / (length + softness[example]), -alpha[example])
            if change != 0.0:
                largest = max(largest, abs(gradient))
                alpha[example] += change
                weights[-1] += change * signs[example]
                for at in range(start[example], start[example + 1]):
                    weights[column[at]] += change * signs[example] * value[at]
        ceiling = largest
        if largest < TOLERANCE:
            if stop[0] or (was_complete and place == active):
                return
            active, ceiling = len(order), np.inf


def choose_cost(
    matrix: sparse.csr_matrix,
    y: Ints,
    bundles: Ints,
    j: Floats,
    costs: Sequence[float],
    seed: int,
    n_jobs: int | None,
    progress: Progress,
) -> float:
    """The C that classifies best in folds of these examples; the middle one if there are too few."""
    folds = development_folds(y, bundles, seed)
    if not folds:
        return costs[len(costs) // 2]
    right = np.zeros(len(costs))
    for fold, stage in zip(folds, progress.equal_parts(len(folds)), strict=True):
        train, test = (rows[:: -(-len(rows) // _MOST_TO_CHOOSE_ON)] for rows in fold)
        held = matrix[test]
        for place, cost in enumerate(stage.track(costs)):
            model = fit_linear(matrix, y, train, np.full(len(j), cost), j, n_jobs, stage.muted())
            right[place] += np.count_nonzero(model.decide(held).argmax(axis=1) == y[test])
    return costs[int(np.argmax(right))]
