"""Sums over sparse matrices of examples by patterns.

Say that the examples 0 and 1 are of document 0, and example 2 of document 1. A column with the counts 1, 0
and 2 then has the `sums` 1 and 2, and its `spread` is two documents.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.common.jit import Floats, Ints, compiled


class Columns(NamedTuple):
    """A matrix's arrays, for compiled code."""

    starts: Ints
    rows: Ints
    counts: Floats

    @classmethod
    def of(cls, matrix: sparse.csc_array) -> "Columns":
        kinds = (matrix.indptr, np.int32), (matrix.indices, np.int32), (matrix.data, np.float32)
        return cls._make(np.ascontiguousarray(*each) for each in kinds)


class Groups(NamedTuple):
    """Each example's `number` among so many groups, and the weight that its counts have there."""

    number: Ints
    weight: Floats
    size: int

    @classmethod
    def of(cls, numbers: Ints, weights: Floats | None = None, size: int = 0) -> "Groups":
        weights = np.ones(len(numbers)) if weights is None else weights
        return cls(
            numbers.astype(np.uint32), weights.astype(np.float64), max(size, int(numbers.max(initial=-1)) + 1)
        )

    def sums(self, counts: sparse.csc_array, kind: type = np.float32) -> Floats:
        """Groups by columns."""
        sums = np.empty((self.size, counts.shape[1]), kind)
        _add_up(Columns.of(counts), self, sums)
        return sums

    def roots(self, counts: sparse.csc_array, pieces: "Groups") -> Floats:
        """Groups by columns: the sum, over the `pieces` of a group, of √(count + ¼) − ½."""
        sums = np.empty((self.size, counts.shape[1]), np.float32)
        _add_roots(Columns.of(counts), self, pieces, sums)
        return sums

    def spread(self, counts: sparse.csc_array) -> Ints:
        """How many groups each column has."""
        spread = np.zeros(counts.shape[1], np.int64)
        _count_groups(Columns.of(counts), self, spread)
        return spread


@compiled
def _add_up(matrix: Columns, groups: Groups, sums: Floats) -> None:
    own = np.zeros(groups.size)
    for column in range(sums.shape[1]):
        for at in range(np.uint32(matrix.starts[column]), np.uint32(matrix.starts[column + 1])):
            row = np.uint32(matrix.rows[at])
            own[groups.number[row]] += matrix.counts[at] * groups.weight[row]
        for group in range(len(own)):
            sums[group, column], own[group] = own[group], 0


@compiled
def _add_roots(matrix: Columns, groups: Groups, pieces: Groups, sums: Floats) -> None:
    own, in_pieces = np.zeros(groups.size), np.zeros(pieces.size, np.float32)
    for column in range(sums.shape[1]):
        first, last = np.uint32(matrix.starts[column]), np.uint32(matrix.starts[column + 1])
        for at in range(first, last):
            in_pieces[pieces.number[np.uint32(matrix.rows[at])]] += matrix.counts[at]
        for at in range(first, last):
            row = np.uint32(matrix.rows[at])
            own[groups.number[row]] += np.sqrt(in_pieces[pieces.number[row]] + np.float32(0.25)) - 0.5
            in_pieces[pieces.number[row]] = 0
        for group in range(len(own)):
            sums[group, column], own[group] = own[group], 0


@compiled
def _count_groups(matrix: Columns, groups: Groups, spread: Ints) -> None:
    latest = np.full(groups.size, -1)
    for column in range(len(spread)):
        count = 0
        for row in matrix.rows[matrix.starts[column] : matrix.starts[column + 1]]:
            group = groups.number[np.uint32(row)]
            count += latest[group] != column
            latest[group] = column
        spread[column] = count


def indicator(groups: Ints, weights: Floats | None = None) -> sparse.csr_array:
    """Examples by groups, with a one or a weight for each example.

    `counts.T @ indicator(groups)` adds up by group, in one pass and with no copy of the counts.
    """
    values = np.ones(len(groups), np.float32) if weights is None else weights.astype(np.float32)
    starts = np.arange(len(groups) + 1, dtype=np.int32)
    shape = len(groups), int(groups.max(initial=-1)) + 1
    return sparse.csr_array((values, groups.astype(np.int32), starts), shape)


def rows_at(counts: sparse.csr_array | sparse.csc_array, positions: Ints) -> sparse.csc_array:
    is_all = np.array_equal(positions, np.arange(counts.shape[0]))
    return sparse.csc_array(counts if is_all else counts[positions])


def random_numbers(examples: int) -> Ints:
    return np.random.default_rng(0).integers(1 << 63, size=examples)


def signatures_of(presence: sparse.csc_array, numbers: Ints) -> Ints:
    """The sum of the `numbers` of each column's examples, modulo 2⁶⁴, which tells it from any other."""
    totals = np.zeros(presence.shape[1], np.int64)
    _sign(Columns.of(presence), numbers.view(np.uint64), totals.view(np.uint64))
    return totals


@compiled
def _sign(matrix: Columns, numbers: Ints, totals: Ints) -> None:
    for column in range(len(totals)):
        total = np.uint64(0)
        for row in matrix.rows[matrix.starts[column] : matrix.starts[column + 1]]:
            total += numbers[np.uint32(row)]
        totals[column] = total
