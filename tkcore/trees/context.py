"""What is needed to show an example in its own words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tkcore.trees.brackets import readable
from tkcore.trees.sentence import Span


class Context(NamedTuple):
    """Where an example came from, and the whole sentence as it was written.

    An empty element, such as a trace, may hold a place among the `words`, as "".
    `word_nodes[i]` is the preorder number of the node that carries word i in the example's tree, or
    -1 if the tree leaves the word out. None means that the tree's leaves are the words, in order.
    `heads` (from 1) and `relations` are given for dependency sentences. `marks` are the predicate and
    the argument, or the two entities, and `marked_nodes` the nodes that stand for them. A variant's
    `neighbours` are the sentences before and after its own, which its treebank may lack.
    """

    file: str
    line: int
    words: tuple[str, ...]
    word_nodes: Sequence[int] | None = None
    heads: tuple[int, ...] | None = None
    relations: tuple[str, ...] | None = None
    marks: tuple[Span, ...] = ()
    marked_nodes: tuple[int, ...] = ()
    neighbours: tuple[str, str] | None = None


def running_text(words: Iterable[str]) -> str:
    return readable(" ".join(filter(None, words)))
