"""The test where classes are made of documents: whole documents swap their labels.

The statistic is the correlation of the documents' scores with being of the class. Say that four documents of
one weight score 3, 1, -1 and -3 for a candidate, and that the first two are of the class. Their scores add up
to 4. The scores' spread is √20 and that of the shares 1, 1, 0, 0 is 1, so the correlation is 4 / √20 = 0.89.
An arrangement that gives the class the first and the third has 2 / √20 = 0.45. `_correlate` adds up such rows
for every arrangement, and keeps each one's largest over all the candidates. (`DocumentScores` adds a little
to each spread.)
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import membership
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.counting.counts import Counts
from tkcore.analysis.findings.permutations.document_scores import DocumentScores, Scored
from tkcore.analysis.findings.permutations.max_t import (
    ERROR_RATE,
    Extremes,
    Tested,
    affordable_shuffles,
    shuffles_within,
)
from tkcore.analysis.findings.permutations.strips import STRIP, sum_rows
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Floats, Ints, compiled

BUDGET = 2.5e10
LIKE_SIZES = 1.3


class Arrangements(NamedTuple):
    """Ways to deal the documents' classes out.

    In arrangement a, the document `holder[a, e]` has the `share[e]` of the class `label[e]`.
    The entries are in the order of their classes.
    `scale` is arrangements by classes: one over the spread of the class's shares.
    """

    holder: Ints
    label: Ints
    share: Floats
    scale: Floats


class ScoredPermutations(ABC):
    """Permutations whose statistic is made from the documents' scores."""

    _scores: DocumentScores

    @property
    def width(self) -> int:
        return self._scores.width

    def test(self, block: sparse.csc_array | Shares, floors: Floats) -> Iterator[Tested]:
        scores = self._scores
        scored = scores.of_choices(block) if isinstance(block, Shares) else scores.of_rates(block)
        is_even = scores.are_even(scored)
        for even in sorted(set(is_even.tolist())) or [True]:
            columns = np.flatnonzero(is_even == even)
            yield Tested(columns, even, self._extremes(scored.take(columns), floors))

    @abstractmethod
    def _extremes(self, scored: Scored, floors: Floats) -> Extremes:
        """The statistics of these scores under every arrangement."""


class ByDocument(ScoredPermutations):
    """Permutations of whole documents' classes."""

    def __init__(
        self, y: Ints, classes: int, documents: Ints, controls: Controls, candidates: Counts
    ) -> None:
        self._scores = scores = DocumentScores(documents, controls, candidates, _differ_in_size(y, documents))
        self._sizes, self._weights, self._strata = scores.sizes, scores.weights, scores.strata
        self.classes = classes
        self._shares = (
            membership(documents) @ sparse.eye_array(classes, format="csr")[y]
        ).toarray() / scores.sizes[:, None]
        shuffles = affordable_shuffles(len(self._sizes) * len(candidates.sizes), BUDGET)
        self.arrangements = self._arrange(y, classes, documents, shuffles)

    def _extremes(self, scored: Scored, floors: Floats) -> Extremes:
        standard = np.multiply(scored.between, self._weights[:, None], dtype=np.float32, order="C")
        standard /= scored.spread
        observed = np.zeros((self.classes, standard.shape[1]), np.float32)
        largest = np.zeros(self.arrangements.scale.shape, np.float32)
        tail = _correlate(standard, self.arrangements, floors.astype(np.float32), observed, largest)
        return Extremes(observed * self._scores.discounts(scored, self._shares), largest, tail)

    def can_tell(self, number: int) -> bool:
        """An arrangement that gives a class its own documents, or all the others, ties with the true one."""
        holder, label, share, scale = self.arrangements
        own = np.zeros(len(self._sizes))
        own[holder[0, label == number]] = share[label == number]
        overlaps = own[holder[:, label == number]] @ share[label == number]
        is_half = np.isclose(2 * own.sum(), len(own))
        ties = np.isclose(overlaps, overlaps[0]) | (is_half & (overlaps == 0))
        return bool(scale[0, number] > 0 and ties.mean() <= ERROR_RATE)

    def _arrange(self, y: Ints, classes: int, documents: Ints, shuffles: int) -> Arrangements:
        pairs, counts = np.unique(y * len(self._sizes) + documents, return_counts=True)
        label, document = np.divmod(pairs, len(self._sizes))
        share = counts / self._sizes[document]
        random = np.random.default_rng(0)
        holder = np.array(
            [document, *(order[document] for order in shuffles_within(self._strata, random, shuffles))]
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


def _differ_in_size(y: Ints, documents: Ints) -> bool:
    """Whether some class's documents are typically longer or shorter than all are."""
    sizes = np.bincount(documents)
    logs, shares = np.log(sizes), 1 / sizes[documents]
    of_classes = np.bincount(y, shares * logs[documents]) / np.bincount(y, shares)
    return bool(np.abs(of_classes - logs.mean()).max() > np.log(LIKE_SIZES))


@compiled
def _correlate(
    scores: Floats, arrangements: Arrangements, floors: Floats, observed: Floats, largest: Floats
) -> Floats:
    """Fill `largest` with each arrangement's greatest correlation, and `observed` with the true one's.

    Returns the tail. `scores` is documents by candidates, weighted and standardised, so that a correlation
    is a sum of rows.
    """
    holder, label, share, scale = arrangements
    starts = np.searchsorted(label, np.arange(len(floors) + 1))
    room = np.empty((len(scores) + 1) * STRIP, np.float32)
    # A row that straddled two lines of the cache would cost half as much again.
    skipped = -np.int64(room.ctypes.data // room.itemsize) % STRIP
    strip = room[skipped : skipped + len(scores) * STRIP].reshape(len(scores), STRIP)
    total = np.empty(STRIP, np.float32)
    tail = [(0.0, 0.0, 0.0, 0.0)]  # Numba makes no array of an empty list.
    for first in range(0, scores.shape[1], STRIP):
        width = min(STRIP, scores.shape[1] - first)
        for document in range(len(scores)):
            for lane in range(STRIP):
                strip[document, lane] = scores[document, first + lane] if lane < width else 0
        for arrangement in range(len(holder)):
            holders = holder[arrangement]
            for number in range(len(floors)):
                peak = sum_rows(total, strip, holders, share, starts[number], starts[number + 1])
                factor = scale[arrangement, number]
                largest[arrangement, number] = max(largest[arrangement, number], peak * factor)
                if peak * factor > floors[number]:
                    for lane in range(width):
                        size = abs(total[lane]) * factor
                        if size > floors[number]:
                            tail.append((float(arrangement), float(number), float(first + lane), size + 0.0))
                if arrangement == 0:
                    for lane in range(width):
                        observed[number, first + lane] = total[lane] * factor
    return np.array(tail)[1:]
