"""Westfall and Young's step-down maxT test, and false discovery rates from the same permutations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.orders import Orders
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.common.runner import Runner

ERROR_RATE = 0.05
MOST_SHUFFLES, FEWEST_SHUFFLES = 999, 199
# About so many of each arrangement's largest statistics are kept, as judged from a sample of the candidates.
_TAIL, _SAMPLE = 300, 256
_BLOCK = 1024
_ROUNDING = 1e-4
_LEAST_SPREAD = 0.05


class Extremes(NamedTuple):
    """The statistics of some candidates, as far as the test needs them.

    `observed` is classes by candidates. `largest` is arrangements by classes, the true arrangement first,
    and holds the largest size of any statistic. `tail` has a row for each size that is above its class's
    floor: the arrangement, the class, the candidate and the size.
    """

    observed: Floats
    largest: Floats
    tail: Floats

    @classmethod
    def of_number(cls, statistics: Floats, floors: Floats) -> "Extremes":
        """From arrangements by candidates. What speaks for "higher" speaks as much against "lower"."""
        sizes = np.abs(statistics)
        largest, (arrangement, candidate) = sizes.max(axis=1, initial=0), np.nonzero(sizes > floors[0])
        tail = np.stack([arrangement, 0 * candidate, candidate, sizes[arrangement, candidate]], axis=1)
        return cls(np.stack([statistics[0], -statistics[0]]), np.stack([largest, largest], axis=1), tail)


class Permutations(Protocol):
    """One way to arrange the labels, and the statistic that goes with it.

    `pair_cells` group the examples among which the orders of a pair are compared.
    """

    classes: int
    pair_cells: Ints

    def extremes(self, presence: sparse.csc_array, floors: Floats) -> Extremes:
        """For some candidates, examples by candidates."""

    def order_extremes(self, orders: Orders, floors: Floats) -> Extremes:
        """The same for the share of each pair's first order, on the same scale."""

    def can_tell(self, number: int) -> bool:
        """Whether the labels can be arranged in enough ways for anything of this class to pass."""

    def witnesses_agree(self, presence: sparse.csc_array, number: int, signs: Floats) -> Flags:
        """Whether the witnesses agree with these directions, where the statistic does not ask that itself."""


@dataclass(frozen=True)
class MaxT:
    """A permutation test of many candidates in every class at once.

    `statistics` is classes by candidates, and positive where a candidate is commoner in the class.
    `largest` and `tail` are as in `Extremes`, and no size under its class's entry in `floors` is in the tail.
    """

    statistics: Floats
    largest: Floats
    tail: Floats
    floors: Floats

    def standing(self, number: int | Ints, columns: Ints) -> Floats:
        """How far candidates stand out, measured against the usual maximum of their class.

        With one bar for all, it would be set by a small class, whose statistics swing further by chance.
        """
        # Sums that differ only by rounding are ties.
        return self._standard(number, np.abs(self.statistics[number, columns]) * (1 - _ROUNDING))

    def p(self, number: int, columns: Ints) -> Floats:
        """The share of arrangements in which anything of any class stands out as far.

        What really stands out further does not count, since it is no longer in doubt by this step.
        """
        return self._p_at(self.standing(number, columns))

    def are_discoveries(self, number: int, columns: Ints) -> Flags:
        """Whether they pass at a false discovery rate of `ERROR_RATE`, in their class and in all together."""
        numbers = self.tail[:, 1]
        # Of two classes, each mirrors the other.
        own = numbers == number if len(self.floors) > 2 else numbers == 0
        least = max(self._least_discovery(own), self._least_in_all)
        is_in_tail = np.abs(self.statistics[number, columns]) > self.floors[number]
        return is_in_tail & (self.standing(number, columns) >= least)

    def p_alone(self, number: int) -> float:
        """For a test of one candidate and one class."""
        own = self.largest[:, number]
        return float(np.mean(own >= own[0] * (1 - _ROUNDING)))

    def _p_at(self, standings: Floats) -> Floats:
        levels, p = self._steps
        return np.r_[1, p][np.searchsorted(levels, standings, side="right")]

    def _standard(self, number: int | Ints, sizes: Floats) -> Floats:
        centre = self.largest.mean(axis=0)
        spread = np.maximum(self.largest.std(axis=0), _LEAST_SPREAD * centre + 1e-9)
        return (sizes - centre[number]) / spread[number]

    @cached_property
    def _entries(self) -> tuple[Ints, Floats, Floats]:
        """For each row of the tail: its arrangement, how far it stands out, and how far it really does."""
        arrangement, number, column = self.tail[:, :3].astype(np.int64).T
        return arrangement, self._standard(number, self.tail[:, 3]), self.standing(number, column)

    @cached_property
    def _steps(self) -> tuple[Floats, Floats]:
        """The standings that occur, from the least that has a chance, and the p-value of each.

        An entry of the tail counts against every standing from its real one up to its own. What is not in
        the tail is taken to lie at its floor, so p is never below that of the exact procedure.
        """
        arrangement, shuffled, real = self._entries
        count, classes = len(self.largest), np.arange(len(self.statistics))
        unknown = self._standard(classes, np.minimum(self.largest, self.floors)).max(axis=1)
        standings = self.standing(classes[:, None], np.arange(self.statistics.shape[1]))
        levels = np.unique(standings[standings > unknown.min()])
        width = len(levels) + 1
        offsets = width * np.r_[arrangement, np.arange(count)]
        starts = offsets + np.r_[np.searchsorted(levels, real), np.zeros(count, int)]
        ends = offsets + np.searchsorted(levels, np.r_[shuffled, unknown], side="right")
        # An arrangement counts once at each level, so its stretches of levels are cut where they overlap.
        order = np.argsort(starts)
        starts, ends = starts[order], ends[order]
        starts = np.maximum(starts, np.r_[0, np.maximum.accumulate(ends)[:-1]])
        begun, ended = (np.bincount(each[ends > starts] % width, minlength=width) for each in (starts, ends))
        p = np.cumsum(begun - ended)[:-1] / count
        return levels, np.maximum.accumulate(p[::-1])[::-1]

    @cached_property
    def _least_in_all(self) -> float:
        return self._least_discovery(np.ones(len(self.tail), bool))

    def _least_discovery(self, rows: Flags) -> float:
        """Benjamini and Hochberg's step-up, with the permutations' mean count for the number expected.

        What passes maxT is not counted as discovered, or it would cover for a tier of nothing but chance.
        """
        arrangement, shuffled, real = (each[rows] for each in self._entries)
        levels = np.sort(real[arrangement == 0])
        levels = levels[self._p_at(levels) > ERROR_RATE]
        expected = (len(shuffled) - np.searchsorted(np.sort(shuffled), levels)) / len(self.largest)
        allowed = levels[expected <= ERROR_RATE * np.arange(len(levels), 0, -1)]
        return float(allowed.min(initial=np.inf))


def run_test(
    permutations: Sequence[Permutations],
    which: Ints,
    presence: sparse.csc_array,
    runner: Runner,
    orders: Orders | None = None,
) -> MaxT:
    """`which` of the `permutations` each column has. The pairs of `orders` come last, and have the first."""
    count, classes = presence.shape[1], permutations[0].classes
    share = min(_TAIL / max(count * classes, 1), ERROR_RATE)
    sample = presence[:, :: count // min(_SAMPLE, int(1 / share)) + 1]
    largest = permutations[0].extremes(sample, np.full(classes, np.inf)).largest
    floors = np.quantile(largest.astype(np.float64), (1 - share) ** sample.shape[1], axis=0)
    blocks = [
        (each, columns[start : start + _BLOCK])
        for number, each in enumerate(permutations)
        for columns in [np.flatnonzero(which == number)]
        for start in range(0, max(len(columns), 1), _BLOCK)
    ]
    results = runner.map(lambda block: block[0].extremes(presence[:, block[1]], floors), blocks)
    places = [columns for _, columns in blocks]
    if orders is not None and len(orders.candidates):
        results.append(permutations[0].order_extremes(orders, floors))
        places.append(count + np.arange(len(orders.candidates)))
    for result, columns in zip(results, places, strict=True):
        result.tail[:, 2] = columns[result.tail[:, 2].astype(int)]
    observed, largest, tails = zip(*results, strict=True)
    statistics = np.hstack(observed)[:, np.argsort(np.concatenate(places))]
    return MaxT(statistics, np.max(largest, axis=0).astype(np.float64), np.vstack(tails), floors)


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
