"""The SVM's dual problem, solved by decomposition as in SVM-Light and ThunderSVM.

scikit-learn's SVC is not used because it copies the Gram matrix to float64, cannot ask for rows on
demand, report progress or be cancelled, and would take longer than computing the kernel does.

The variables are the coefficients β = α y, each between its bounds, with sum 0. `residual` is
y - Σ β K, which at the optimum equals the bias wherever β is strictly inside its bounds. Each round
takes the worst violators and optimises them by SMO with second-order selection (Fan, Chen and Lin
2005). An example whose bounds are both 0 takes no part, but its residual still gives its score.
"""

import math
from typing import NamedTuple

import numpy as np

from tkcore.common.errors import BudgetError
from tkcore.common.jit import Floats, Ints, compiled
from tkcore.common.progress import Progress
from tkcore.kernels.rows import KernelRows

TOLERANCE = 1e-3
WORKING_SET = 64
# A round stops early: polishing a few variables is wasted while the others are still far off.
_ROUND_GAIN = 0.1
_MAX_ROUNDS_PER_EXAMPLE = 200


class Problem(NamedTuple):
    lower: Floats
    upper: Floats
    coefficient: Floats
    residual: Floats


class Solution(NamedTuple):
    """`scores` are the decision values of all the examples, those left out of training too."""

    coefficients: Floats
    bias: float
    scores: Floats


def solve(kernel: KernelRows, signs: Floats, costs: Floats, progress: Progress) -> Solution:
    """Train on the examples whose cost (their bound on α) is above 0. `signs` are ±1."""
    limits = signs * costs
    problem = Problem(np.minimum(limits, 0), np.maximum(limits, 0), np.zeros(len(signs)), signs.copy())
    working, keys = np.empty(WORKING_SET, np.int64), np.empty(WORKING_SET)
    least = 2.0
    for _ in range(_MAX_ROUNDS_PER_EXAMPLE * len(signs)):
        count, highest, lowest = _select(problem, working, keys)
        if highest - lowest < TOLERANCE:
            free = (problem.lower < problem.coefficient) & (problem.coefficient < problem.upper)
            bias = problem.residual[free].mean() if free.any() else (highest + lowest) / 2
            return Solution(problem.coefficient, float(bias), signs - problem.residual + bias)
        least = min(least, highest - lowest)
        progress.update(math.log(least / 2) / math.log(TOLERANCE / 2))
        _optimise(problem, working[:count], kernel.matrix, kernel.fetch(working[:count]))
    raise BudgetError("the SVM does not converge: lower C, or normalise the kernel")


@compiled
def _select(problem: Problem, working: Ints, keys: Floats) -> tuple[int, float, float]:
    """The highest residuals that can rise and the lowest that can fall: their number and extremes."""
    half = len(working) // 2
    rising, falling, rising_keys, falling_keys = working[:half], working[half:], keys[:half], keys[half:]
    for place in range(len(working)):
        working[place], keys[place] = -1, -np.inf
    rising_bar = falling_bar = -np.inf
    for example in range(len(problem.residual)):
        residual, value = problem.residual[example], problem.coefficient[example]
        if (residual > rising_bar) & (value < problem.upper[example]):
            rising_bar = _insert(rising, rising_keys, example, residual)
        if (-residual > falling_bar) & (value > problem.lower[example]):
            falling_bar = _insert(falling, falling_keys, example, -residual)
    count = 0
    for example in working:
        is_new = example >= 0
        for earlier in working[:count]:
            is_new &= earlier != example
        if is_new:
            working[count] = example
            count += 1
    return count, rising_keys[0], -falling_keys[0]


@compiled
def _insert(examples: Ints, keys: Floats, example: int, key: float) -> float:
    """Keep the largest keys in falling order, and return the one to beat."""
    place = len(keys) - 1
    while place > 0 and keys[place - 1] < key:
        examples[place], keys[place] = examples[place - 1], keys[place - 1]
        place -= 1
    examples[place], keys[place] = example, key
    return keys[-1]


@compiled
def _optimise(problem: Problem, working: Ints, matrix: Floats, slots: Ints) -> None:
    size = len(working)
    local = Problem(np.empty(size), np.empty(size), np.empty(size), np.empty(size))
    block = np.empty((size, size))
    for row, example in enumerate(working):
        local.lower[row], local.upper[row] = problem.lower[example], problem.upper[example]
        local.coefficient[row], local.residual[row] = problem.coefficient[example], problem.residual[example]
        for column in range(row + 1):
            block[row, column] = block[column, row] = matrix[slots[row], working[column]]
    _smo(local, block)
    residual = problem.residual
    for row, example in enumerate(working):
        change = local.coefficient[row] - problem.coefficient[example]
        if change != 0.0:
            problem.coefficient[example] = local.coefficient[row]
            values = matrix[slots[row]]
            for other in range(len(residual)):
                residual[other] -= change * values[other]


@compiled
def _smo(problem: Problem, block: Floats) -> None:
    lower, upper, coefficient, residual = problem
    goal = 0.0
    for iteration in range(100 * len(block)):
        rises, highest, lowest = 0, -np.inf, np.inf
        for example in range(len(block)):
            if (coefficient[example] < upper[example]) & (residual[example] > highest):
                rises, highest = example, residual[example]
            lowest = min(lowest, residual[example] if coefficient[example] > lower[example] else np.inf)
        if iteration == 0:
            goal = max(TOLERANCE / 2, _ROUND_GAIN * (highest - lowest))
        if highest - lowest < goal:
            return
        falls, best_gain, step = 0, 0.0, 0.0
        for example in range(len(block)):
            slope = highest - residual[example]
            curvature = max(block[rises, rises] + block[example, example] - 2 * block[rises, example], 1e-12)
            if (coefficient[example] > lower[example]) & (slope * abs(slope) > best_gain * curvature):
                falls, best_gain, step = example, slope * slope / curvature, slope / curvature
        headroom, legroom = upper[rises] - coefficient[rises], coefficient[falls] - lower[falls]
        step = min(step, headroom, legroom)
        # Landing exactly on a bound matters: a rounding error there would make a spurious support vector.
        coefficient[rises] = upper[rises] if step == headroom else coefficient[rises] + step
        coefficient[falls] = lower[falls] if step == legroom else coefficient[falls] - step
        for example in range(len(block)):
            residual[example] -= step * (block[rises, example] - block[falls, example])
