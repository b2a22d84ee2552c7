"""The SVM's dual problem, solved by SMO with second-order selection (Fan, Chen and Lin 2005).

scikit-learn's SVC is not used because it copies the Gram matrix to float64, cannot ask for rows on
demand, report progress or be cancelled, and takes longer than computing the kernel does. There is no
shrinking: two vectorised passes over all the examples cost less than one that skips about.

The variables are the coefficients β = α y, each between its bounds, with sum 0. `residual` is
y - Σ β K, which at the optimum equals the bias wherever β is strictly inside its bounds. An example
whose bounds are both 0 takes no part, but its residual still gives its score.

Regression is the same problem with bounds of -C and C, and a price of ε on the size of each β. Raising a β of
0.3 thus gains its residual less ε, and raising a β of -0.3 gains its residual plus ε, until it reaches 0.
`rise_toll` and `fall_toll` hold the sign of that price, and 0 where a bound forbids the move.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from tkcore.common.errors import BudgetError
from tkcore.common.jit import EMPTY, Floats, Ints, compiled
from tkcore.common.progress import Progress
from tkcore.kernels.rows import KernelRows, Store

TOLERANCE = 1e-3
_MAX_STEPS_PER_EXAMPLE, _MAX_STEPS_AT_LEAST = 1000, 10_000_000
_VALUES_BETWEEN_REPORTS = 50_000_000
_INDEX_BITS = (1 << 28) - 1
_NOTHING = -(1 << 63)


class Problem(NamedTuple):
    lower: Floats
    upper: Floats
    coefficient: Floats
    residual: Floats
    rise_toll: Ints
    fall_toll: Ints
    epsilon: float


class Solution(NamedTuple):
    """`scores` are the decision values of all the examples, those left out of training too."""

    coefficients: Floats
    bias: float
    scores: Floats


def solve(
    kernel: KernelRows, targets: Floats, lower: Floats, upper: Floats, epsilon: float, progress: Progress
) -> Solution:
    """Train on the examples whose bounds are not both 0. Some must be free to rise, and some to fall."""
    tolls = (upper > 0).astype(np.int8), (lower < 0).astype(np.int8)
    problem = Problem(lower, upper, np.zeros(len(targets)), targets.copy(), *tolls, float(epsilon))
    steps_left = max(_MAX_STEPS_PER_EXAMPLE * len(targets), _MAX_STEPS_AT_LEAST)
    least = 2.0
    while steps_left > 0:
        steps, missing, highest, lowest = _iterate(
            problem, kernel.store, _VALUES_BETWEEN_REPORTS // len(targets)
        )
        if highest - lowest < TOLERANCE:
            is_free = problem.rise_toll * problem.fall_toll < 0
            gains = problem.residual - epsilon * problem.rise_toll
            bias = gains[is_free].mean() if is_free.any() else (highest + lowest) / 2
            return Solution(problem.coefficient, float(bias), targets - problem.residual + bias)
        steps_left -= max(steps, 1)
        least = min(least, highest - lowest)
        progress.update(math.log(least / 2) / math.log(TOLERANCE / 2))
        if missing != EMPTY:
            kernel.fetch(missing)
    raise BudgetError("the SVM does not converge: lower C, or normalise the kernel")


@compiled
def _ranked(value: Any, example: int) -> int:
    """An integer that orders like the value and ends in the example, so that argmax is a vectorised max."""
    bits = np.float64(value).view(np.int64)
    return ((bits ^ ((bits >> 63) & ~_NOTHING)) & ~_INDEX_BITS) | example  # type: ignore[return-value]


@compiled
def _shift(problem: Problem, step: float, rising: Floats, falling: Floats) -> tuple[int, int]:
    """Apply a step to the residuals. Returns the highest that can rise and the lowest that can fall."""
    _, _, _, residual, rise_toll, fall_toll, epsilon = problem
    highest = lowest = _NOTHING
    for example in range(len(residual)):
        value = residual[example] - step * (np.float64(rising[example]) - falling[example])
        residual[example] = value
        rise = _ranked(value - epsilon * rise_toll[example], example)
        fall = _ranked(-value - epsilon * fall_toll[example], example)
        highest = max(highest, rise if rise_toll[example] else _NOTHING)
        lowest = max(lowest, fall if fall_toll[example] else _NOTHING)
    return highest & _INDEX_BITS, lowest & _INDEX_BITS


@compiled
def _partner(problem: Problem, diagonal: Floats, rises: int, row: Floats) -> int:
    """The example whose fall, paired with this rise, gains most."""
    _, _, _, residual, rise_toll, fall_toll, epsilon = problem
    highest = residual[rises] - epsilon * rise_toll[rises]
    own, best = diagonal[rises], _NOTHING
    for example in range(len(residual)):
        slope = np.float32(highest - residual[example] - epsilon * fall_toll[example])
        curvature = max(own + diagonal[example] - row[example] - row[example], np.float32(1e-12))
        best = max(best, _ranked(slope * abs(slope) / curvature, example) if fall_toll[example] else _NOTHING)
    return best & _INDEX_BITS


@compiled
def _iterate(problem: Problem, store: Store, most: int) -> tuple[int, int, float, float]:
    """Returns the steps taken, the row needed to go on (or EMPTY), and the two extreme residuals."""
    lower, upper, coefficient, residual, rise_toll, fall_toll, epsilon = problem
    matrix, slot, diagonal, last_used, clock = store
    rises, worst = _shift(problem, 0.0, diagonal, diagonal)
    steps, missing = 0, EMPTY
    while True:
        highest = residual[rises] - epsilon * rise_toll[rises]
        lowest = residual[worst] + epsilon * fall_toll[worst]
        if steps > most or highest - lowest < TOLERANCE:
            break
        if slot[rises] == EMPTY:
            missing = rises
            break
        falls = _partner(problem, diagonal, rises, matrix[slot[rises]])
        if len(last_used):
            clock[0] += 1
            last_used[slot[rises]] = clock[0]
            if slot[falls] == EMPTY:
                missing = falls
                break
            last_used[slot[falls]] = clock[0]
        curvature = max(
            np.float64(diagonal[rises]) + diagonal[falls] - 2.0 * matrix[slot[rises], falls], 1e-12
        )
        ceiling = upper[rises] if rise_toll[rises] > 0 else 0.0
        floor = lower[falls] if fall_toll[falls] > 0 else 0.0
        headroom, legroom = ceiling - coefficient[rises], coefficient[falls] - floor
        slope = highest - residual[falls] - epsilon * fall_toll[falls]
        step = min(slope / curvature, headroom, legroom)
        # Landing exactly on a bound matters: a rounding error there would make a spurious support vector.
        coefficient[rises] = ceiling if step == headroom else coefficient[rises] + step
        coefficient[falls] = floor if step == legroom else coefficient[falls] - step
        for moved in (rises, falls):
            value = coefficient[moved]
            rise_toll[moved] = -1 if value < 0 else int(value < upper[moved])
            fall_toll[moved] = -1 if value > 0 else int(value > lower[moved])
        rises, worst = _shift(problem, step, matrix[slot[rises]], matrix[slot[falls]])
        steps += 1
    return steps, missing, highest, lowest
