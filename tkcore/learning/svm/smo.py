"""Steps of SMO with second-order selection (Fan, Chen and Lin 2005), among examples whose kernel is at hand.

The variables are the coefficients β = α y, each between its bounds, with sum 0. `residual` is
y - Σ β K, which at the optimum equals the bias wherever β is strictly inside its bounds. An example
whose bounds are both 0 takes no part, but its residual still gives its score.

Take a positive and a negative tree whose kernel is 0.5. Their residuals start at 1 and -1. A step raises the
first β and lowers the second by (1 - -1) / (1 + 1 - 2 × 0.5) = 2, after which both residuals are 0: the bias.

Regression is the same problem with bounds of -C and C, and a price of ε on the size of each β. Raising a β of
0.3 thus gains its residual less ε, and raising a β of -0.3 gains its residual plus ε, until it reaches 0.
`rise_toll` and `fall_toll` hold that price, which is infinite where a bound forbids the move.

Each pass over the examples is in single precision and has no branch, so that it takes eight at a time.
"""

from typing import NamedTuple

import numpy as np

from tkcore.common.jit import Flags, Floats, Ints, compiled

_LEAST_CURVATURE = 1e-12
_WITHOUT_SIGN = (1 << 31) - 1
_STRETCH = 256


class Problem(NamedTuple):
    lower: Floats
    upper: Floats
    coefficient: Floats
    residual: Floats
    rise_toll: Floats
    fall_toll: Floats
    epsilon: float

    def extremes(self) -> tuple[Floats, Floats]:
        """The residuals as they count for a rise, and for a fall. The optimum has no rise above a fall."""
        return self.residual - self.rise_toll, self.residual + self.fall_toll

    def is_free(self) -> Flags:
        """Whether each β is strictly between 0 and a bound."""
        return (self.coefficient != 0) & np.isfinite(self.rise_toll) & np.isfinite(self.fall_toll)


class Pace(NamedTuple):
    """How far SMO goes: to this `gap` between the extremes, or `most_steps`. `stride` lengthens each step."""

    gap: float
    most_steps: int
    stride: float


@compiled
def _argmax(values: Floats) -> int:
    """Floats are compared as integers, whose maximum vectorises. Only the best stretch is then searched."""
    bits = values.view(np.int32)
    lowest = np.int32(-_WITHOUT_SIGN - 1)
    best = lowest
    place = 0
    for first in range(0, len(bits), _STRETCH):
        top = lowest
        for at in range(np.uint64(first), np.uint64(min(first + _STRETCH, len(bits)))):
            top = max(top, np.int32(bits[at] ^ ((bits[at] >> 31) & _WITHOUT_SIGN)))
        if top > best:
            best = top
            place = first
    while bits[place] != best ^ ((best >> 31) & _WITHOUT_SIGN):
        place += 1
    return place


@compiled
def _shift(problem: Problem, step: float, rising: Floats, falling: Floats, gains: Floats) -> None:
    """Apply a step to the residuals, and note what a rise of each example would gain."""
    residual = problem.residual
    rise_toll = problem.rise_toll
    size = np.float32(step)
    for example in range(len(residual)):
        value = residual[example] - size * (rising[example] - falling[example])
        residual[example] = value
        gains[example] = value - rise_toll[example]


@compiled
def _rate_partners(
    problem: Problem, rises: int, row: Floats, diagonal: Floats, gap: float, gains: Floats
) -> bool:
    """Note what each example's fall would gain, paired with this rise. False if all are within the gap."""
    residual, fall_toll = problem.residual, problem.fall_toll
    highest = residual[rises] - problem.rise_toll[rises]
    own = diagonal[rises]
    is_open = False
    for example in range(len(residual)):
        slope = highest - residual[example] - fall_toll[example]
        curvature = max(own + diagonal[example] - row[example] - row[example], np.float32(_LEAST_CURVATURE))
        gains[example] = slope * abs(slope) / curvature
        is_open |= slope >= np.float32(gap)
    return is_open


@compiled
def iterate(problem: Problem, kernel: Floats, diagonal: Floats, pace: Pace, stop: Ints) -> int:
    """Improve a problem whose residuals are in single precision. Returns the steps taken."""
    lower, upper, coefficient, residual, rise_toll, fall_toll, epsilon = problem
    gains = np.empty_like(residual)
    _shift(problem, 0.0, diagonal, diagonal, gains)
    for steps in range(pace.most_steps):
        rises = _argmax(gains)
        if stop[0] or not _rate_partners(problem, rises, kernel[rises], diagonal, pace.gap, gains):
            return steps
        falls = _argmax(gains)
        slope = np.float64(residual[rises]) - rise_toll[rises] - residual[falls] - fall_toll[falls]
        curvature = np.float64(diagonal[rises]) + diagonal[falls] - 2.0 * kernel[rises, falls]
        ceiling = upper[rises] if coefficient[rises] >= 0 else 0.0
        floor = lower[falls] if coefficient[falls] <= 0 else 0.0
        headroom = ceiling - coefficient[rises]
        legroom = coefficient[falls] - floor
        step = min(pace.stride * slope / max(curvature, _LEAST_CURVATURE), headroom, legroom)
        # Landing exactly on a bound matters: a rounding error there would make a spurious support vector.
        coefficient[rises] = ceiling if step == headroom else coefficient[rises] + step
        coefficient[falls] = floor if step == legroom else coefficient[falls] - step
        for moved in (rises, falls):
            value = coefficient[moved]
            rise_toll[moved] = -epsilon if value < 0 else epsilon if value < upper[moved] else np.inf
            fall_toll[moved] = -epsilon if value > 0 else epsilon if value > lower[moved] else np.inf
        _shift(problem, step, kernel[rises], kernel[falls], gains)
    return pace.most_steps
