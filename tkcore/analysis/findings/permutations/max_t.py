"""Westfall and Young's step-down maxT test, and false discovery rates from the same permutations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Flags, Floats, Ints

ERROR_RATE = 0.05
MOST_SHUFFLES, FEWEST_SHUFFLES = 999, 199
_ROUNDING = 1e-4
_HIGH, _LEAST_SPREAD = 0.97, 0.1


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
    def of(cls, statistics: Floats, floors: Floats) -> "Extremes":
        """From arrangements by classes by candidates."""
        sizes = np.abs(statistics)
        above = np.unravel_index(np.flatnonzero(sizes > floors[:, None].astype(sizes.dtype)), sizes.shape)
        tail = np.stack([*above, sizes[above]], axis=1)
        return cls(statistics[0].copy(), sizes.max(axis=2, initial=0), tail)

    @classmethod
    def joined(cls, parts: Sequence["Extremes"], places: Sequence[Ints]) -> "Extremes":
        """`places` number the candidates of each part among them all."""
        for part, columns in zip(parts, places, strict=True):
            part.tail[:, 2] = columns[part.tail[:, 2].astype(int)]
        observed, largest, tails = zip(*parts, strict=True)
        statistics = np.hstack(observed)[:, np.argsort(np.concatenate(places))]
        return cls(statistics, np.max(largest, axis=0).astype(np.float64), np.vstack(tails))

    @classmethod
    def of_number(cls, statistics: Floats, floors: Floats) -> "Extremes":
        """From arrangements by candidates. What speaks for "higher" speaks as much against "lower"."""
        observed, largest, tail = cls.of(statistics[:, None], floors[:1])
        return cls(np.vstack([observed, -observed]), np.hstack([largest, largest]), tail)


class Tested(NamedTuple):
    """Some `columns` of a block, and whether they are even: whether no few witnesses could sway them."""

    columns: Ints
    are_even: bool
    extremes: Extremes


class Permutations(Protocol):
    """One way to arrange the labels, and the statistic that goes with it."""

    classes: int

    @property
    def width(self) -> int:
        """How many columns can be tested at once."""

    def test(self, block: sparse.csc_array | Shares, floors: Floats) -> Iterator[Tested]:
        """Examples by candidates, or some choices, which are on the same scale."""

    def can_tell(self, number: int) -> bool:
        """Whether the labels can be arranged in enough ways for anything of this class to pass."""


def extremes_of(permutations: Permutations, block: sparse.csc_array | Shares, floors: Floats) -> Extremes:
    places, _, parts = zip(*permutations.test(block, floors), strict=True)
    return Extremes.joined(parts, places)


@dataclass(frozen=True)
class MaxT:
    """A permutation test of many candidates in every class at once.

    `statistics` is classes by candidates, and positive where a candidate is commoner in the class.
    `largest` and `tail` are as in `Extremes`, and no size under its class's entry in `floors` is in the tail.
    Each candidate is in one of a few `groups`, and `largest` has a last axis for them.
    """

    statistics: Floats
    largest: Floats
    tail: Floats
    floors: Floats
    groups: Ints

    def standing(self, number: int | Ints, columns: Ints) -> Floats:
        """How far candidates stand out, measured against the usual maximum of their class and group.

        With one bar for all, it would be set by a small class, whose statistics swing further by chance,
        and by the many candidates that a few documents have, to the cost of those that run through them all.
        """
        # Sums that differ only by rounding are ties.
        sizes = np.abs(self.statistics[number, columns]) * (1 - _ROUNDING)
        return self._standard(number, self.groups[columns], sizes)

    def p(self, number: int, columns: Ints) -> Floats:
        """The share of arrangements in which anything of any class stands out as far.

        What really stands out further does not count, since it is no longer in doubt by this step.
        """
        return self._p_at(self.standing(number, columns))

    def are_discoveries(self, number: int, columns: Ints) -> Flags:
        """Whether they pass at a false discovery rate of `ERROR_RATE`, in their class and in all together."""
        # Of two classes, each mirrors the other.
        own = np.flatnonzero(self._classes == (number if len(self.floors) > 2 else 0))
        least = max(self._least_discovery(own), self._least_in_all)
        is_in_tail = np.abs(self.statistics[number, columns]) > self.floors[number]
        return is_in_tail & (self.standing(number, columns) >= least)

    def p_alone(self, number: int) -> float:
        """For a test of one candidate and one class."""
        return float(np.mean(self.largest[:, number, 0] >= abs(self.statistics[number, 0]) * (1 - _ROUNDING)))

    def _p_at(self, standings: Floats) -> Floats:
        levels, p = self._steps
        return np.r_[1, p][np.searchsorted(levels, standings, side="right")]

    def _standard(self, number: int | Ints, group: Ints, sizes: Floats) -> Floats:
        centre, spread = self._usual
        return (sizes - centre[number, group]) / spread[number, group]

    @cached_property
    def _usual(self) -> tuple[Floats, Floats]:
        """Quantiles, since a real difference in the true arrangement would stretch a standard deviation."""
        centre, high = np.quantile(self.largest, [0.5, _HIGH], axis=0)
        return centre, np.maximum(high - centre, _LEAST_SPREAD * centre + 1e-9)

    @cached_property
    def _classes(self) -> Ints:
        return self.tail[:, 1].astype(np.uint16)

    @cached_property
    def _entries(self) -> tuple[Ints, Floats, Floats]:
        """For each row of the tail: its arrangement, how far it stands out, and how far it really does."""
        arrangement, number, column = self.tail[:, :3].astype(np.int64).T
        return (
            arrangement,
            self._standard(number, self.groups[column], self.tail[:, 3]),
            self.standing(number, column),
        )

    @cached_property
    def _steps(self) -> tuple[Floats, Floats]:
        """The standings that occur, from the least that has a chance, and the p-value of each.

        An entry of the tail counts against every standing from its real one up to its own. What is not in
        the tail is taken to lie at its floor, so p is never below that of the exact procedure.
        """
        arrangement, shuffled, real = self._entries
        count, classes = len(self.largest), np.arange(len(self.statistics))
        at_most = np.minimum(self.largest, self.floors[:, None])
        unknown = self._standard(classes[:, None], np.arange(at_most.shape[2]), at_most).max(axis=(1, 2))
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
        return self._least_discovery(slice(None))

    def _least_discovery(self, rows: Ints | slice) -> float:
        """Benjamini and Hochberg's step-up, with the permutations' mean count for the number expected.

        What passes maxT is not counted as discovered, or it would cover for a tier of nothing but chance.
        """
        arrangement, shuffled, real = (each[rows] for each in self._entries)
        levels = np.sort(real[arrangement == 0])
        levels = levels[self._p_at(levels) > ERROR_RATE]
        expected = (len(shuffled) - np.searchsorted(np.sort(shuffled), levels)) / len(self.largest)
        allowed = levels[expected <= ERROR_RATE * np.arange(len(levels), 0, -1)]
        return float(allowed.min(initial=np.inf))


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
