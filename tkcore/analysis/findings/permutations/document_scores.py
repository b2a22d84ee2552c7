"""How far each document leans towards each candidate. The outcome plays no part.

Say that a document has 50 trees, of which 9 match a candidate where their lengths would lead one to
expect 4. Its score is √(9.25 / 50) − √(4.25 / 50) = 0.14.

The root of a small count is too small on average, so by this score short documents would differ from long
ones. Where that could matter, a long document is scored `in_pieces` as long as the short ones, by their mean.
"""

from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import membership
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Flags, Floats, Ints, offsets, owners
from tkcore.reading.tables import crossed

# Past about this many trees, more of them say little more about a document. Likewise for a choice's places.
FULL_DOCUMENT, FULL_SCOPE = 60, 30
# Added to each candidate's spread, as a share of the median, so that a rare one does not win by luck.
SPREAD_FLOOR = 0.15
# Likewise for a choice, whose spread is raised by what so many more hits would add.
_HITS_ADDED = 10
# One document's score counts up to so many standard deviations, or what so many hits give if that is more.
_FURTHEST, _HITS_KEPT = 2, 2
_SAMPLE = 2000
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


class DocumentScores:
    """The scores of one division into documents. `deviations` are numbers less their documents' means."""

    def __init__(
        self,
        documents: Ints,
        controls: Controls,
        candidates: sparse.csc_array,
        in_pieces: bool,
        deviations: Floats | None = None,
    ) -> None:
        self._members = membership(documents)
        self._tilted = None if deviations is None else self._members @ sparse.diags_array(deviations)
        self.sizes = np.bincount(documents)
        self.weights = 1 / (1 / self.sizes + 1 / FULL_DOCUMENT)
        piece = np.quantile(self.sizes, SHORT_DOCUMENT) if in_pieces else np.inf
        self._pieces = np.round(self.sizes / piece).clip(1).astype(int)
        self._piece_members = membership(_pieces_of(documents, self._pieces))
        self._pieces_of_documents = membership(owners(offsets(self._pieces)))
        self._cells = membership(crossed(controls.length_bands, controls.of_examples))
        self._cell_shares = self._cells.T @ sparse.diags_array(1 / self._cells.sum(axis=1))
        self._shares_of_cells = self._members @ self._cell_shares
        self._choice_cells = controls.cells
        self.strata = np.zeros(len(self.sizes), np.int64)
        self.strata[documents] = controls.of_units
        in_strata = membership(self.strata) @ sparse.diags_array(self.weights)
        self._stratum_means = sparse.diags_array(1 / in_strata.sum(axis=1)) @ in_strata
        self._floor = 0.0
        self._floor = _floor_of(
            self.of_rates(candidates[:, :: max(1, candidates.shape[1] // _SAMPLE)]).spread
        )

    def of_rates(self, presence: sparse.csc_array) -> Scored:
        by_cell, pieces = (self._cells @ presence).toarray(), self._pieces[:, None]
        # Less the root for no match, so that the pieces without one need no room.
        roots = sparse.csr_array(self._piece_members @ presence, dtype=np.float64)
        roots.data = np.sqrt(roots.data + 0.25) - 0.5
        observed = (self._pieces_of_documents @ roots).toarray() / pieces + 0.5
        expected = np.sqrt(self._shares_of_cells @ by_cell / pieces + 0.25)
        between = self.centred((observed - expected) * np.sqrt(pieces / self.sizes[:, None]))
        if pieces.max() > 1:
            # A long document weighs much, so its own subject must not carry it too far.
            deviations = self._spread(between) / np.sqrt(len(pieces) * self.weights[:, None])
            limit = np.where(pieces > 1, MOST_DEVIATIONS * deviations, np.inf)
            between = self.centred(between.clip(-limit, limit))
        within = None
        if self._tilted is not None:
            divisor = (observed + expected) * np.sqrt(pieces * self.sizes[:, None])
            within = (
                (self._tilted @ presence).toarray() - self._tilted @ self._cell_shares @ by_cell
            ) / divisor
        variances = self.weights[:, None] * pieces**LONG_VARIANCE if pieces.max() > 1 else None
        return Scored(between, self._spread(between) + self._floor, within, variances)

    def of_choices(self, shares: Shares) -> Scored:
        """A document's share less the expected one, weighted by its places."""
        surplus, weights = shares.surplus(self._choice_cells), self.weights[:, None]
        trials = shares.of_each(lambda each: (self._members @ each).toarray().T).T
        damping = 1 / (1 + trials / FULL_SCOPE)
        places = damping * trials
        sums: Floats = damping * surplus.totals(lambda each: (self._members @ each).toarray().T).T
        in_strata = membership(self.strata)

        def centred(sums: Floats) -> Floats:
            return sums - places * (in_strata @ sums / (in_strata @ places).clip(1e-12))[self.strata]

        sums = centred(sums)
        furthest = _FURTHEST * np.sqrt(weights * (sums**2 / weights).mean(axis=0))
        furthest = np.maximum(furthest, _HITS_KEPT * damping)
        sums = centred(sums.clip(-furthest, furthest))
        within, tilted = None, self._tilted
        if tilted is not None:
            within = damping * surplus.totals(lambda each: (tilted @ each).toarray().T).T / weights
        of_a_hit = (places * damping / weights).sum(axis=0) / trials.sum(axis=0).clip(1)
        spread = np.sqrt(self._spread(sums / weights) ** 2 + _HITS_ADDED * of_a_hit)
        return Scored(sums / weights, spread, within, places)

    def are_even(self, presence: sparse.csc_array, shares: Shares) -> Flags:
        """Whether the documents' scores lie about as a normal variable's would, by their kurtosis."""
        rates = (self.of_rates(presence[:, at : at + _SAMPLE]) for at in range(0, presence.shape[1], _SAMPLE))
        parts = np.array_split(np.arange(shares.size), shares.size // _SAMPLE + 1)
        found = []
        for scored in chain(rates, (self.of_choices(shares.take(each)) for each in parts)):
            squares = self.weights[:, None] * scored.between**2
            found.append((squares**2).mean(axis=0) < _MOST_KURTOSIS * squares.mean(axis=0) ** 2)
        return np.concatenate(found)

    def discounts(self, scored: Scored, outcomes: Floats) -> Floats:
        """What to multiply the statistics by, outcomes by candidates. `outcomes` has a column for each.

        Shuffles spread a choice's places evenly over the classes. A class that really has more of them swings
        further by chance, and must not pass for that.
        """
        if (variances := scored.variances) is None:
            return np.ones(1)
        outcomes, totals = self.centred(outcomes), variances.sum(axis=0).clip(1e-12)
        real = (outcomes**2).T @ variances - (outcomes.T @ variances) ** 2 / totals
        shuffled = np.outer(self.weights @ outcomes**2, (variances / self.weights[:, None]).mean(axis=0))
        return np.sqrt(shuffled / np.maximum(real, shuffled).clip(1e-12))

    def centred(self, values: Floats) -> Floats:
        return values - (self._stratum_means @ values)[self.strata]

    def _spread(self, scores: Floats) -> Floats:
        return np.sqrt(self.weights @ scores**2) + 1e-12


def _pieces_of(documents: Ints, pieces: Ints) -> Ints:
    """Cut each document into so many even pieces of consecutive examples, and number them all."""
    sizes = np.bincount(documents)
    place = np.argsort(np.argsort(documents, kind="stable")) - offsets(sizes)[documents]
    within: Ints = (place * pieces[documents] // sizes[documents]).astype(np.int64)
    return offsets(pieces)[documents] + within


def _floor_of(spreads: Floats) -> float:
    return SPREAD_FLOOR * float(np.median(spreads)) if len(spreads) else 0.0
