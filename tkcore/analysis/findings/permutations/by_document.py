"""The test where classes are made of documents: whole documents swap their labels.

The statistic is the correlation of the documents' scores with being of the class. Say that four documents of
one weight score 3, 1, -1 and -3 for a candidate, and that the first two are of the class. Their scores add up
to 4. The scores' spread is √20 and that of the shares 1, 1, 0, 0 is 1, so the correlation is 4 / √20 = 0.89.
An arrangement that gives the class the first and the third has 2 / √20 = 0.45. `_correlate` adds up such rows
for every arrangement, and keeps each one's largest over all the candidates. (`DocumentScores` adds a little
to each spread.)
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import membership
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.permutations.document_scores import DocumentScores, Scored
from tkcore.analysis.findings.permutations.max_t import (
    ERROR_RATE,
    Extremes,
    affordable_shuffles,
    shuffles_within,
)
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Flags, Floats, Ints, compiled

BUDGET = 2.5e10
LIKE_SIZES = 1.3
_AT_ONCE = 512  # Candidates whose scores fit the processor's cache together.
_RUN = 128


class Arrangements(NamedTuple):
    """Ways to deal the documents' classes out.

    In arrangement a, the document `holder[a, e]` has the `share[e]` of the class `label[e]`.
    `scale` is arrangements by classes: one over the spread of the class's shares.
    """

    holder: Ints
    label: Ints
    share: Floats
    scale: Floats


class ScoredPermutations(ABC):
    """Permutations whose statistic is made from the documents' scores."""

    _scores: DocumentScores

    def extremes(self, presence: sparse.csc_array, floors: Floats) -> Extremes:
        return self._extremes(self._scores.of_rates(presence), floors)

    def choice_extremes(self, shares: Shares, floors: Floats) -> Extremes:
        return self._extremes(self._scores.of_choices(shares), floors)

    def are_even(self, presence: sparse.csc_array, shares: Shares) -> Flags:
        return self._scores.are_even(presence, shares)

    @abstractmethod
    def _extremes(self, scored: Scored, floors: Floats) -> Extremes:
        """The statistics of these scores under every arrangement."""


class ByDocument(ScoredPermutations):
    """Permutations of whole documents' classes."""

    def __init__(
        self, y: Ints, classes: int, documents: Ints, controls: Controls, candidates: sparse.csc_array
    ) -> None:
        self._scores = scores = DocumentScores(documents, controls, candidates, _differ_in_size(y, documents))
        self._sizes, self._weights, self._strata = scores.sizes, scores.weights, scores.strata
        self.classes = classes
        self._shares = (
            membership(documents) @ sparse.eye_array(classes, format="csr")[y]
        ).toarray() / scores.sizes[:, None]
        shuffles = affordable_shuffles(len(self._sizes) * candidates.shape[1], BUDGET)
        self.arrangements = self._arrange(y, classes, documents, shuffles)

    def _extremes(self, scored: Scored, floors: Floats) -> Extremes:
        standard = self._weights[:, None] * scored.between / scored.spread
        observed = np.zeros((self.arrangements.scale.shape[1], standard.shape[1]), np.float32)
        largest = np.zeros(self.arrangements.scale.shape, np.float32)
        tails = [np.zeros((0, 4))]
        for start in range(0, standard.shape[1], _AT_ONCE):
            block = np.ascontiguousarray(standard[:, start : start + _AT_ONCE], np.float32)
            sums = np.empty((len(observed), block.shape[1]), np.float32)
            tail = _correlate(block, self.arrangements, floors.astype(np.float32), sums, largest)
            tails.append(tail + np.array([0, 0, start, 0]))
            observed[:, start : start + _AT_ONCE] = sums * self.arrangements.scale[0, :, None]
        return Extremes(observed * self._scores.discounts(scored, self._shares), largest, np.vstack(tails))

    def can_tell(self, number: int) -> bool:
        """An arrangement that gives a class its own documents, or all the others, ties with the true one."""
        holder, label, share, scale = self.arrangements
        own = np.zeros(len(self._sizes))
        own[holder[0, label == number]] = share[label == number]
        overlaps = own[holder[:, label == number]] @ share[label == number]
        is_half = np.isclose(2 * own.sum(), len(own))
        ties = np.isclose(overlaps, overlaps[0]) | (is_half & (overlaps == 0))
        return bool(scale[0, number] > 0 and ties.mean() <= ERROR_RATE)

    def witnesses_agree(self, presence: sparse.csc_array, number: int, signs: Floats) -> np.ndarray:
        return np.ones(len(signs), bool)

    def _arrange(self, y: Ints, classes: int, documents: Ints, shuffles: int) -> Arrangements:
        pairs, counts = np.unique(documents * classes + y, return_counts=True)
        document, label = np.divmod(pairs, classes)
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
    scores: Floats, arrangements: Arrangements, floors: Floats, sums: Floats, largest: Floats
) -> Floats:
    """Raise `largest` to each arrangement's greatest correlation, and leave the true one's in `sums`.

    Returns the tail. `scores` is documents by candidates, weighted and standardised, so that a correlation
    is a sum of rows.
    """
    holder, label, share, scale = arrangements
    tail = [(0.0, 0.0, 0.0, 0.0)]  # Numba makes no array of an empty list.
    for arrangement in range(len(holder) - 1, -1, -1):
        sums[:] = 0
        for entry in range(len(label)):
            row = scores[holder[arrangement, entry]]
            total = sums[label[entry]]
            weight = share[entry]
            for candidate in range(len(row)):
                total[candidate] += weight * row[candidate]
        for number in range(len(sums)):
            floor = floors[number]
            factor = scale[arrangement, number]
            for start in range(0, sums.shape[1], _RUN):
                total = sums[number, start : start + _RUN]
                # Counting vectorises where a running maximum does not, and few runs hold anything to note.
                bar = min(largest[arrangement, number], floor)
                above = 0
                for candidate in range(len(total)):
                    above += abs(total[candidate]) * factor > bar
                for candidate in range(len(total) if above else 0):
                    size = abs(total[candidate]) * factor
                    largest[arrangement, number] = max(largest[arrangement, number], size)
                    if size > floor:
                        tail.append((float(arrangement), float(number), float(start + candidate), size + 0.0))
    return np.array(tail)[1:]
