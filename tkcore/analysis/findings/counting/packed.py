"""Counts of examples by columns, in two bytes a match. They are written by shard and read by column.

Two shards of 100 examples, where column 0 counts example 3 twice and example 105 once, and column 1 counts
example 7 once:

    entries  3 3 7 5      each example's place in its shard, as often as it is counted
    starts   0 2 3        where each column's entries begin in the first shard
             3 4 4        and in the second
    firsts   0 100        each shard's first example
"""

import mmap
import tempfile
import weakref
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.shares import Shares
from tkcore.common.errors import InputError
from tkcore.common.jit import EMPTY, Ints, compiled, copied_runs, offsets, unchangeable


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
    def of(cls, matrices: Sequence[sparse.csc_array], first: int = 0) -> "Packed":
        """One shard, with the columns of each matrix in turn."""
        assert matrices[0].shape[0] <= 1 << 16
        sizes, entries = zip(*map(_spelt_out, matrices), strict=True)
        return cls(np.concatenate(entries), offsets(np.concatenate(sizes))[None], np.array([first]))

    @classmethod
    def beside(cls, parts: Sequence["Packed"], first: int = 0) -> "Packed":
        """The columns of each in turn. All are of one shard."""
        sizes = np.concatenate([np.diff(each.starts[0]) for each in parts])
        return cls(np.concatenate([each.entries for each in parts]), offsets(sizes)[None], np.array([first]))

    def take(self, columns: Ints) -> "Packed":
        """A copy of some columns."""
        sizes = self.starts[:, columns + 1] - self.starts[:, columns]
        edges = offsets(sizes.ravel())
        starts = edges[np.arange(len(sizes))[:, None] * len(columns) + np.arange(len(columns) + 1)]
        return Packed(copied_runs(self.entries, self.starts[:, columns].ravel(), edges), starts, self.firsts)

    def matrix(self, row_of: Ints, height: int) -> sparse.csc_array:
        """Each example goes to its row, or nowhere if that is EMPTY."""
        starts = np.zeros(self.starts.shape[1], np.int32)
        most = int((self.starts[:, -1] - self.starts[:, 0]).sum())
        rows, counts = np.empty(most, np.int32), np.empty(most, np.float32)
        _unpack(Packed._make(map(unchangeable, self)), unchangeable(row_of), starts, rows, counts)
        return sparse.csc_array((counts[: starts[-1]], rows[: starts[-1]], starts), (height, len(starts) - 1))


class Block(NamedTuple):
    """The hits of some choices, and after them the trials of each `scope`."""

    packed: Packed
    scope: Ints

    @classmethod
    def taken(cls, store: "Packed | Spool", scope: Ints, choices: Ints, first: int = 0) -> "Block":
        """Some of the choices whose columns are in the store from the `first` on."""
        scopes, own = np.unique(scope[choices], return_inverse=True)
        return cls(store.take(first + np.r_[choices, len(scope) + scopes].astype(np.int64)), own)

    def hits(self, rows: Rows) -> sparse.csc_array:
        return self.packed._replace(starts=self.packed.starts[:, : len(self.scope) + 1]).matrix(*rows)

    def shares(self, rows: Rows) -> Shares:
        trials = self.packed._replace(starts=self.packed.starts[:, len(self.scope) :]).matrix(*rows)
        return Shares(self.hits(rows), trials, self.scope)


class Spool:
    """The shards of a large corpus in temporary files, which have no name and go when this does.

    They are mapped only while they are read, so that they do not add up in the process's memory.
    """

    def __init__(self) -> None:
        self._files = [tempfile.TemporaryFile(buffering=1 << 16) for _ in range(2)]  # noqa: SIM115
        self._firsts: list[int] = []
        self._written = 0
        for file in self._files:
            weakref.finalize(self, file.close)

    def add(self, shard: Packed) -> None:
        # One more entry, since an empty file cannot be mapped.
        entries = np.append(shard.entries, np.uint16(0))
        try:
            for file, numbers in zip(self._files, (entries, shard.starts + self._written), strict=True):
                file.write(numbers.data)
                file.flush()
        except OSError as error:
            raise InputError(
                f"the counts could not be written to the folder for temporary files ({error.strerror}). "
                "Free some space there, or name another folder in TMPDIR"
            ) from error
        self._firsts += shard.firsts.tolist()
        self._written += len(entries)

    def take(self, columns: Ints) -> Packed:
        entries, starts = (mmap.mmap(each.fileno(), 0, access=mmap.ACCESS_READ) for each in self._files)
        by_shard = np.frombuffer(starts, np.int64).reshape(len(self._firsts), -1)
        return Packed(np.frombuffer(entries, np.uint16), by_shard, np.array(self._firsts)).take(columns)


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
        previous = EMPTY
        for shard, first in enumerate(packed.firsts):
            for entry in packed.entries[packed.starts[shard, column] : packed.starts[shard, column + 1]]:
                row = row_of[first + entry]
                if row == EMPTY:
                    continue
                if row != previous:
                    rows[filled] = previous = row
                    counts[filled] = 0
                    filled += 1
                counts[filled - 1] += 1
        starts[column + 1] = filled
