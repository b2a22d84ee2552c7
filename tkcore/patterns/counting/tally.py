"""Counting: amounts added up by any keys, and the trees of many patterns by document and class."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.reading.treebank import Treebank

PER = 1000


def totals(by: Mapping[str, Any], documents: Any = None, **amounts: Any) -> pd.DataFrame:
    """A row for each combination of the values in `by`, with its number of `documents` and its `amounts`."""
    keys = [pd.Series(np.asarray(values), name=name) for name, values in by.items()]
    columns = amounts if documents is None else {"documents": documents, **amounts}
    table = pd.DataFrame({name: np.asarray(values) for name, values in columns.items()})
    rules = {name: "sum" if name in amounts else "nunique" for name in columns}
    return table.groupby(keys or np.zeros(len(table))).agg(rules).reset_index(drop=not keys)


class Side(NamedTuple):
    """One side of a contrast. `matched` is documents x fragments, and `sizes` the trees in each document."""

    matched: sparse.csc_array
    sizes: np.ndarray

    @property
    def size(self) -> int:
        return int(self.sizes.sum())

    @property
    def document_count(self) -> int:
        return int(np.count_nonzero(self.sizes))

    def trees(self) -> np.ndarray:
        return self.matched.sum(axis=0)

    def documents(self) -> np.ndarray:
        return np.diff(self.matched.indptr)


class Contrast(NamedTuple):
    """A class and what it is set against, over the same documents. Without documents there is one row."""

    inside: Side
    outside: Side
    has_documents: bool

    def of(self, columns: np.ndarray) -> "Contrast":
        """The same contrast for some of the fragments."""
        inside, outside = (Side(side.matched[:, columns], side.sizes) for side in (self.inside, self.outside))
        return Contrast(inside, outside, self.has_documents)


@dataclass(frozen=True)
class Cells:
    """A treebank's trees, sorted into cells: the trees of one class in one document."""

    members: sparse.csr_array  # Cells x trees.
    labels: np.ndarray
    documents: np.ndarray
    has_documents: bool

    @classmethod
    def of(cls, bank: Treebank) -> "Cells":
        """A tree without a class is in no cell."""
        labels = np.array(bank.classes(), object)
        groups = None if bank.groups is None else np.array(bank.groups, object)
        positions = np.flatnonzero(labels != "")
        documents = pd.factorize(groups[positions])[0] if groups is not None else np.zeros_like(positions)
        classes, names = pd.factorize(labels[positions])
        width = max(len(names), 1)
        keys, cell = np.unique(documents * width + classes, return_inverse=True)
        ones = np.ones(len(positions), np.float32)
        members = sparse.csr_array((ones, (cell, positions)), shape=(len(keys), len(labels)))
        return cls(members, names[keys % width], keys // width, groups is not None)

    def tally(self, presence: sparse.csr_array) -> "Tally":
        """Count a trees x fragments matrix of ones."""
        return Tally(self, sparse.csc_array(self.members @ presence, dtype=np.float64))


class Tally(NamedTuple):
    """How many trees of each cell match each pattern."""

    cells: Cells
    matched: sparse.csc_array  # Cells x fragments.

    def contrast(self, label: str, columns: np.ndarray, other: str | None = None) -> Contrast:
        """A class against another, or against all the rest."""
        matched, labels = self.matched[:, columns], self.cells.labels
        outside = labels != label if other is None else labels == other
        return Contrast(
            self._side(matched, labels == label), self._side(matched, outside), self.cells.has_documents
        )

    def _side(self, matched: sparse.csc_array, chosen: np.ndarray) -> Side:
        documents, cells = self.cells.documents, np.flatnonzero(chosen)
        shape = (documents.max(initial=0) + 1, len(documents))
        into_documents = sparse.csc_array((np.ones(len(cells)), (documents[cells], cells)), shape=shape)
        return Side(into_documents @ matched, into_documents @ np.diff(self.cells.members.indptr))
