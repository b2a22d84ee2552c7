"""The test of a number where there are documents: whole documents swap their numbers.

The statistic is the correlation of the documents' scores with their mean numbers. Where the number also
varies within documents, as an author's years do, what changes within each is added to that. A shuffle then
also reverses the direction of each document, as a whole, by the toss of a coin.
"""

import numpy as np

from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.counting.counts import Counts
from tkcore.analysis.findings.permutations.by_document import BUDGET, ScoredPermutations
from tkcore.analysis.findings.permutations.document_scores import DocumentScores, Scored
from tkcore.analysis.findings.permutations.max_t import (
    ERROR_RATE,
    Extremes,
    affordable_shuffles,
    less_group_means,
    shuffles_within,
)
from tkcore.common.jit import Floats, Ints
from tkcore.reading.tables import crossed

_NO_VARIATION = 1e-9


class NumbersByDocument(ScoredPermutations):
    """Permutations of documents' numbers. `means` and `directions` are arrangements by documents."""

    classes = 2

    def __init__(self, numbers: Floats, documents: Ints, controls: Controls, candidates: Counts) -> None:
        deviations = less_group_means(numbers, crossed(documents, controls.of_examples))
        self._varies = np.bincount(documents, deviations**2) > _NO_VARIATION
        self._scores = scores = DocumentScores(
            documents, controls, candidates, True, deviations if self._varies.any() else None
        )
        random = np.random.default_rng(0)
        shuffles = affordable_shuffles(len(scores.sizes) * len(candidates.sizes), BUDGET)
        own = np.bincount(documents, numbers) / scores.sizes
        shuffled = [own[order] for order in shuffles_within(scores.strata, random, shuffles)]
        self.means = scores.centred(np.array([own, *shuffled]).T).T
        self.directions = np.vstack([np.ones(len(own)), random.choice([-1.0, 1.0], (shuffles, len(own)))])
        self._variation = (self.means**2 @ scores.weights).astype(np.float32)
        self._weighted = [
            (each * scores.weights).astype(np.float32) for each in (self.means, self.directions)
        ]

    def _extremes(self, scored: Scored, floors: Floats) -> Extremes:
        weights = self._scores.weights[:, None]
        sums = self._weighted[0] @ scored.between
        squares = np.outer(self._variation, scored.spread**2).astype(np.float32, copy=False)
        if scored.within is not None:
            sums += self._weighted[1] @ scored.within
            squares += len(weights) * ((weights * scored.within) ** 2).sum(axis=0)
        squares += _NO_VARIATION
        sums /= np.sqrt(squares, out=squares)
        found = Extremes.of_number(sums, floors)
        return found._replace(observed=found.observed * self._scores.discounts(scored, self.means[:1].T))

    def can_tell(self, number: int) -> bool:
        """An arrangement that is the true one, or its mirror image, ties with it."""
        directions = self.directions[:, self._varies]
        ties = np.zeros(len(self.means), bool)
        for sign in (1, -1):
            same_means = np.isclose(sign * self.means, self.means[0]).all(axis=1)
            ties |= same_means & (sign * directions == 1).all(axis=1)
        return bool(ties.mean() <= ERROR_RATE)
