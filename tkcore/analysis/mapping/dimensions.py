"""The main dimensions along which documents' rates vary, and the shuffles that they must beat.

These are principal components of the plain rates. Square roots or logarithms would be lower in a short text
than in a long one of the same kind, and size would become a dimension.
"""

from typing import NamedTuple

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import svds

from tkcore.analysis.findings.candidates import membership
from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner

SHUFFLES = 99
MOST_DIMENSIONS = 6
# In standard deviations, so that one text's habit makes no dimension.
_FARTHEST = 3
_FEW_DOCUMENTS = 400


class Counts(NamedTuple):
    """Sentences by constructions, with each sentence's words and its document, counted from 0."""

    matches: sparse.csr_array
    words: Floats
    documents: Ints

    def by_document(self) -> tuple[Floats, Floats]:
        """Each document's matches and words."""
        members = membership(self.documents)
        return (members @ self.matches).toarray(), (members @ self.words).astype(np.float32)


class Components(NamedTuple):
    """A column for each dimension: the documents' `scores` in standard deviations, and the constructions'
    `loadings` as correlations. `shares` are of all the variation."""

    scores: Floats
    loadings: Floats
    shares: Floats


class Standardised(NamedTuple):
    """Rates as `deviations` from their means, times the root of the document's weight."""

    deviations: Floats
    weights: Floats
    means: Floats
    spreads: Floats


def standardised(counts: Counts) -> Standardised:
    """A longer text's rates are surer and count for more, but never for more than twice a middling one's."""
    matches, words = counts.by_document()
    weights = words / (words + np.median(words))
    weights /= weights.sum()
    rates = matches / words[:, None]
    means = weights @ rates
    rates -= means
    spreads = np.sqrt(weights @ rates**2).clip(1e-9)
    roots, limit = np.sqrt(weights)[:, None], _FARTHEST / np.sqrt(len(words))
    deviations = (rates / spreads * roots).clip(-limit, limit)
    return Standardised(deviations - roots * (roots.T @ deviations), weights, means, spreads)


def components(counts: Counts, runner: Runner) -> Components:
    """Those that beat the strongest in every shuffle of the sentences among documents of the same sizes."""
    table = standardised(counts)
    vectors, shares = _leading(table.deviations, MOST_DIMENSIONS)
    chance, least = np.random.default_rng(0), 0.0
    for _ in runner.track(range(SHUFFLES)):
        shuffled = standardised(counts._replace(documents=chance.permutation(counts.documents)))
        least = max(least, _leading(shuffled.deviations, 1)[1][0] * (1 + 1e-4))  # Ties are no victory.
        if least >= shares[0]:
            break
    vectors, shares = vectors[:, shares > least], shares[shares > least]
    products = table.deviations.T @ vectors
    scores = vectors / np.sqrt(table.weights)[:, None] * _reliabilities(counts, table, products)
    return Components(scores, products / linalg.norm(table.deviations, axis=0).clip(1e-9)[:, None], shares)


def _leading(deviations: Floats, count: int) -> tuple[Floats, Floats]:
    """The first left singular vectors, and their shares of the sum of squares."""
    total, rows = float(np.vdot(deviations, deviations)) or 1.0, len(deviations)
    count = min(count, rows - 1, deviations.shape[1])
    if rows <= _FEW_DOCUMENTS or count == deviations.shape[1]:
        squares, vectors = linalg.eigh(deviations @ deviations.T, subset_by_index=(rows - count, rows - 1))
    else:
        vectors, values, _ = svds(deviations, count, random_state=0)
        squares = values**2
    order = np.argsort(-squares)
    return vectors[:, order], squares[order] / total


def _reliabilities(counts: Counts, table: Standardised, products: Floats) -> Floats:
    """How much of each score is not the luck of its sentences. Short texts would else lie at the ends."""
    members = membership(counts.documents)
    of_sentences = counts.matches @ (products / table.spreads[:, None])
    words = (members @ counts.words)[:, None]
    of_documents = members @ of_sentences / words
    scatter = of_sentences - counts.words[:, None] * of_documents[counts.documents]
    luck = (scatter**2).sum(axis=0) / counts.words.sum() / words
    whole = table.weights @ (of_documents - table.weights @ of_documents) ** 2
    real = np.maximum(whole - table.weights @ luck, 0.1 * whole)
    return real / (real + luck)
