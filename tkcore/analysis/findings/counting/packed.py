"""Counts of examples by columns, in two bytes a match.

Two shards of 100 examples, where column 0 counts example 3 twice and example 105 once, and column 1 counts
example 7 once:

    entries  3 3 7 5      each example's place in its shard, as often as it is counted
    starts   0 2 3        where each column's entries begin in the first shard
             3 4 4        and in the second
    firsts   0 100        each shard's first example
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import EMPTY, Ints, compiled, copied_runs, offsets, unchangeable
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.pattern import Pattern
from tkcore.queries.index.base import runs

# So many entries are unpacked at a time, where a few columns will do.
AT_ONCE = 500_000


class Rows(NamedTuple):
    """Each example's row among the `height` tested ones, or EMPTY."""

    row_of: Ints
    height: int

    @classmethod
    def of(cls, positions: Ints, examples: int) -> "Rows":
        row_of = np.full(examples, EMPTY, np.int32)
        row_of[positions] = np.arange(len(positions))
        return cls(row_of, len(positions))


class Packed(NamedTuple):
    """Columns of counts, shard by shard."""

    entries: Ints
    starts: Ints
    firsts: Ints

    @classmethod
    def of(cls, matrices: Sequence[sparse.csc_array]) -> "Packed":
        """One shard, with the columns of each matrix in turn."""
        assert matrices[0].shape[0] <= 1 << 16
        sizes, entries = zip(*map(_spelt_out, matrices), strict=True)
        joined = entries[0] if len(entries) == 1 else np.concatenate(entries)
        return cls(joined, offsets(np.concatenate(sizes))[None], np.zeros(1, np.int64))

    @classmethod
    def of_patterns(cls, matcher: Matcher, patterns: Sequence[Pattern]) -> "Packed":
        """Their presence, which as one matrix would take four times the room."""
        parts, order = [NOTHING], []
        for columns, block in matcher.presence_by_batch(patterns):
            parts.append(cls.of([block]))
            order += columns
            del block
        return cls.beside(parts).take(np.argsort(order))

    @classmethod
    def beside(cls, parts: Sequence["Packed"]) -> "Packed":
        """The columns of each in turn. All are of one shard."""
        sizes = np.concatenate([each.sizes for each in parts])
        return cls(np.concatenate([each.entries for each in parts]), offsets(sizes)[None], parts[0].firsts)

    @property
    def sizes(self) -> Ints:
        """Each column's number of entries."""
        return np.diff(self.starts).sum(axis=0)

    def between(self, first: int, last: int | None = None) -> "Packed":
        """The columns from the first up to the last, with no copy."""
        return self._replace(starts=self.starts[:, first : None if last is None else last + 1])

    def measured(self, rows: Rows, measure: Callable[[sparse.csc_array], np.ndarray]) -> np.ndarray:
        """Some figures for each column, along the last axis. Only a few are unpacked at a time."""
        spans = runs(self.sizes, AT_ONCE) or [(0, 0)]
        return np.concatenate([measure(self.between(*each).matrix(*rows)) for each in spans], axis=-1)

    def take(self, columns: Ints) -> "Packed":
        """A copy of some columns."""
        sources = self.starts.take(columns, axis=1)
        edges = offsets((self.starts.take(columns + 1, axis=1) - sources).ravel())
        starts = edges[np.arange(len(sources))[:, None] * len(columns) + np.arange(len(columns) + 1)]
        return Packed(copied_runs(self.entries, sources.ravel(), edges), starts, self.firsts)

    def matrix(self, row_of: Ints, height: int) -> sparse.csc_array:
        """Each example goes to its row, or nowhere if that is EMPTY."""
        starts = np.zeros(self.starts.shape[1], np.int32)
        most = int((self.starts[:, -1] - self.starts[:, 0]).sum())
        rows, counts = np.empty(most, np.int32), np.empty(most, np.float32)
        _unpack(Packed._make(map(unchangeable, self)), unchangeable(row_of), starts, rows, counts)
        return sparse.csc_array((counts[: starts[-1]], rows[: starts[-1]], starts), (height, len(starts) - 1))


NOTHING = Packed(np.zeros(0, np.uint16), np.zeros((1, 1), np.int64), np.zeros(1, np.int64))


class Block(NamedTuple):
    """The hits of some choices, and after them the trials of each `scope`."""

    packed: Packed
    scope: Ints

    @classmethod
    def taken(cls, take: Callable[[Ints], Packed], scope: Ints, choices: Ints) -> "Block":
        """Some of the choices whose columns `take` gives. Scopes are numbered as they are met."""
        own, scopes = pd.factorize(scope[choices])
        return cls(take(np.r_[choices, len(scope) + scopes].astype(np.int64)), own)

    @property
    def hits(self) -> Packed:
        return self.packed.between(0, len(self.scope))

    @property
    def trials(self) -> Packed:
        return self.packed.between(len(self.scope))

    def take(self, choices: Ints) -> "Block":
        return Block.taken(self.packed.take, self.scope, choices)

    def shares(self, rows: Rows) -> Shares:
        return Shares(self.hits.matrix(*rows), self.trials.matrix(*rows), self.scope)

    def misses(self) -> Packed:
        """Each choice's trials that are no hits."""
        misses = self.trials.take(self.scope)
        starts = np.empty_like(misses.starts)
        filled = _take_out(misses.entries, misses.starts, Packed._make(map(unchangeable, self.hits)), starts)
        return Packed(misses.entries[:filled], starts, misses.firsts)


def _spelt_out(counts: sparse.csc_array) -> tuple[Ints, Ints]:
    """Each column's number of entries, and the entries."""
    examples = counts.indices.astype(np.uint16)
    if counts.data.max(initial=1) == counts.data.min(initial=1) == 1:
        return np.diff(counts.indptr), examples
    return counts.sum(axis=0).astype(np.int64), np.repeat(examples, counts.data.astype(np.intp))


@compiled
def _unpack(packed: Packed, row_of: Ints, starts: Ints, rows: Ints, counts: np.ndarray) -> None:
    filled = 0
    for column in range(len(starts) - 1):
        previous, count = EMPTY, 0
        for shard, first in enumerate(packed.firsts):
            for at in range(
                np.uint64(packed.starts[shard, column]), np.uint64(packed.starts[shard, column + 1])
            ):
                row = row_of[np.uint64(first + packed.entries[at])]
                if row != EMPTY:
                    # Without a branch, which would be hard to foresee.
                    filled += row != previous
                    count, previous = (count if row == previous else 0) + 1, row
                    rows[np.uint64(filled - 1)], counts[np.uint64(filled - 1)] = row, count
        starts[column + 1] = filled


@compiled
def _take_out(entries: Ints, starts: Ints, hits: Packed, new_starts: Ints) -> int:
    """Both are in order, and each hit is among the entries of its column."""
    filled = 0
    for shard in range(len(starts)):
        new_starts[shard, 0] = filled
        for column in range(starts.shape[1] - 1):
            hit, last = hits.starts[shard, column], hits.starts[shard, column + 1]
            for at in range(starts[shard, column], starts[shard, column + 1]):
                is_hit = hit < last and hits.entries[hit] == entries[at]
                entries[filled] = entries[at]
                hit, filled = hit + is_hit, filled + (not is_hit)
            new_starts[shard, column + 1] = filled
    return filled
