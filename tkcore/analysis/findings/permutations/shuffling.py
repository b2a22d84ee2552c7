"""Westfall and Young's test: a candidate passes if it beats the best of them all under shuffled labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.orders import Orders
from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner

ERROR_RATE = 0.05
MOST_SHUFFLES, FEWEST_SHUFFLES = 999, 199
_BLOCK = 1024
_ROUNDING = 1e-4
_LEAST_SPREAD = 0.05


class Extremes(NamedTuple):
    """`observed` is classes by candidates. `largest` is arrangements by classes, the true one first.

    It holds the largest size of any candidate's statistic.
    """

    observed: Floats
    largest: Floats

    @classmethod
    def of_number(cls, statistics: Floats) -> "Extremes":
        """From arrangements by candidates. What speaks for "higher" speaks as much against "lower"."""
        largest = np.abs(statistics).max(axis=1, initial=0)
        return cls(np.stack([statistics[0], -statistics[0]]), np.stack([largest, largest], axis=1))


class Permutations(Protocol):
    """One way to arrange the labels, and the statistic that goes with it. `unit` names what is shuffled.

    `pair_cells` group the examples among which the orders of a pair are compared.
    """

    unit: str
    pair_cells: Ints

    def extremes(self, presence: sparse.csc_array) -> Extremes:
        """For some candidates, examples by candidates."""

    def order_extremes(self, orders: Orders) -> Extremes:
        """The same for the share of each pair's first order, on the same scale."""

    def can_tell(self, number: int) -> bool:
        """Whether the labels can be arranged in enough ways for anything of this class to pass."""

    def is_steady(self, presence: sparse.csc_array, number: int, signs: Floats) -> np.ndarray:
        """Whether the documents agree with these directions, where the statistic does not ask that itself."""


@dataclass(frozen=True)
class Test:
    """`statistics` is classes by candidates, and positive where a candidate is commoner in the class.

    `largest` is as in `Extremes`, over all the candidates.
    """

    statistics: Floats
    largest: Floats

    def standing(self, number: int, columns: Ints) -> Floats:
        """How far candidates stand out, measured against the usual maximum of their class.

        With one bar for all, it would be set by a small class, whose statistics swing further by chance.
        """
        centre, spread = (each[number] for each in self._usual)
        # Sums that differ only by rounding are ties.
        return (np.abs(self.statistics[number, columns]) * (1 - _ROUNDING) - centre) / spread

    def p(self, number: int, columns: Ints) -> Floats:
        """The share of arrangements in which anything of any class stands out as far."""
        below = np.searchsorted(self._anywhere, self.standing(number, columns))
        return (len(self._anywhere) - below) / len(self._anywhere)

    def p_alone(self, number: int) -> float:
        """For a test of one candidate and one class."""
        own = self.largest[:, number]
        return float(np.mean(own >= own[0] * (1 - _ROUNDING)))

    @cached_property
    def _usual(self) -> tuple[Floats, Floats]:
        centre, spread = self.largest.mean(axis=0), self.largest.std(axis=0)
        return centre, np.maximum(spread, _LEAST_SPREAD * centre + 1e-9)

    @cached_property
    def _anywhere(self) -> Floats:
        centre, spread = self._usual
        return np.sort(((self.largest - centre) / spread).max(axis=1))


def run_test(
    shuffling: Permutations, presence: sparse.csc_array, runner: Runner, orders: Orders | None = None
) -> Test:
    """The pairs of `orders` are numbered after the columns of `presence`."""
    starts = range(0, max(presence.shape[1], 1), _BLOCK)
    results = runner.map(lambda start: shuffling.extremes(presence[:, start : start + _BLOCK]), starts)
    if orders is not None and len(orders.candidates):
        results.append(shuffling.order_extremes(orders))
    largest = np.max([result.largest for result in results], axis=0).astype(np.float64)
    return Test(np.hstack([result.observed for result in results]), largest)


def affordable_shuffles(steps_each: int, budget: float) -> int:
    return int(np.clip(budget // max(steps_each, 1), FEWEST_SHUFFLES, MOST_SHUFFLES))


def shuffles_within(strata: Ints, random: np.random.Generator, count: int) -> Iterator[Ints]:
    """Permutations that keep everything in its stratum."""
    places = np.argsort(strata, kind="stable")
    for _ in range(count):
        order = np.empty(len(strata), np.int64)
        order[places] = np.argsort(strata + random.random(len(strata)))
        yield order


def less_group_means(values: Floats, groups: Ints) -> Floats:
    return values - (np.bincount(groups, values) / np.bincount(groups))[groups]
