"""The main dimensions along which documents' rates vary, and the shuffles that they must beat.

These are principal components of the plain rates. Square roots or logarithms would be lower in a short text
than in a long one of the same kind, and size would become a dimension. The table stays sparse, so it grows
with the matches, and not with the documents times the constructions.
"""

from typing import NamedTuple

import numpy as np
import scipy
from scipy import sparse

from tkcore.analysis.findings.candidates import membership
from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner

SHUFFLES = 99
MOST_DIMENSIONS = 6
# In standard deviations, so that one text's habit makes no dimension.
_FARTHEST = 3
_FEW_DOCUMENTS = 400
_PRECISION = 1e-2


class Counts(NamedTuple):
    """Sentences by constructions, with each sentence's words and its document, counted from 0."""

    matches: sparse.csr_array
    words: Floats
    documents: Ints

    def by_document(self) -> tuple[sparse.csr_array, Floats]:
        """Each document's matches and words."""
        members = membership(self.documents)
        return sparse.csr_array(members @ self.matches, dtype=float), (members @ self.words).astype(float)


class Components(NamedTuple):
    """A column for each dimension: the documents' `scores` in standard deviations, and the constructions'
    `loadings` as correlations. `shares` are of all the variation."""

    scores: Floats
    loadings: Floats
    shares: Floats


class Standardised(NamedTuple):
    """Rates in standard deviations, times the root of the document's weight.

    They are `uncentred`, so that zeros stay zeros. The deviations are what `centred` makes of them.
    """

    uncentred: sparse.csr_array
    weights: Floats
    means: Floats
    spreads: Floats

    def centred(self, columns: Floats) -> Floats:
        roots = np.sqrt(self.weights)
        return columns - np.multiply.outer(roots, roots @ columns)

    def squares(self) -> Floats:
        """The sum of each construction's squared deviations."""
        table = self.uncentred
        whole = np.bincount(table.indices, table.data**2, table.shape[1])
        return (whole - (np.sqrt(self.weights) @ table) ** 2).clip(0)


def standardised(counts: Counts) -> Standardised:
    """A longer text's rates are surer and count for more, but never for more than twice a middling one's."""
    table, words = counts.by_document()
    weights = words / (words + np.median(words))
    weights /= weights.sum()
    columns, sizes = table.indices, np.diff(table.indptr)
    roots, limit = np.sqrt(weights), _FARTHEST / np.sqrt(len(words))
    table.data *= np.repeat(roots / words, sizes)
    means = roots @ table
    spreads = np.sqrt((np.bincount(columns, table.data**2, len(means)) - means**2).clip(1e-12))
    usual = means / spreads
    table.data = np.minimum(table.data / spreads[columns], np.repeat(roots, sizes) * usual[columns] + limit)
    # Only what nearly every text has can lie too far below its mean.
    common = np.flatnonzero(usual * roots.max() > limit)
    least = sparse.csr_array((np.outer(roots, usual[common]) - limit).clip(0))
    least = sparse.csr_array((least.data, common[least.indices], least.indptr), table.shape)
    return Standardised(table.maximum(least), weights, means, spreads)


def components(counts: Counts, runner: Runner) -> Components:
    """Those that beat the strongest in every shuffle of the sentences among documents of the same sizes."""
    table = standardised(counts)
    vectors, shares = _leading(table, MOST_DIMENSIONS)
    chance, least = np.random.default_rng(0), 0.0
    for _ in runner.track(range(SHUFFLES)):
        shuffled = standardised(counts._replace(documents=chance.permutation(counts.documents)))
        least = max(least, _leading(shuffled, 1)[1][0] * (1 + 1e-4))  # Ties are no victory.
        if least >= shares[0]:
            break
    vectors, shares = vectors[:, shares > least], shares[shares > least]
    products = table.uncentred.T @ table.centred(vectors)
    scores = vectors / np.sqrt(table.weights)[:, None] * _reliabilities(counts, table, products)
    return Components(scores, products / np.sqrt(table.squares()).clip(1e-9)[:, None], shares)


def _leading(table: Standardised, count: int) -> tuple[Floats, Floats]:
    """The deviations' first left singular vectors, and their shares of the sum of squares."""
    total, (rows, columns) = float(table.squares().sum()) or 1.0, table.uncentred.shape
    count = min(count, rows - 1, columns)
    if rows <= _FEW_DOCUMENTS:
        deviations = table.centred(table.uncentred.toarray()).astype(np.float32)
        squares, vectors = scipy.linalg.eigh(
            deviations @ deviations.T, subset_by_index=(rows - count, rows - 1)
        )
    elif count == columns:
        vectors, values, _ = scipy.linalg.svd(table.centred(table.uncentred.toarray()), full_matrices=False)
        squares = values**2
    else:
        operator = sparse.linalg.LinearOperator(
            (rows, columns),
            lambda vector: table.centred(table.uncentred @ vector),
            lambda vector: table.uncentred.T @ table.centred(vector),
        )
        vectors, values, _ = sparse.linalg.svds(operator, count, tol=_PRECISION, random_state=0)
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
