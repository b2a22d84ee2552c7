"""How far each document leans towards each candidate. The outcome plays no part.

Say that a document has 50 trees, of which 9 match a candidate where their lengths would lead one to
expect 4. Its score is √(9.25 / 50) − √(4.25 / 50) = 0.14.

The root of a small count is too small on average, so by this score short documents would differ from long
ones. Where that could matter, a long document is scored `in_pieces` as long as the short ones, by their mean.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.counting.counts import Counts
from tkcore.analysis.findings.counting.matrices import Groups, indicator
from tkcore.analysis.findings.counting.surplus import Crossing
from tkcore.analysis.findings.permutations.strips import STRIP
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Flags, Floats, Ints, offsets
from tkcore.reading.tables import crossed

# Past about this many trees, more of them say little more about a document. Likewise for a choice's places.
FULL_DOCUMENT, FULL_SCOPE = 60, 30
# Added to each candidate's spread, as a share of the median, so that a rare one does not win by luck.
SPREAD_FLOOR = 0.15
# Likewise for a choice, whose spread is raised by what so many more hits would add.
_HITS_ADDED = 10
# A difference between classes widens a spread, so this share of the spread by chance is added to all, which
# favours the wide ones. Not where the classes' documents differ in size: there those swing most by chance.
CHANCE_FLOOR = 0.3
# One document's score counts up to so many standard deviations, or what so many hits give if that is more.
_FURTHEST, _HITS_KEPT = 2, 2
# The floor is judged from between so many candidates: as many as have so many scores.
_SAMPLE, _SCORES_SAMPLED = (200, 2000), 4_000_000
# The scores of one block stay in the processor's cache, unless its rows would be too short to be quick.
_SCORES_AT_ONCE, _WIDTHS = 200_000, (STRIP, 1024)
_FEW_CELLS = 100
_MOST_KURTOSIS = 5
# A piece is as long as the document at this quantile of their sizes.
SHORT_DOCUMENT = 0.25
MOST_DEVIATIONS = 3
# Even so, long documents swing a little further than their weights allow for: by this power of their pieces.
LONG_VARIANCE = 0.05


class Scored(NamedTuple):
    """Scores, documents by candidates. `between` is less the mean of each document's stratum.

    `within` says how far a document's matches lean towards its higher numbers, if it has several.
    `variances` are those of the weighted scores by chance, up to a factor for each candidate.
    """

    between: Floats
    spread: Floats
    within: Floats | None
    variances: Floats | None = None

    def take(self, columns: Ints) -> "Scored":
        """`variances` may have one column for all."""
        if len(columns) == len(self.spread):
            return self
        return Scored._make(
            each if each is None or each.shape[-1] == 1 else each.take(columns, axis=-1) for each in self
        )


class DocumentScores:
    """The scores of one division into documents. `deviations` are numbers less their documents' means."""

    def __init__(
        self,
        documents: Ints,
        controls: Controls,
        candidates: Counts,
        in_pieces: bool,
        deviations: Floats | None = None,
    ) -> None:
        self._documents = Groups.of(documents)
        self._tilted = None if deviations is None else Groups.of(documents, deviations)
        self.sizes = np.bincount(documents)
        self.weights = 1 / (1 / self.sizes + 1 / FULL_DOCUMENT)
        self.width = int(np.clip(_SCORES_AT_ONCE // len(self.sizes) // STRIP * STRIP, *_WIDTHS))
        piece = np.quantile(self.sizes, SHORT_DOCUMENT) if in_pieces else np.inf
        pieces = np.round(self.sizes / piece).clip(1).astype(int)
        self._in_pieces = Groups.of(_pieces_of(documents, pieces))
        self._pieces, self._sizes, self._weights = map(_column, (pieces, self.sizes, self.weights))
        cells = crossed(controls.length_bands, controls.of_examples)
        self._cells, cell_shares = Groups.of(cells), indicator(cells, 1 / np.bincount(cells)[cells])
        self._shares_of_cells = _quickest(indicator(documents).T @ cell_shares)
        if deviations is not None:
            self._tilts_of_cells = _quickest(indicator(documents, deviations).T @ cell_shares)
        self._of_choices = Crossing.of(controls.cells, self._documents)
        self._tilts_of_choices = None if self._tilted is None else Crossing.of(controls.cells, self._tilted)
        self.strata = np.zeros(len(self.sizes), np.int64)
        self.strata[documents] = controls.of_units
        self._in_strata = sparse.csr_array(indicator(self.strata).T)
        totals = np.bincount(self.strata, self.weights)[self.strata]
        self._stratum_means = sparse.csr_array(indicator(self.strata, self.weights / totals).T)
        self._floor = 0.0
        sample = candidates.some(int(np.clip(_SCORES_SAMPLED // len(self.sizes), *_SAMPLE)))
        blocks = np.split(sample, range(self.width, len(sample), self.width))
        self._chance_floor = 0 if in_pieces else CHANCE_FLOOR
        spreads = np.concatenate([self.of_rates(candidates.presence(each)).spread for each in blocks])
        # The root of a count has a variance of a quarter.
        by_chance = math.sqrt((self.weights / self.sizes).sum() / 4)
        self._floor = _floor_of(spreads) + self._chance_floor * by_chance

    def of_rates(self, presence: sparse.csc_array) -> Scored:
        by_cell, pieces = self._cells.sums(presence), self._pieces
        is_cut = pieces.max() > 1
        observed = self._documents.roots(presence, self._in_pieces) / pieces + 0.5
        expected = np.sqrt(self._shares_of_cells @ by_cell / pieces + 0.25)
        between = self.centred((observed - expected) * np.sqrt(pieces / self._sizes))
        if is_cut:
            # A long document weighs much, so its own subject must not carry it too far.
            furthest = np.where(pieces > 1, MOST_DEVIATIONS / np.sqrt(len(pieces) * self._weights), np.inf)
            limit = furthest * self._spread(between)
            between = self.centred(between.clip(-limit, limit))
        within = None
        if self._tilted is not None:
            divisor = (observed + expected) * np.sqrt(pieces * self._sizes)
            within = (self._tilted.sums(presence) - self._tilts_of_cells @ by_cell) / divisor
        variances = self._weights * pieces**LONG_VARIANCE if is_cut else None
        return Scored(between, self._spread(between) + self._floor, within, variances)

    def of_choices(self, shares: Shares) -> Scored:
        """A document's share less the expected one, weighted by its places."""
        weights, tilts = self._weights, self._tilts_of_choices
        trials = self._documents.sums(shares.trials).take(shares.scope, axis=1)
        damping = 1 / (1 + trials / FULL_SCOPE)
        places = damping * trials
        sums: Floats = damping * self._of_choices.surplus(shares)
        places_in_strata = (self._in_strata @ places).clip(1e-12)

        def centred(sums: Floats) -> Floats:
            return sums - places * self._by_document(self._in_strata @ sums / places_in_strata)

        sums = centred(sums)
        furthest = _FURTHEST * np.sqrt(weights) * np.sqrt((sums**2 / weights).mean(axis=0))
        furthest = np.maximum(furthest, _HITS_KEPT * damping)
        between = centred(sums.clip(-furthest, furthest)) / weights
        within = None if tilts is None else damping * tilts.surplus(shares) / weights
        all_trials, of_all = trials.sum(axis=0).clip(1), (places * damping / weights).sum(axis=0)
        share = shares.hits.sum(axis=0) / all_trials
        spread = np.sqrt(self._spread(between) ** 2 + _HITS_ADDED * of_all / all_trials)
        spread += self._chance_floor * np.sqrt(share * (1 - share) * of_all)
        return Scored(between, spread, within, places)

    def are_even(self, scored: Scored) -> Flags:
        """Whether the documents' scores lie about as a normal variable's would, by their kurtosis."""
        squares = self._weights * scored.between**2
        return (squares**2).mean(axis=0) < _MOST_KURTOSIS * squares.mean(axis=0) ** 2

    def discounts(self, scored: Scored, outcomes: Floats) -> Floats:
        """What to multiply the statistics by, outcomes by candidates. `outcomes` has a column for each.

        Shuffles spread a choice's places evenly over the classes. A class that really has more of them swings
        further by chance, and must not pass for that.
        """
        if (variances := scored.variances) is None:
            return np.ones(1)
        outcomes, totals = self.centred(outcomes).astype(np.float32), variances.sum(axis=0).clip(1e-12)
        real = (outcomes**2).T @ variances - (outcomes.T @ variances) ** 2 / totals
        shuffled = np.outer(self.weights @ outcomes**2, (variances / self._weights).mean(axis=0))
        return np.sqrt(shuffled / np.maximum(real, shuffled).clip(1e-12))

    def centred(self, values: Floats) -> Floats:
        return values - self._by_document(self._stratum_means @ values)

    def _by_document(self, of_strata: Floats) -> Floats:
        return of_strata if len(of_strata) == 1 else of_strata[self.strata]

    def _spread(self, scores: Floats) -> Floats:
        return np.sqrt(self._weights[:, 0] @ scores**2) + 1e-12


def _column(numbers: np.ndarray) -> Floats:
    return numbers[:, None].astype(np.float32)


def _quickest(matrix: sparse.csc_array) -> Any:
    """The form that multiplies a dense matrix soonest."""
    return matrix.toarray() if matrix.shape[1] <= _FEW_CELLS else sparse.csr_array(matrix)


def _pieces_of(documents: Ints, pieces: Ints) -> Ints:
    """Cut each document into so many even pieces of consecutive examples, and number them all."""
    sizes = np.bincount(documents)
    place = np.argsort(np.argsort(documents, kind="stable")) - offsets(sizes)[documents]
    within: Ints = (place * pieces[documents] // sizes[documents]).astype(np.int64)
    return offsets(pieces)[documents] + within


def _floor_of(spreads: Floats) -> float:
    return SPREAD_FLOOR * float(np.median(spreads)) if len(spreads) else 0.0
