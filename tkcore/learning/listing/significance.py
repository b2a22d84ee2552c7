"""One-sided tests of whether fragments lean a given way, which stay valid with few documents.

A fragment must pass two tests, so its p-value is the larger of theirs. Fisher's exact test on trees is
blind to a word that one text keeps repeating. A permutation test on documents is not, but alone it would
favour the class with the longer documents, in which anything rare is likelier to turn up.
"""

from collections.abc import Iterator
from itertools import combinations, product
from math import comb
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse, special

from tkcore.common.jit import offsets, owners
from tkcore.patterns.tally import Contrast, Side

_BLOCK = 1 << 22  # Numbers held at once.


class Test(NamedTuple):
    """`p` for each fragment, and `best`, the lowest p that its matches could have given."""

    p: np.ndarray
    best: np.ndarray


def lean_test(contrast: Contrast, signs: np.ndarray, shuffles: int) -> Test:
    """Test for a higher rate inside where the sign is 1, and for a lower one where it is -1."""
    by_trees = fisher_test(contrast, signs)
    if not contrast.has_documents:
        return by_trees
    inside, outside = contrast.inside, contrast.outside
    mixed = (inside.sizes > 0) & (outside.sizes > 0)
    test = paired_test if 2 * inside.sizes[mixed].sum() > inside.size else rank_sum_test
    by_documents = test(contrast, signs, shuffles)
    return Test(np.maximum(by_trees.p, by_documents.p), np.maximum(by_trees.best, by_documents.best))


def fisher_test(contrast: Contrast, signs: np.ndarray) -> Test:
    inside, outside = contrast.inside, contrast.outside
    total, matched = inside.size + outside.size, inside.trees() + outside.trees()
    favoured = np.where(signs > 0, inside.size, outside.size)
    seen = np.where(signs > 0, inside.trees(), outside.trees())
    return Test(
        *(_at_least(count, total, matched, favoured) for count in (seen, np.minimum(matched, favoured)))
    )


def _at_least(count: np.ndarray, total: int, matched: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """The upper tail of the hypergeometric distribution. SciPy's is slow to import and to sum."""
    # Most rare fragments share their table with many others.
    sizes = (total + 1,) * 3
    keys = np.ravel_multi_index([each.astype(np.int64) for each in (count, matched, drawn)], sizes)
    tables, where = np.unique(keys, return_inverse=True)
    count, matched, drawn = np.unravel_index(tables, sizes)
    log_factorials = special.gammaln(np.arange(total + 1) + 1)

    def log_ways(chosen: np.ndarray, among: np.ndarray | int) -> np.ndarray:
        return log_factorials[among] - log_factorials[chosen] - log_factorials[among - chosen]

    is_certain = count <= np.maximum(matched + drawn - total, 0)
    starts = offsets(np.where(is_certain, 0, np.minimum(matched, drawn) - count + 1))
    table = owners(starts)
    hits = count[table] + np.arange(len(table)) - starts[table]
    ways = log_ways(hits, matched[table]) + log_ways(drawn[table] - hits, total - matched[table])
    tails = np.bincount(table, np.exp(ways - log_ways(drawn, total)[table]), len(tables))
    return np.where(is_certain, 1.0, np.minimum(tails, 1))[where]


def rank_sum_test(contrast: Contrast, signs: np.ndarray, shuffles: int) -> Test:
    """Wilcoxon's rank-sum test of the documents' rates, by dealing the class out among the documents."""
    inside, outside = contrast.inside, contrast.outside
    own, rest = np.flatnonzero(inside.sizes), np.flatnonzero((outside.sizes > 0) & (inside.sizes == 0))
    if not len(own) or not len(rest):
        return Test(np.ones(len(signs)), np.ones(len(signs)))
    rates = sparse.vstack([_rates(inside, own), _rates(outside, rest)], format="csc")
    count, matched = rates.shape[0], np.diff(rates.indptr)
    # Twice the mid-rank, less that of the unmatched documents: whole numbers, and still sparse.
    rates.data = 2 * _ranks_in_columns(rates) - 1 + np.repeat(count - matched, matched)
    scores = rates @ sparse.diags_array(signs.astype(float))
    p, floor = _share_as_extreme(scores, np.arange(count) < len(own), _deals(count, len(own), shuffles))
    favoured = np.where(signs > 0, len(own), len(rest))
    best = _at_least(favoured.clip(max=matched), count, favoured.clip(max=matched), favoured)
    return Test(p, np.maximum(np.where(matched < favoured, best, 0), floor))


def paired_test(contrast: Contrast, signs: np.ndarray, shuffles: int) -> Test:
    """For classes that share documents: flip the sign of each document's surplus of matches."""
    inside, outside = contrast.inside, contrast.outside
    both = np.flatnonzero((inside.sizes > 0) & (outside.sizes > 0))
    first, second = inside.sizes[both], outside.sizes[both]
    surplus = sparse.diags_array(first * second / (first + second)) @ (
        _rates(inside, both) - _rates(outside, both)
    )
    scores = sparse.csc_array(surplus @ sparse.diags_array(signs.astype(float)))
    p, floor = _share_as_extreme(scores, np.ones(len(both), bool), _flips(len(both), shuffles))
    return Test(p, np.maximum(special.exp2(-np.diff(scores.indptr).astype(float)), floor))


def _rates(side: Side, documents: np.ndarray) -> sparse.csc_array:
    rates = sparse.csc_array(side.matched[documents])
    rates.data = rates.data / side.sizes[documents][rates.indices]
    return rates


def _ranks_in_columns(matrix: sparse.csc_array) -> np.ndarray:
    """The mid-rank of each stored value among those of its column."""
    columns = np.repeat(np.arange(matrix.shape[1]), np.diff(matrix.indptr))
    levels = np.unique(matrix.data, return_inverse=True)[1]
    return pd.Series(columns * matrix.nnz + levels).rank().to_numpy() - matrix.indptr[columns]


def _deals(count: int, chosen: int, shuffles: int) -> Iterator[np.ndarray]:
    """Blocks of rows that each choose documents: every way if few, else the true one and a sample."""
    if comb(count, chosen) <= shuffles + 1:
        ways = np.array(list(combinations(range(count), chosen)))
        rows = np.zeros((len(ways), count), bool)
        np.put_along_axis(rows, ways, True, axis=1)
        yield rows
        return
    true, random = np.arange(count) < chosen, np.random.default_rng(0)
    yield true[None]
    for size in _block_sizes(shuffles, count):
        yield random.permuted(np.tile(true, (size, 1)), axis=1)


def _flips(count: int, shuffles: int) -> Iterator[np.ndarray]:
    """As `_deals`, for any number of documents chosen. Leaving one out stands for flipping its sign."""
    if 2**count <= shuffles + 1:
        yield np.array(list(product((True, False), repeat=count)))
        return
    random = np.random.default_rng(0)
    yield np.ones((1, count), bool)
    for size in _block_sizes(shuffles, count):
        yield random.integers(2, size=(size, count), dtype=bool)


def _block_sizes(total: int, width: int) -> list[int]:
    step = max(1, _BLOCK // width)
    return [min(step, total - start) for start in range(0, total, step)]


def _share_as_extreme(
    scores: sparse.csc_array, true: np.ndarray, blocks: Iterator[np.ndarray]
) -> tuple[np.ndarray, float]:
    """The share of choices whose documents score at least as much as the true ones, and its least value."""
    # Rare fragments often have the very same scores, which two random sums tell.
    sums = scores.T @ np.random.default_rng(0).random((scores.shape[0], 2))
    _, distinct, where = np.unique(sums[:, 0] + 1j * sums[:, 1], return_index=True, return_inverse=True)
    by_fragment = sparse.csr_array(scores[:, distinct].T)
    # Sums that differ only by rounding are ties.
    observed = by_fragment @ true.astype(float) - 1e-9 * abs(by_fragment).sum(axis=1)
    extreme, tried = np.zeros(len(observed)), 0
    for block in blocks:
        choices = np.ascontiguousarray(block.T, dtype=float)
        tried += len(block)
        step = max(1, _BLOCK // len(block))
        for start in range(0, len(observed), step):
            some = slice(start, start + step)
            extreme[some] += np.count_nonzero(by_fragment[some] @ choices >= observed[some, None], axis=1)
    return extreme[where] / tried, 1 / tried
