"""From the candidates that passed to a list in which each entry says something new.

A candidate goes under a better one only if the two are about the same thing, and the better one accounts for
it. Two things that merely change together, as everything does over the centuries, stay apart.
An entry then comes later in the list by as much as the earlier ones have said of it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.shapes import Shapes
from tkcore.common.jit import Flags, Floats, Ints, compiled
from tkcore.reading.tables import numbered

MOST_ENTRIES, MOST_WORDS = 200, 100
# A candidate goes under better ones that are akin to it when they account for this share of its difference.
ACCOUNTED_FOR = 0.4
# Many small shares would add up to that, whatever the candidates are.
_NOTABLE = 0.2
# How well the sentences of two candidates must correlate for them to be akin, and to be the same.
_AKIN, _SAME = 0.6, 0.8
# They are also akin if they share so much of their labels. One lies inside another that is not widespread
# if it has so many of its sentences there.
_SHARED_LABELS, _INSIDE, _WIDESPREAD = 0.4, 0.8, 0.4
# One that is so much stronger than the simpler one above it says more, unless it is all but accounted for.
_STRONGER, _ALL_BUT = 1.25, 0.7
# A candidate with so much of another's labels elaborates on it.
_ELABORATES = 0.7
# One inside another is the same again unless it is so much stronger, or not even so far accounted for.
_CLEARER, _PARTLY = 1.5, 0.3
# A candidate gives way to one within it that is so much narrower and carries so much of its difference,
# if in its other sentences the difference is this faint.
_WITHIN, _NARROWER, _CARRIES, _FAINT = 0.98, 0.85, 0.5, 0.2
# Unless that one carries nearly all, it must make up for its cost to this power by its strength.
_NEARLY_ALL, _FOR_ITS_COST = 0.97, 0.45
# It also gives way to one that costs so much less, has so much of its strength and correlates so well.
_SIMPLER, _AS_CLEAR, _NEAR = 0.2, 0.7, 0.4
# Above this cost, none is simpler to a reader than another.
_INTRICATE = 3.3
# An entry that only repeats an earlier one keeps this share of its merit.
_REPEATED = 0.25
_SAME_WORD = 0.7


class Place(NamedTuple):
    """A place in a list, by the numbers of the candidate that is `shown` and of those `under` it."""

    shown: int
    under: list[int]


@dataclass(frozen=True, eq=False)
class Response:
    """What a list's candidates are regressed on: for each example its class or number, in `values`.

    Each example has a weight, and a cell of controls.
    """

    values: Floats
    weights: Floats
    cells: Ints

    def residual(self, values: Floats) -> Floats:
        """What is left when each cell's mean is taken away, weighted."""
        means = np.bincount(self.cells, self.weights * values) / self._totals
        return self.weights * (values - means.take(self.cells))

    def at(self, examples: Ints) -> "Response":
        return Response(self.values[examples], self.weights[examples], self.cells[examples])

    @cached_property
    def _totals(self) -> Floats:
        return np.bincount(self.cells, self.weights).clip(1e-12)


class Passed(NamedTuple):
    """The candidates of one list, by their `merits`. `hits` is candidates by examples.

    What was tested is a candidate's hits less its `expected` share of the `trials` of its `scope`.
    That share is 0 for all but choices.
    """

    numbers: Ints
    strengths: Floats
    merits: Floats
    hits: sparse.csr_array
    trials: sparse.csr_array
    scope: Ints
    expected: Floats


class _Likeness(NamedTuple):
    """How some candidates stand to one.

    For each: the share of its difference that is `accounted` for, the share of all sentences with `both`,
    and the `correlations` of their sentences.
    """

    accounted: Floats
    both: Floats
    correlations: Floats


class Folding:
    """The entries of one list of constructions. Rows are places in `passed`."""

    def __init__(self, passed: Passed, shapes: Shapes, response: Response) -> None:
        self._passed, self._response = passed, response
        numbers = passed.numbers.tolist()
        self._subjects = numbered(list(map(shapes.subject, numbers)))
        self._is_order = np.array(list(map(shapes.is_order, numbers)))
        self._is_absence = np.array(list(map(shapes.is_absence, numbers)))
        self._costs = np.array(list(map(shapes.cost, numbers))).clip(max=_INTRICATE)
        self._bars = self._costs**_FOR_ITS_COST
        self._labels, self._focus = shapes.weighted_labels(numbers)
        self._label_totals, self._focus_totals = self._labels.sum(axis=1), self._focus.sum(axis=1)
        rows, residual = np.arange(len(numbers)), response.residual(response.values).astype(np.float32)
        differences, self._rate_differences = self._sums(rows, residual, residual)
        self._differences = differences.clip(1e-9)
        self._shares = np.diff(passed.hits.indptr) / passed.hits.shape[1]

    def places(self) -> list[tuple[float, Place]]:
        """Best first, each with the merit that the earlier ones leave it."""
        groups = self._groups()
        rows, numbers = np.array(list(groups), int), self._passed.numbers
        merits = np.array([self._passed.merits[[row, *under]].max() for row, under in groups.items()])
        places, left = [], merits
        while len(rows):
            best = int(left.argmax())
            row = int(rows[best])
            places.append((float(left[best]), Place(int(numbers[row]), numbers[groups[row]].tolist())))
            rows, merits, left = (np.delete(each, best) for each in (rows, merits, left))
            # An entry also speaks for the known constructions under it.
            for said in [row, *(each for each in groups[row] if self._costs[each] < 1 + _SIMPLER)]:
                left = np.minimum(left, merits * (1 - (1 - _REPEATED) * self._repeating(said, rows)))
        return places

    def _groups(self) -> dict[int, list[int]]:
        """The rows that are shown, each with those under it."""
        strengths, subjects, size = self._passed.strengths, self._subjects, len(self._subjects)
        # For each subject that has a place: which that is, and how strong another must be to get its own.
        homes, bars = np.zeros(size, int), np.zeros(size)
        waiting, groups = np.ones(size, bool), dict[int, list[int]]()
        # For each candidate: how much of it is accounted for, the most by one entry, and which that was.
        total, most, nearest = np.zeros(size), np.zeros(size), np.zeros(size, int)
        while waiting.any() and len(groups) < MOST_ENTRIES:
            first = int(waiting.argmax())
            best = self._simplest(self._undiluted(first, waiting), waiting)
            accounted = np.zeros(size)
            accounted[waiting] = self._accounted_for_by(best, np.flatnonzero(waiting))
            accounted[[first, best]] = np.inf
            nearest[accounted > most] = best
            total, most = total + accounted, np.maximum(most, accounted)
            groups[best], waiting[best] = [], False
            placed = waiting & (total >= ACCOUNTED_FOR)
            # A subject goes where its best candidate does, and not with some corner of it.
            rows = np.flatnonzero(waiting)
            leaders = rows[np.unique(subjects[rows], return_index=True)[1]]
            for row in [best, *leaders[placed[leaders]].tolist()]:
                if not bars[subjects[row]]:
                    bars[subjects[row]], homes[subjects[row]] = _STRONGER * strengths[row], nearest[row]
            # A scope, or the relation above, gets a card only where it makes the difference much clearer.
            follows = waiting & ~placed & (strengths <= bars[subjects])
            for row in np.flatnonzero(placed | follows).tolist():
                groups[homes[subjects[row]] if follows[row] else nearest[row]].append(row)
            waiting &= ~(placed | follows)
        return groups

    def _undiluted(self, row: int, waiting: Flags) -> int:
        """The row, or a narrower one inside it if the rest of its sentences add little to the difference."""
        strengths, shares, rates = self._passed.strengths, self._shares, self._rate_differences
        is_narrower = waiting & ~self._is_absence & (shares <= _NARROWER * shares[row])
        bars = (self._bars / self._bars[row]).clip(1)
        bars[rates >= _NEARLY_ALL * rates[row]] = 1
        carries = (rates >= _CARRIES * rates[row]) & (rates[row] > 0)
        rows = np.flatnonzero(is_narrower & carries & (strengths >= bars * strengths[row]))
        rows = rows[self._dilutes(row, rows)]
        if len(rows):
            rows = rows[self._likeness(row, rows).both >= _WITHIN * shares[rows]]
        return self._undiluted(int(rows[0]), waiting) if len(rows) else row

    def _simplest(self, row: int, waiting: Flags) -> int:
        """The row, or a simpler one that carries its difference."""
        strengths, costs = self._passed.strengths, self._costs
        is_alike = (self._is_order == self._is_order[row]) & (strengths >= _AS_CLEAR * strengths[row])
        rows = np.flatnonzero(waiting & is_alike & (costs < costs[row] - _SIMPLER))
        _, both, correlations = self._likeness(row, rows)
        is_around = (both >= _INSIDE * self._shares[row]) & (self._quoted(row, rows) >= _ELABORATES)
        serves = (correlations >= np.where(is_around, _NEAR, _SAME)) & ~self._dilutes(rows, row)
        return int(next(iter(rows[serves]), row))

    def _dilutes(self, wide: int | Ints, narrow: int | Ints) -> Flags:
        """Whether there is much more of the wide one, and the difference is faint in all that."""
        shares, rates = self._shares, self._rate_differences
        in_the_rest = (rates[wide] - rates[narrow]) / (shares[wide] - shares[narrow]).clip(1e-9)
        is_faint = in_the_rest < _FAINT * rates[narrow] / shares[narrow].clip(1e-9)
        return is_faint & (shares[narrow] <= _NARROWER * shares[wide])

    def _accounted_for_by(self, row: int, rows: Ints) -> Floats:
        """The share of each akin candidate's difference that this one accounts for."""
        accounted, both, correlations = self._likeness(row, rows)
        strengths, totals = self._passed.strengths[rows] / self._passed.strengths[row], self._label_totals
        shared = (self._labels @ (_dense(self._labels, row) > 0))[rows]
        is_akin = shared >= _SHARED_LABELS * np.minimum(totals[rows], totals[row])
        is_inside = (both >= _INSIDE * self._shares[rows]) & (self._shares[row] <= _WIDESPREAD)
        # The same thing with more around it says little that is new, and nothing if it is no clearer.
        is_special_case = (shared >= _ELABORATES * totals[row]) | (is_akin & is_inside)
        is_same = is_inside & (strengths <= _CLEARER) & (accounted >= _PARTLY)
        is_same &= self._quoting(row, rows) >= _SHARED_LABELS
        is_akin |= correlations >= _AKIN
        is_akin &= (strengths <= _STRONGER) | (accounted >= _ALL_BUT)
        accounted = is_akin * (1 + is_special_case) * accounted.clip(0)
        accounted = np.where(is_same | (correlations >= _SAME), np.maximum(accounted, 1), accounted)
        # How often two sisters meet says nothing of their order.
        return accounted * (accounted >= _NOTABLE) * (self._is_order[rows] <= self._is_order[row])

    def _repeating(self, row: int, rows: Ints) -> Floats:
        """How far each says again what this one does: by its difference, its sentences or its labels."""
        accounted, both, _ = self._likeness(row, rows)
        own, shares = self._shares[row], self._shares[rows]
        # The share of each one's sentences that have this one, beyond those that would by chance.
        inside = ((both / shares.clip(1e-9) - own) / max(1 - own, 1e-9)).clip(0, 1)
        quoting, accounted = self._quoting(row, rows), accounted.clip(0, 1)
        # A choice inside a construction is news if the construction's own difference says nothing of it.
        special_case = np.minimum(np.maximum(inside, quoting), accounted / _PARTLY) ** 2
        repeating = np.max([accounted, special_case, quoting * self._quoted(row, rows)], axis=0)
        # That two orders have a sister in common does not make them one.
        repeating = np.where(self._is_order[rows], accounted, repeating)
        return repeating * (repeating >= _NOTABLE) * (self._is_order[rows] <= self._is_order[row])

    def _quoting(self, row: int, rows: Ints) -> Floats:
        """The share of what this one is about that each has among its labels."""
        quoted = (self._labels @ (_dense(self._focus, row) > 0))[rows]
        return quoted / max(self._focus_totals[row], 1e-9)

    def _quoted(self, row: int, rows: Ints) -> Floats:
        """The share of what each is about that this one has among its labels."""
        return (self._focus @ (_dense(self._labels, row) > 0))[rows] / self._focus_totals[rows].clip(1e-9)

    def _likeness(self, row: int, rows: Ints) -> _Likeness:
        if not len(rows):
            return _Likeness._make(np.zeros((3, 0)))
        passed, own, shares = self._passed, self._shares[row], self._shares[rows]
        effect = hits = _dense(passed.hits, row)
        if passed.expected[row]:
            effect = hits - passed.expected[row] * _dense(passed.trials, passed.scope[row])
        residual = self._response.residual(effect).astype(np.float32)
        covariances, both = self._sums(rows, residual, np.sign(hits))
        slopes, both = covariances / max(float(effect @ residual), 1e-9), both / len(hits)
        correlations = (both - own * shares) / np.sqrt(own * (1 - own) * shares * (1 - shares) + 1e-12)
        return _Likeness(slopes * self._differences[row] / self._differences[rows], both, correlations)

    def _sums(self, rows: Ints, by_effect: Floats, by_presence: Floats) -> tuple[Floats, Floats]:
        """Two values of each example added up: one by what was tested, the other where there is a hit."""
        _, _, _, hits, trials, scope, expected = self._passed
        effects, present = _row_sums(hits.indptr, hits.indices, hits.data, rows, by_effect, by_presence)
        is_choice = expected[rows] > 0
        own = scope[rows[is_choice]]
        scopes, of_scopes = np.flatnonzero(np.bincount(own)), np.zeros(trials.shape[0])
        of_scopes[scopes] = _row_sums(
            trials.indptr, trials.indices, trials.data, scopes, by_effect, by_presence
        )[0]
        effects[is_choice] -= expected[rows[is_choice]] * of_scopes[own]
        return effects, present


@compiled
def _row_sums(
    starts: Ints, columns: Ints, entries: Floats, rows: Ints, weighted: Floats, plain: Floats
) -> Floats:
    """For some rows of a sparse matrix: their products with `weighted`, and their patterns' with `plain`."""
    sums = np.zeros((2, len(rows)))
    for at, row in enumerate(rows):
        product = total = 0.0
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            column = np.uint32(columns[entry])
            product += entries[entry] * weighted[column]
            total += plain[column]
        sums[0, at], sums[1, at] = product, total
    return sums


def plainness(costs: Floats, commonness: Floats) -> Floats:
    """What a statistic is multiplied by for a list's order: less for a larger pattern, and for a rare one."""
    return costs.clip(max=6) ** -0.6 * (0.55 + 0.09 * np.log2(commonness.clip(1))).clip(max=1)


def list_words(tested: CandidateSet, shapes: Shapes, passed: Sequence[int]) -> list[Place]:
    """A word goes under a better one only if it has the same name or much the same trees."""
    by_column = defaultdict(list)
    for candidate in passed:
        by_column[int(tested.columns[candidate])].append(candidate)
    candidates, presence = (
        list(by_column.values()),
        sparse.csr_array(tested.presence(np.array(list(by_column), int)).T),
    )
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
