"""A sentence's tree, indexed so that small marked trees can be cut from it."""

from array import array
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from tkcore.trees.brackets import UNLABELLED_ROOT
from tkcore.trees.sentence import Span
from tkcore.trees.tree import Tree
from tkcore.views.view import Viewed


class Cut(NamedTuple):
    """An example's tree, with `word_nodes` and `marked_nodes` as in `Context`."""

    tree: Tree
    word_nodes: Sequence[int]
    marked_nodes: tuple[int, ...]


class SentenceTree:
    """A tree to cut from. Its words hang from tags if it is `tagged`, and from words if `word_centred`."""

    def __init__(self, viewed: Viewed, *, tagged: bool, word_centred: bool) -> None:
        nodes = viewed.tree.nodes()
        self.viewed = viewed
        self.labels, self.parents = nodes
        self.children = nodes.children()
        self.word_nodes = nodes.leaves() if viewed.word_nodes is None else viewed.word_nodes
        self.word_at = {node: word for word, node in enumerate(self.word_nodes) if node >= 0}
        self._tagged, self._word_centred = tagged, word_centred
        # The first word under each node, and the one after its last.
        self.starts, self.ends = [len(self.word_nodes)] * len(self.labels), [0] * len(self.labels)
        for node, word in self.word_at.items():
            self.starts[node], self.ends[node] = word, word + 1
        for node in range(len(self.labels) - 1, 0, -1):
            parent = self.parents[node]
            self.starts[parent] = min(self.starts[parent], self.starts[node])
            self.ends[parent] = max(self.ends[parent], self.ends[node])

    @property
    def has_heads(self) -> bool:
        return self.viewed.heads is not None

    @cached_property
    def subtrees(self) -> tuple[list[str], list[int]]:
        """Each node's brackets, after a space, and its number of nodes."""
        texts, sizes = [f" {label}" for label in self.labels], [1] * len(self.labels)
        for node in reversed(range(len(self.labels))):
            if children := self.children[node]:
                texts[node] = f" ({self.labels[node]}{''.join([texts[child] for child in children])})"
                sizes[node] += sum(sizes[child] for child in children)
        return texts, sizes

    def shown(self, spans: Iterable[Span]) -> list[int]:
        """The words of these spans that the view has kept."""
        return [word for span in spans for word in range(span.start, span.end) if self.word_nodes[word] >= 0]

    def trimmed(self, span: Span) -> Span:
        """The span without the words at its edges that the view has dropped, or its head word."""
        words = self.shown([span])
        if words and self.has_heads:
            words = [self.head(span)]
        return Span(span.label, words[0], words[-1] + 1) if words else span

    def top(self, word: int) -> int:
        """The node that stands for a word alone: its tag, if it has one."""
        node = self.word_nodes[word]
        has_tag = self._tagged and node > 0 and len(self.children[self.parents[node]]) == 1
        return self.parents[node] if has_tag else node

    def lineage(self, node: int) -> list[int]:
        """A node and its ancestors, ending with the root."""
        line = []
        while node >= 0:
            line.append(node)
            node = self.parents[node]
        return line

    def nodes_for(self, span: Span) -> list[int]:
        """The fewest and highest constituents that cover exactly a span, or the node of its head word."""
        if self.has_heads:
            return [self.top(self.head(span))]
        nodes: list[int] = []
        for word in self.shown([span]):
            if nodes and word < self.ends[nodes[-1]]:
                continue
            node = self.word_nodes[word]
            while (up := self.parents[node]) >= 0 and self.starts[up] == word and self.ends[up] <= span.end:
                node = up
            nodes.append(node)
        return nodes

    def head(self, span: Span) -> int:
        """In a dependency tree, the span's word nearest the root, and the last of several."""
        return min(reversed(self.shown([span])), key=lambda word: len(self.governors(word)))

    def path(self, first: int, second: int) -> set[int]:
        """In a dependency tree, the words on the way from one word to another."""
        one, other = self.governors(first), self.governors(second)
        shared = set(one) & set(other)
        meeting = [word for word in one if word in shared][:1]
        return {word for word in (set(one) ^ set(other)).union(meeting) if self.word_nodes[word] >= 0}

    def dependents(self, heads: Collection[int]) -> list[int]:
        """The dependents of these words that the view has kept."""
        pairs = enumerate(self.viewed.heads or ())
        return [word for word, head in pairs if head - 1 in heads and self.word_nodes[word] >= 0]

    def relation(self, word: int) -> str:
        return self.viewed.relations[word] if self.viewed.relations else ""

    def governors(self, word: int) -> list[int]:
        """A word, its head, that word's head and so on."""
        heads = self.viewed.heads or ()
        line = [word]
        while heads[line[-1]]:
            line.append(heads[line[-1]] - 1)
        return line

    def cut(self, words: Iterable[int], marks: Sequence[tuple[int, str]], *, detached: bool = False) -> Cut:
        """The smallest tree over these words, with a new node of the given label above each marked node.

        `detached` writes ROOT for the topmost word's relation, which is to a word outside the tree.
        """
        above: dict[int, list[str]] = {}
        for node, label in marks:
            above.setdefault(node, []).append(label)
        labels: list[str] = []
        parents: list[int] = []
        marked: list[int] = []
        numbers: dict[int, int] = {}
        word_nodes = array("i", [-1]) * len(self.word_nodes)
        for node in self._spanning([self.word_nodes[word] for word in words], above):
            parent = numbers.get(self.parents[node], -1)
            for label in above.get(node, ()):
                parents.append(parent)
                marked.append(parent := len(labels))
                labels.append(label)
            numbers[node] = len(labels)
            if node in self.word_at:
                word_nodes[self.word_at[node]] = len(labels)
            labels.append(self.labels[node])
            parents.append(parent)
        if detached and not self._word_centred and 0 not in marked:
            labels[0] = UNLABELLED_ROOT
        return Cut(Tree.from_nodes(labels, parents), word_nodes, tuple(marked))

    def _spanning(self, word_nodes: list[int], marked: Iterable[int]) -> list[int]:
        """In preorder, these nodes and the nodes that join them."""
        wanted = {*word_nodes, *marked}
        if self._word_centred:
            wanted.update(n for node in word_nodes for n in self.children[node] if n not in self.word_at)
        root = max(wanted)
        first = min(wanted)
        # In preorder, the last node's nearest ancestor that is not after the first is above them all.
        while root > first:
            root = self.parents[root]
        kept = {root}
        for node in wanted:
            while node not in kept:
                kept.add(node)
                node = self.parents[node]
        return sorted(kept)
