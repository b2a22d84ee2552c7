"""The test where classes are made of documents: whole documents swap their labels.

Say that a document has 50 trees, of which 9 match a candidate where their lengths would lead one to
expect 4. Its score is √(9.25 / 50) − √(4.25 / 50) = 0.14. The statistic is the correlation of such scores
with being of the class, over all the documents.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.common.jit import Floats, Ints, compiled
from tkcore.evidence.findings.controls import Controls, crossed
from tkcore.evidence.findings.family import membership
from tkcore.evidence.findings.shuffling import ERROR_RATE, Extremes, affordable_shuffles, shuffled_within

# Past about this many trees, more of them say little more about a document.
FULL_DOCUMENT = 60
# Added to each candidate's spread, as a share of the median, so that a rare one does not win by luck.
SPREAD_FLOOR = 0.15
_BUDGET = 2.5e10
_SAMPLE = 2000
_AT_ONCE = 256  # Candidates whose scores fit the processor's cache together.


class Arrangements(NamedTuple):
    """In arrangement a, the document `holder[a, e]` has the `share[e]` of the class `label[e]`.

    `scale` is arrangements by classes: one over the spread of the class's shares.
    """

    holder: Ints
    label: Ints
    share: Floats
    scale: Floats


class ByDocument:
    unit = "documents"

    def __init__(
        self, y: Ints, classes: int, documents: Ints, controls: Controls, family: sparse.csc_array
    ) -> None:
        self._members = membership(documents)
        self._sizes = np.bincount(documents)
        self._weights = 1 / (1 / self._sizes + 1 / FULL_DOCUMENT)
        cells = membership(crossed(controls.length_bands, controls.of_examples))
        self._cells = cells
        self._shares_of_cells = (self._members @ cells.T) @ sparse.diags_array(1 / cells.sum(axis=1))
        self._strata = np.zeros(len(self._sizes), np.int64)
        self._strata[documents] = controls.of_units
        in_strata = membership(self._strata) @ sparse.diags_array(self._weights)
        self._stratum_means = sparse.diags_array(1 / in_strata.sum(axis=1)) @ in_strata
        shuffles = affordable_shuffles(len(self._sizes) * family.shape[1], _BUDGET)
        self.arrangements = self._arrange(y, classes, documents, shuffles)
        spreads = self._spread(self.scores(family[:, :: max(1, family.shape[1] // _SAMPLE)]))
        self._floor = SPREAD_FLOOR * float(np.median(spreads)) if len(spreads) else 0.0

    def scores(self, presence: sparse.csc_array) -> Floats:
        """Documents by candidates, less the mean of each document's stratum."""
        observed = (self._members @ presence).toarray()
        expected = self._shares_of_cells @ (self._cells @ presence).toarray()
        scores = (np.sqrt(observed + 0.25) - np.sqrt(expected + 0.25)) / np.sqrt(self._sizes)[:, None]
        return scores - (self._stratum_means @ scores)[self._strata]

    def extremes(self, presence: sparse.csc_array) -> Extremes:
        scores = self.scores(presence)
        standard = self._weights[:, None] * scores / (self._spread(scores) + self._floor + 1e-12)
        observed = np.zeros((self.arrangements.scale.shape[1], presence.shape[1]), np.float32)
        largest = np.zeros(self.arrangements.scale.shape, np.float32)
        for start in range(0, presence.shape[1], _AT_ONCE):
            block = np.ascontiguousarray(standard[:, start : start + _AT_ONCE], np.float32)
            sums = np.empty((len(observed), block.shape[1]), np.float32)
            _correlate(block, self.arrangements, sums, largest)
            observed[:, start : start + _AT_ONCE] = sums * self.arrangements.scale[0, :, None]
        return Extremes(observed, largest)

    def can_tell(self, number: int) -> bool:
        """An arrangement that gives a class its own documents, or all the others, ties with the true one."""
        holder, label, share, scale = self.arrangements
        own = np.zeros(len(self._sizes))
        own[holder[0, label == number]] = share[label == number]
        overlaps = own[holder[:, label == number]] @ share[label == number]
        is_half = np.isclose(2 * own.sum(), len(own))
        ties = np.isclose(overlaps, overlaps[0]) | (is_half & (overlaps == 0))
        return bool(scale[0, number] > 0 and ties.mean() <= ERROR_RATE)

    def is_steady(self, presence: sparse.csc_array, number: int, signs: Floats) -> np.ndarray:
        return np.ones(len(signs), bool)

    def _spread(self, scores: Floats) -> Floats:
        return np.sqrt(self._weights @ scores**2)

    def _arrange(self, y: Ints, classes: int, documents: Ints, shuffles: int) -> Arrangements:
        pairs, counts = np.unique(documents * classes + y, return_counts=True)
        document, label = np.divmod(pairs, classes)
        share = counts / self._sizes[document]
        random = np.random.default_rng(0)
        holder = np.array(
            [document, *(shuffled_within(self._strata, random)[document] for _ in range(shuffles))]
        )
        cell, totals = self._strata[document] * classes + label, np.bincount(self._strata, self._weights)
        variation = np.empty((len(holder), classes))
        for number, weights in enumerate(self._weights[each] for each in holder):
            sums = np.bincount(cell, weights * share, len(totals) * classes).reshape(-1, classes)
            squares = np.bincount(label, weights * share**2, classes)
            variation[number] = squares - (sums**2 / totals[:, None]).sum(axis=0)
        scale = np.where(variation > 1e-6, 1 / np.sqrt(variation.clip(1e-6)), 0)
        holder, label = holder.astype(np.int32), label.astype(np.int32)
        return Arrangements(holder, label, share.astype(np.float32), scale.astype(np.float32))


@compiled
def _correlate(scores: Floats, arrangements: Arrangements, sums: Floats, largest: Floats) -> None:
    """Raise `largest` to each arrangement's greatest correlation, and leave the true one's in `sums`.

    `scores` is documents by candidates, weighted and standardised, so that a correlation is a sum of rows.
    """
    holder, label, share, scale = arrangements
    for arrangement in range(len(holder) - 1, -1, -1):
        sums[:] = 0
        for entry in range(len(label)):
            row = scores[holder[arrangement, entry]]
            total = sums[label[entry]]
            weight = share[entry]
            for candidate in range(len(row)):
                total[candidate] += weight * row[candidate]
        for number in range(len(sums)):
            bar = largest[arrangement, number]
            factor = scale[arrangement, number]
            total = sums[number]
            # Counting vectorises where a running maximum does not, and a new record soon becomes rare.
            above = 0
            for candidate in range(len(total)):
                above += abs(total[candidate]) * factor > bar
            for candidate in range(len(total) if above else 0):
                bar = max(bar, abs(total[candidate]) * factor)
            largest[arrangement, number] = bar
