"""From the candidates that passed to a list in which each entry says something new.

A candidate goes under a better one only if the two are about the same thing, and the better one accounts for
it. Two things that merely change together, as everything does over the centuries, stay apart.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.shapes import Shapes
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.reading.tables import numbered

MOST_ENTRIES, MOST_WORDS = 200, 100
# A candidate goes under better ones that are akin to it when they account for this share of its difference.
ACCOUNTED_FOR = 0.4
# Many small shares would add up to that, whatever the candidates are.
_NOTABLE = 0.2
# How well the sentences of two candidates must correlate for them to be akin, and to be the same.
_AKIN, _SAME = 0.6, 0.75
# They are also akin if they share so much of their labels. One lies inside another that is not widespread
# if it has so many of its sentences there.
_SHARED_LABELS, _INSIDE, _WIDESPREAD = 0.4, 0.85, 0.4
# One that is so much stronger than the simpler one above it says more, unless it is all but accounted for.
_STRONGER, _ALL_BUT = 1.25, 0.7
# A candidate with so much of another's labels elaborates on it.
_ELABORATES = 0.7
# A candidate gives way to one within it that is so much narrower and clearer,
# and carries so much of its difference.
_WITHIN, _NARROWER, _CLEARER, _CARRIES = 0.98, 0.8, 1.15, 0.7
_SAME_WORD = 0.7


class Place(NamedTuple):
    """A place in a list, by the numbers of the candidate that is `shown` and of those `under` it."""

    shown: int
    under: list[int]


class Response(NamedTuple):
    """What a list's candidates are regressed on: for each example its class or number, in `values`.

    Each example has a weight, and a cell of controls.
    """

    values: Floats
    weights: Floats
    cells: Ints

    def residual(self, values: Floats) -> Floats:
        """What is left when each cell's mean is taken away, weighted."""
        totals = np.bincount(self.cells, self.weights).clip(1e-12)
        means = np.bincount(self.cells, self.weights * values) / totals
        return self.weights * (values - means[self.cells])


class Passed(NamedTuple):
    """The candidates of one list, best first. Both matrices are candidates by examples.

    `effects` are what was tested: the `presence` again, or a choice's surplus of hits.
    """

    numbers: Ints
    strengths: Floats
    presence: sparse.csr_array
    effects: sparse.csr_array


class Folding:
    """The entries of one list of constructions. Rows are places in `passed`."""

    def __init__(self, passed: Passed, shapes: Shapes, response: Response) -> None:
        self._passed, self._response = passed, response
        numbers = passed.numbers.tolist()
        self._subjects = numbered(list(map(shapes.subject, numbers)))
        self._is_order = np.array(list(map(shapes.is_order, numbers)))
        self._is_absence = np.array(list(map(shapes.is_absence, numbers)))
        self._labels = shapes.weighted_labels(numbers)
        self._label_totals = self._labels.sum(axis=1)
        self._differences = (passed.effects @ response.residual(response.values)).clip(1e-9)
        self._rate_differences = passed.presence @ response.residual(response.values)
        self._shares = np.diff(passed.presence.indptr) / passed.presence.shape[1]

    def places(self) -> list[Place]:
        numbers, strengths, subjects = self._passed.numbers, self._passed.strengths, self._subjects
        # For each subject that has a place: which that is, and how strong another must be to get its own.
        homes, bars = np.zeros(len(numbers), int), np.zeros(len(numbers))
        waiting, places = np.ones(len(numbers), bool), list[Place]()
        # For each candidate: how much of it is accounted for, the most by one entry, and which that was.
        total, most, nearest = np.zeros(len(numbers)), np.zeros(len(numbers)), np.zeros(len(numbers), int)
        while waiting.any() and len(places) < MOST_ENTRIES:
            first = int(waiting.argmax())
            best = self._undiluted(first, waiting)
            accounted = self._accounted_for_by(best)
            accounted[first] = np.inf
            nearest[accounted > most] = len(places)
            total, most = total + accounted, np.maximum(most, accounted)
            places.append(Place(int(numbers[best]), []))
            waiting[best] = False
            nearest[best] = len(places) - 1
            placed = waiting & (total >= ACCOUNTED_FOR)
            for row in [best, *np.flatnonzero(placed).tolist()]:
                if not bars[subjects[row]]:
                    bars[subjects[row]], homes[subjects[row]] = _STRONGER * strengths[row], nearest[row]
            # A scope, or the relation above, gets a card only where it makes the difference much clearer.
            follows = waiting & ~placed & (strengths <= bars[subjects])
            for row in np.flatnonzero(placed | follows).tolist():
                places[homes[subjects[row]] if follows[row] else nearest[row]].under.append(int(numbers[row]))
            waiting &= ~(placed | follows)
        return places

    def _undiluted(self, row: int, waiting: Flags) -> int:
        """The row, or a narrower one inside it if the rest of its sentences add little to the difference."""
        passed, shares, rates = self._passed, self._shares, self._rate_differences
        is_narrower = (
            waiting
            & (shares <= _NARROWER * shares[row])
            & (rates >= _CARRIES * rates[row])
            & (rates[row] > 0)
        )
        is_narrower &= ~self._is_absence
        rows = np.flatnonzero(is_narrower & (passed.strengths >= _CLEARER * passed.strengths[row]))
        if len(rows):
            both = passed.presence[rows] @ _dense(passed.presence, row) / passed.presence.shape[1]
            rows = rows[both >= _WITHIN * shares[rows]]
        return self._undiluted(int(rows[0]), waiting) if len(rows) else row

    def _accounted_for_by(self, row: int) -> Floats:
        """The share of each akin candidate's difference that this one accounts for."""
        passed, shares, own = self._passed, self._shares, self._shares[row]
        covariances = passed.effects @ self._response.residual(_dense(passed.effects, row)).astype(np.float32)
        accounted = covariances / max(covariances[row], 1e-9) * self._differences[row] / self._differences
        both = passed.presence @ _dense(passed.presence, row) / passed.presence.shape[1]
        correlations = (both - own * shares) / np.sqrt(own * (1 - own) * shares * (1 - shares) + 1e-12)
        shared = self._labels @ (_dense(self._labels, row) > 0)
        is_akin = shared >= _SHARED_LABELS * np.minimum(self._label_totals, self._label_totals[row])
        is_inside = (both >= _INSIDE * shares) & (own <= _WIDESPREAD)
        # The same thing with more around it says little that is new.
        is_special_case = (shared >= _ELABORATES * self._label_totals[row]) | (is_akin & is_inside)
        is_akin |= correlations >= _AKIN
        is_akin &= (passed.strengths <= _STRONGER * passed.strengths[row]) | (accounted >= _ALL_BUT)
        accounted = is_akin * (1 + is_special_case) * accounted.clip(0)
        accounted = np.where(correlations >= _SAME, np.maximum(accounted, 1), accounted)
        # How often two sisters meet says nothing of their order.
        return accounted * (accounted >= _NOTABLE) * (self._is_order <= self._is_order[row])


def plainness(costs: Floats, commonness: Floats) -> Floats:
    """What a statistic is multiplied by for a list's order: less for a larger pattern, and for a rare one."""
    return np.clip(costs, 1.3, 6) ** -0.5 * (0.55 + 0.09 * np.log2(commonness.clip(1))).clip(max=1)


def list_words(tested: CandidateSet, shapes: Shapes, passed: Sequence[int]) -> list[Place]:
    """A word goes under a better one only if it has the same name or much the same trees."""
    by_column = defaultdict(list)
    for candidate in passed:
        by_column[int(tested.columns[candidate])].append(candidate)
    candidates, presence = list(by_column.values()), sparse.csr_array(tested.presence[:, list(by_column)].T)
    names, trees = [set(map(shapes.name, same)) for same in candidates], np.diff(presence.indptr)
    waiting, places = np.ones(len(candidates), bool), list[Place]()
    while waiting.any() and len(places) < MOST_WORDS:
        best = int(waiting.argmax())
        both = presence @ _dense(presence, best)
        is_alike = waiting & (both >= _SAME_WORD * (trees + trees[best] - both))
        is_same = is_alike | (waiting & np.array([not names[best].isdisjoint(each) for each in names]))
        shown = max((each for row in np.flatnonzero(is_alike) for each in candidates[row]), key=shapes.cost)
        smallest = (min(candidates[row], key=shapes.cost) for row in np.flatnonzero(is_same))
        places.append(Place(shown, [each for each in smallest if each != shown]))
        waiting &= ~is_same
    return places


def _dense(matrix: sparse.csr_array, row: int) -> Floats:
    values, span = np.zeros(matrix.shape[1], np.float32), slice(*matrix.indptr[row : row + 2])
    values[matrix.indices[span]] = matrix.data[span]
    return values
