"""What the indexes of constituents and of dependencies have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from typing import ClassVar, Literal

import numpy as np

from tkcore.trees.columns import Bools, Column, Ints

Kind = Literal["constituency", "dependency"]

# Work is done this many nodes at a time, so that it stays in the cache and can stop in between.
BLOCK_NODES = 1 << 17


def runs(sizes: Ints, about: int) -> list[tuple[int, int]]:
    """Cut the items into consecutive runs, each larger than `about` by less than its last item."""
    stretch = (np.cumsum(sizes) - sizes) // about
    firsts = np.flatnonzero(np.diff(stretch, prepend=-1))
    return list(pairwise([*firsts.tolist(), len(sizes)]))


class Index(ABC):
    """The nodes of all the sentences, numbered in one run. Threads may share it.

    Sentence s has the nodes from `starts[s]` up to `starts[s + 1]`, and none if it lacks this kind of tree.
    A node's place in its sentence is its number in preorder or, for dependencies, its word's position.
    """

    kind: ClassVar[Kind]
    sentence_of: Ints

    def __init__(self, sizes: Ints) -> None:
        self.starts: Ints = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
        self.has_word_order = True

    def __len__(self) -> int:
        """The number of sentences."""
        return len(self.starts) - 1

    def _sentences_of_nodes(self) -> Ints:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def has_tree(self, sentence: int) -> bool:
        return bool(self.starts[sentence] < self.starts[sentence + 1])

    def blocks(self) -> list[range]:
        """All the nodes, in stretches of whole sentences."""
        cuts = runs(np.diff(self.starts), BLOCK_NODES)
        return [range(self.starts[first], self.starts[last]) for first, last in cuts]

    def lengths(self) -> Ints:
        """The number of words in each sentence. Empty elements do not count."""
        return np.diff(np.searchsorted(np.flatnonzero(self.is_word), self.starts))

    def sentence_start(self, nodes: Ints) -> Ints:
        return self.starts[self.sentence_of[nodes]]

    def sentence_end(self, nodes: Ints) -> Ints:
        return self.starts[self.sentence_of[nodes] + 1]

    def numbers(self, nodes: Sequence[Ints]) -> Ints:
        """A column for each list of nodes, with their places counted from 1. `UNMATCHED` is 0."""
        stacked = np.column_stack(nodes)
        return np.where(
            stacked < 0, 0, stacked - self.sentence_start(stacked) + (self.kind == "constituency")
        )

    @property
    @abstractmethod
    def is_word(self) -> Bools: ...

    @abstractmethod
    def column(self, name: str) -> Column: ...

    @abstractmethod
    def label(self, node: int) -> str:
        """A constituent's label, or a word's tag. Like the next three, it is empty for `UNMATCHED`."""

    @abstractmethod
    def place(self, node: int) -> int | None:
        """The node's place in its sentence, from 0. Grew's anchor has none."""

    @abstractmethod
    def positions(self, node: int, *, subtree: bool = True) -> list[int]:
        """Where the node's words stand in the sentence, from 0.

        In dependencies, `subtree=False` leaves out the words that depend on the node.
        """

    def words(self, node: int, *, subtree: bool = True) -> list[str]:
        """The words at `positions`, as the file writes them, without empty elements."""
        positions = self.positions(node, subtree=subtree)
        words = self.sentence_words(int(self.sentence_of[node])) if positions else []
        return [words[position] for position in positions if words[position]]

    @abstractmethod
    def sentence_words(self, sentence: int) -> list[str]:
        """One for each position. An empty element is ""."""
