"""One-vs-all linear SVMs with the squared hinge, by dual coordinate descent (Hsieh et al. 2008).

A step takes one example and moves its α to the best value, the others staying as they are. With C = 0.5,
a positive example of squared length 1 that scores 0.2 has the gradient 0.2 - 1, and the curvature
1 + 1 / (2 C). Its α goes from 0 to 0.8 / 2, and the weights gain 0.4 times its vector.

Two things make that quick. One pass over a vector serves 16 classes. And vectors are taken from their mean:
what all trees share would otherwise swamp every step. To keep them sparse the mean is never subtracted,
but accounted for in `_Descent.totals`.

On such vectors, this is the problem of scikit-learn's LinearSVC. That is not used because it shares one
random generator between threads, cannot be cancelled, and copies a million vectors at four times their size.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.common.jit import Floats, Ints, compiled
from tkcore.common.runner import Runner
from tkcore.common.sparse_rows import squared_lengths
from tkcore.learning.labelled import Labelled
from tkcore.learning.svm.kernel_svm import are_mirror_images
from tkcore.learning.svm.lanes import LANES, add_scaled, lane_table

TOLERANCE = 0.1
# Enough to compare one C with another, in a third of the time.
_ROUGH_TOLERANCE = 0.5
# The square of the constant feature whose weight is the bias. A larger one slows the descent.
BIAS_FEATURE_SQUARED = 0.1
_MAX_EPOCHS = 1000
# Knuth's linear congruential generator shuffles the examples: each thread needs one of its own.
_MULTIPLIER, _INCREMENT = 6364136223846793005, 1442695040888963407
_WITHOUT_SIGN = (1 << 63) - 1
_WEAK_BITS = 24  # Its low bits repeat soon.


class LinearModel(NamedTuple):
    """A linear classifier, whose `weights` are columns by classes."""

    weights: Floats
    bias: Floats

    def decide(self, matrix: sparse.csr_matrix) -> Floats:
        return matrix @ self.weights + self.bias


class _Vectors(NamedTuple):
    """Sparse rows x with the mean m.

    `along_mean` is x·m. `squared_length` is that of x - m and `shared` that of m, each counting the constant
    feature.
    """

    start: Ints
    column: Ints
    value: Floats
    along_mean: Floats
    squared_length: Floats
    shared: float


class _Descent(NamedTuple):
    """The state of up to 16 classes. `signs` and `alpha` are examples by classes.

    `sums` is Σ α y x, `totals` is Σ α y, and `totals_along_mean` is Σ α y x·m.
    """

    signs: Ints
    alpha: Floats
    sums: Floats
    totals: Floats
    totals_along_mean: Floats


class LinearTrainer:
    """A learner on some rows of a matrix. Each fit starts from the last, which makes a path of C cheap."""

    def __init__(self, matrix: sparse.csr_matrix, data: Labelled, rows: Ints) -> None:
        self._signs, self._rows = data.outcome.targets(data.y), rows
        matrix = matrix.astype(np.float32, copy=False)
        shares = np.bincount(rows, minlength=matrix.shape[0]) / len(rows)
        mean = matrix.T @ shares.astype(np.float32)
        along_mean = (matrix @ mean).astype(np.float64)
        self._mean = mean.astype(np.float64)
        shared = float(np.square(self._mean).sum()) + BIAS_FEATURE_SQUARED
        self._vectors = _Vectors(
            matrix.indptr.astype(np.uint64),
            matrix.indices.astype(np.int32, copy=False).view(np.uint32),
            matrix.data,
            along_mean,
            np.maximum(squared_lengths(matrix) - 2 * along_mean + shared, BIAS_FEATURE_SQUARED),
            shared,
        )
        self._descents: dict[range, _Descent] = {}

    def fit(self, C: Floats, j: Floats, runner: Runner, roughly: bool = False) -> LinearModel:
        """With each class's C and cost factor j."""
        tolerance = _ROUGH_TOLERANCE if roughly else TOLERANCE
        if are_mirror_images(C, j):
            weights, bias = self._fit_group(range(1, 2), C, j, tolerance, runner)
            return LinearModel(np.hstack([-weights, weights]), np.hstack([-bias, bias]))
        groups = [range(len(C))[first : first + LANES] for first in range(0, len(C), LANES)]
        models = runner.map(lambda classes: self._fit_group(classes, C, j, tolerance, runner), groups)
        return LinearModel(*map(np.hstack, zip(*models, strict=True)))

    def _fit_group(
        self, classes: range, C: Floats, j: Floats, tolerance: float, runner: Runner
    ) -> LinearModel:
        if classes not in self._descents:
            signs = self._signs[classes].T.astype(np.int8, order="C")
            sums = lane_table(len(self._mean))
            self._descents[classes] = _Descent(
                signs, np.zeros(signs.shape), sums, *np.zeros((2, len(classes)))
            )
        descent = self._descents[classes]
        softness = 0.5 / np.array([C[classes], C[classes] * j[classes]])
        stop = np.frombuffer(runner.progress.stop, np.uint8)
        _descend(
            self._vectors, descent, self._rows.astype(np.int64), softness, lane_table(1), tolerance, stop
        )
        runner.progress.check()
        weights = descent.sums[:, : len(classes)] - np.outer(self._mean, descent.totals)
        return LinearModel(weights, self._vectors.shared * descent.totals - descent.totals_along_mean)


@compiled
def _descend(
    vectors: _Vectors,
    descent: _Descent,
    order: Ints,
    softness: Floats,
    lanes: Floats,
    tolerance: float,
    stop: Ints,
) -> None:
    """`softness` is 1 / (2 C) by class, for negative examples and for positive ones.

    Examples that lie well outside the margin of every class are set aside until the end.
    """
    start, column, value, along_mean, squared_length, shared = vectors
    signs, alpha, sums, totals, totals_along_mean = descent
    active = len(order)
    ceiling = np.inf
    random = 1
    for _ in range(_MAX_EPOCHS):
        place = 0
        largest = 0.0
        was_complete = active == len(order)
        while place < active and not stop[0]:
            random = (random * _MULTIPLIER + _INCREMENT) & _WITHOUT_SIGN
            other = place + (random >> _WEAK_BITS) % (active - place)
            order[place], order[other] = order[other], order[place]
            example = order[place]

            # The lanes first gather x·Σ α y x, and then hold each class's change in α y.
            for lane in range(LANES):
                lanes[0, lane] = 0.0
            for at in range(start[example], start[example + 1]):
                add_scaled(lanes, 0, sums, column[at], value[at])
            has_moved, is_far = False, True
            for lane in range(len(totals)):
                sign = signs[example, lane]
                old = alpha[example, lane]
                soft = softness[int(sign > 0), lane]
                score = (
                    lanes[0, lane] + totals[lane] * (shared - along_mean[example]) - totals_along_mean[lane]
                )
                gradient = sign * score - 1.0 + soft * old
                change = max(-gradient / (squared_length[example] + soft), -old)
                alpha[example, lane] = old + change
                lanes[0, lane] = change * sign
                totals[lane] += change * sign
                totals_along_mean[lane] += change * sign * along_mean[example]
                largest = max(largest, abs(gradient) * (change != 0.0))
                has_moved |= change != 0.0
                is_far &= (old == 0.0) & (gradient > ceiling)
            if has_moved:
                for at in range(start[example], start[example + 1]):
                    add_scaled(sums, column[at], lanes, 0, value[at])

            if is_far:
                active -= 1
                order[place], order[active] = order[active], example
            else:
                place += 1
        ceiling = largest
        if largest < tolerance:
            if stop[0] or (was_complete and place == active):
                return
            active = len(order)
            ceiling = np.inf
