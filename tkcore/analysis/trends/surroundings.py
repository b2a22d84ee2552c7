"""What stands above, below and beside the nodes of some trees."""

from functools import cached_property

import numpy as np
import pandas as pd

from tkcore.patterns.matches import Matches
from tkcore.queries.index.base import Index
from tkcore.queries.index.constituents import LABEL, ConstituentIndex
from tkcore.queries.index.dependencies import RELATION, DependencyIndex
from tkcore.trees.forest import Forest

_NOTHING = -1


class Surroundings:
    """The neighbours of a forest's nodes, which are numbered through all its trees, in preorder."""

    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        self._label, self._size = forest.nodes.label, forest.nodes.size
        self._numbers = {label: number for number, label in enumerate(forest.labels)}

    def below(self, label: str, *, leaves: bool | None) -> list[str]:
        """The labels of the children of such nodes, the commonest first: leaves, other nodes, or both."""
        chosen = _of(self._parents, self._label) == self._numbers.get(label, len(self._numbers))
        if leaves is not None:
            chosen &= (self._size == 1) == leaves
        return self._commonest(self._label[chosen])

    def above(self, label: str) -> list[str]:
        """The labels of the parents of such nodes, the commonest first."""
        parents = self._parents[self._label == self._numbers.get(label, len(self._numbers))]
        return self._commonest(self._label[parents[parents != _NOTHING]])

    def of_matches(self, found: Matches) -> pd.Series:
        """The share of a fragment's matches in each setting."""
        nodes = self._forest.nodes.tree_start[found.positions] + found.roots
        return _settings(nodes, self._parents, self._label)

    def _commonest(self, labels: np.ndarray) -> list[str]:
        distinct, counts = np.unique(labels, return_counts=True)
        return [self._forest.labels[label] for label in distinct[np.argsort(-counts, kind="stable")]]

    @cached_property
    def _parents(self) -> np.ndarray:
        """Found for every first child, then for every second child, and so on."""
        parents = np.full(len(self._size), _NOTHING, np.int32)
        above = np.flatnonzero(self._size > 1)
        children = above + 1
        while len(above):
            parents[children] = above
            children = children + self._size[children]
            has_more = children < above + self._size[above]
            above, children = above[has_more], children[has_more]
        return parents


def settings_in(index: Index, nodes: np.ndarray) -> pd.Series:
    """The share of some nodes of the annotated sentences in each setting."""
    if isinstance(index, DependencyIndex):
        return _settings(nodes, index.head, index.column(RELATION).codes)
    assert isinstance(index, ConstituentIndex)
    return _settings(nodes, index.parent, index.column(LABEL).codes)


def _settings(nodes: np.ndarray, parents: np.ndarray, labels: np.ndarray) -> pd.Series:
    """A setting is the labels of a node's parent and grandparent."""
    above = {"parent": _of(parents[nodes], labels), "grandparent": _of(_of(parents[nodes], parents), labels)}
    return pd.DataFrame(above).value_counts(normalize=True)


def _of(nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.where(nodes == _NOTHING, _NOTHING, values[nodes].astype(np.int64))
