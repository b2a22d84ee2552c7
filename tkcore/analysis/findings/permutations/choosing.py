"""Which shuffle suits an outcome and the way that it lies in the documents."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.candidates import membership
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.permutations.by_document import ByDocument
from tkcore.analysis.findings.permutations.by_example import DOCUMENTS_TO_AGREE, ByExample
from tkcore.analysis.findings.permutations.numbers_by_document import NumbersByDocument
from tkcore.analysis.findings.permutations.numbers_by_example import NumbersByExample
from tkcore.analysis.findings.permutations.shuffling import Permutations, less_group_means
from tkcore.analysis.findings.population import Population
from tkcore.common.jit import Floats, Ints


class Labels(NamedTuple):
    """Which of so many `classes` each example is in, and for a number its `standard_ranks`."""

    y: Ints
    classes: int
    ranks: Floats | None = None

    def towards(self, number: int) -> Floats:
        """What a finding of this class goes with."""
        if self.ranks is None:
            return (self.y == number).astype(float)
        return -self.ranks if number else self.ranks


def standard_ranks(numbers: Floats) -> Floats:
    """Ranks, so that one far-off number cannot make a trend, with a mean of 0 and a variance of about 1."""
    ranks = pd.Series(numbers).rank().to_numpy()
    return (ranks - ranks.mean()) / (ranks.std() or 1)


def choose_shuffling(
    labels: Labels, population: Population, controls: Controls, family: sparse.csc_array
) -> Permutations:
    y, classes, ranks = labels
    if ranks is None:
        if population.has_documents and not share_documents(y, population.unit):
            return ByDocument(y, classes, population.unit, controls, family)
        return ByExample(y, classes, population, controls, family)
    # A few files of rated sentences, say, are too few to shuffle, and hardly differ.
    is_within = less_group_means(ranks, population.unit).var() > ranks.var() / 2
    if population.has_documents and not (is_within and population.units < DOCUMENTS_TO_AGREE):
        return NumbersByDocument(ranks, population.unit, controls, family)
    return NumbersByExample(ranks, population, controls, family)


def share_documents(y: Ints, documents: Ints) -> bool:
    """Whether two examples of one document differ in class at least half as often as any two do."""
    counts = sparse.csr_array(membership(documents) @ membership(y).T, dtype=np.float64)
    sizes = counts.sum(axis=1)
    several = sizes > 1
    if not several.any():
        return True
    alike = ((counts * counts).sum(axis=1) - sizes)[several] / (sizes * (sizes - 1))[several]
    return bool(
        np.average(1 - alike, weights=sizes[several]) >= (1 - ((np.bincount(y) / len(y)) ** 2).sum()) / 2
    )
