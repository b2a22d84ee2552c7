"""One-vs-all linear SVMs with the squared hinge, by dual coordinate descent (Hsieh et al. 2008).

This solves the problem of scikit-learn's LinearSVC, which is not used because it shares one random
generator between threads, cannot be cancelled, and copies a million vectors at four times their size.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.common.jit import Floats, Ints, compiled
from tkcore.common.runner import Runner
from tkcore.common.sparse_rows import squared_lengths
from tkcore.learning.labelled import Labelled
from tkcore.learning.svm.kernel_svm import are_mirror_images

TOLERANCE = 0.1
_MAX_EPOCHS = 1000
# Knuth's linear congruential generator shuffles the examples: each thread needs one of its own.
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407
_WITHOUT_SIGN = (1 << 63) - 1
_WEAK_BITS = 24  # Its low bits repeat soon.


class LinearModel(NamedTuple):
    """`weights` are columns by classes."""

    weights: Floats
    bias: Floats

    def decide(self, matrix: sparse.csr_matrix) -> Floats:
        return matrix @ self.weights + self.bias


class _Vectors(NamedTuple):
    """Sparse rows. `squared_length` counts the bias's constant feature."""

    start: Ints
    column: Ints
    value: Floats
    squared_length: Floats


class LinearTrainer:
    """Fits some rows of a matrix. Each fit starts from the one before, which makes a path of C cheap."""

    def __init__(self, matrix: sparse.csr_matrix, data: Labelled, rows: Ints) -> None:
        self._signs, self._rows = data.outcome.targets(data.y), rows
        self._alpha = np.zeros(self._signs.shape)
        self._weights = np.zeros((len(data.outcome), matrix.shape[1] + 1))
        self._vectors = _Vectors(
            matrix.indptr.astype(np.uint64),
            matrix.indices.astype(np.int32, copy=False).view(np.uint32),
            matrix.data.astype(np.float32, copy=False),
            squared_lengths(matrix) + 1,
        )

    def fit(self, C: Floats, j: Floats, runner: Runner) -> LinearModel:
        """With each class's C and cost factor j."""
        stop = np.frombuffer(runner.progress.stop, np.uint8)

        def fit_class(number: int) -> None:
            signs = self._signs[number].astype(np.float64)
            softness = 0.5 / C[number] / np.where(signs > 0, j[number], 1)
            order = self._rows.astype(np.int64)
            alpha, weights = self._alpha[number], self._weights[number]
            descend(self._vectors, order, signs, softness, alpha, weights, TOLERANCE, stop)
            runner.progress.check()

        if are_mirror_images(C, j):
            fit_class(1)
            self._alpha[0], self._weights[0] = self._alpha[1], -self._weights[1]
        else:
            runner.map(fit_class, range(len(C)))
        return LinearModel(self._weights[:, :-1].T.copy(), self._weights[:, -1].copy())


@compiled
def descend(
    vectors: _Vectors,
    order: Ints,
    signs: Floats,
    softness: Floats,
    alpha: Floats,
    weights: Floats,
    tolerance: float,
    stop: Ints,
) -> None:
    """The last weight is the bias. Examples well outside the margin are set aside until the end."""
    start, column, value, squared_length = vectors
    active, ceiling, random = len(order), np.inf, 1
    for _ in range(_MAX_EPOCHS):
        place, largest, was_complete = 0, 0.0, active == len(order)
        while place < active and not stop[0]:
            random = (random * _MULTIPLIER + _INCREMENT) & _WITHOUT_SIGN
            other = place + (random >> _WEAK_BITS) % (active - place)
            order[place], order[other] = order[other], order[place]
            example = order[place]
            score = weights[-1]
            for at in range(start[example], start[example + 1]):
                score += weights[column[at]] * value[at]
            gradient = signs[example] * score - 1.0 + softness[example] * alpha[example]
            if alpha[example] == 0.0 and gradient > ceiling:
                active -= 1
                order[place], order[active] = order[active], example
                continue
            place += 1
            change = max(-gradient / (squared_length[example] + softness[example]), -alpha[example])
            if change != 0.0:
                largest = max(largest, abs(gradient))
                alpha[example] += change
                change *= signs[example]
                weights[-1] += change
                for at in range(start[example], start[example + 1]):
                    weights[column[at]] += change * value[at]
        ceiling = largest
        if largest < tolerance:
            if stop[0] or (was_complete and place == active):
                return
            active, ceiling = len(order), np.inf
