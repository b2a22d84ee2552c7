"""How far each document leans towards each candidate. The outcome plays no part.

Say that a document has 50 trees, of which 9 match a candidate where their lengths would lead one to
expect 4. Its score is √(9.25 / 50) − √(4.25 / 50) = 0.14.

The root of a small count is too small on average, so by this score short documents would differ from long
ones. Where that could matter, a long document is scored `in_pieces` as long as the short ones, by their mean.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import membership
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.orders import Orders
from tkcore.common.jit import Floats, Ints, offsets, owners
from tkcore.reading.tables import crossed

# Past about this many trees, more of them say little more about a document. Likewise for a pair's orders.
FULL_DOCUMENT, FULL_PAIR = 60, 20
# Added to each candidate's spread, as a share of the median, so that a rare one does not win by luck.
SPREAD_FLOOR = 0.15
# A pair is in few trees, so it has a fifth as many bands of length.
_BANDS_JOINED = 5
_SAMPLE = 2000
# A piece is as long as the document at this quantile of their sizes.
SHORT_DOCUMENT = 0.25
MOST_DEVIATIONS = 3


class Scored(NamedTuple):
    """Scores, documents by candidates. `between` is less the mean of each document's stratum.

    `within` says how far a document's matches lean towards its higher numbers, if it has several.
    """

    between: Floats
    spread: Floats
    within: Floats | None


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
        self.pair_cells = crossed(
            controls.length_bands // _BANDS_JOINED, controls.of_examples, controls.of_units
        )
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
        return Scored(between, self._spread(between) + self._floor, within)

    def of_orders(self, orders: Orders) -> Scored:
        """Each document's surplus of the first order, in units of how far chance would move it."""
        surplus, occasions = orders.surplus(self.pair_cells), (self._members @ abs(orders.balance)).toarray()
        divisor = np.sqrt((1 + occasions) * (1 + occasions / FULL_PAIR))
        between = self.centred((self._members @ surplus).toarray() / divisor)
        within = None if self._tilted is None else (self._tilted @ surplus).toarray() / divisor
        spread = self._spread(between)
        return Scored(between, spread + _floor_of(spread), within)

    def centred(self, values: Floats) -> Floats:
        return values - (self._stratum_means @ values)[self.strata]

    def _spread(self, scores: Floats) -> Floats:
        return np.sqrt(self.weights @ scores**2) + 1e-12


def _pieces_of(documents: Ints, pieces: Ints) -> Ints:
    """Cut each document into so many even pieces of consecutive examples, and number them all."""
    sizes = np.bincount(documents)
    place = np.argsort(np.argsort(documents, kind="stable")) - offsets(sizes)[documents]
    return offsets(pieces)[documents] + place * pieces[documents] // sizes[documents]


def _floor_of(spreads: Floats) -> float:
    return SPREAD_FLOOR * float(np.median(spreads)) if len(spreads) else 0.0
