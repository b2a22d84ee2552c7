"""An example is put together from pieces, each cut from the annotated sentence and shown through the view."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

from tkcore.tasks.sentence_tree import Cut
from tkcore.trees.brackets import Nodes
from tkcore.trees.tree import Tree
from tkcore.views.view import Viewed

PLACE, AROUND, BLANK = "PLACE", "AROUND", "HERE"
NO_WORD = -1


class Piece(NamedTuple):
    """A piece of an example. `word_nodes` has a node, or -1, for each position in the sentence in `words`."""

    nodes: Nodes
    words: Sequence[int] = ()
    word_nodes: Sequence[int] = ()

    @classmethod
    def of(cls, viewed: Viewed | None, words: Sequence[int], label: str) -> "Piece":
        """A lone node with this label stands for a piece of which the view leaves nothing."""
        if viewed is None:
            return cls(Nodes([label], [-1]), words, [-1] * len(words))
        nodes = viewed.tree.nodes()
        return cls(nodes, words, nodes.leaves() if viewed.word_nodes is None else viewed.word_nodes)

    def under(self, label: str) -> "Piece":
        nodes = Nodes([label, *self.nodes.labels], [-1, *(parent + 1 for parent in self.nodes.parents)])
        return Piece(nodes, self.words, [node + 1 if node >= 0 else node for node in self.word_nodes])


def joined(pieces: Sequence[Piece], sentence_length: int) -> Cut:
    """The pieces side by side under one node, with the top of each marked."""
    labels, parents, tops = [PLACE], [-1], []
    word_nodes = array("i", [-1]) * sentence_length
    for piece in pieces:
        top = len(labels)
        tops.append(top)
        labels += piece.nodes.labels
        parents += [0, *(top + parent for parent in piece.nodes.parents[1:])]
        for word, node in zip(piece.words, piece.word_nodes, strict=True):
            if word != NO_WORD and node >= 0:
                word_nodes[word] = top + node
    return Cut(Tree.from_nodes(labels, parents), word_nodes, tuple(tops))
