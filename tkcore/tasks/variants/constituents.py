"""The pieces of a place in a constituency tree."""

import re
from collections.abc import Collection

from tkcore.queries import UNMATCHED
from tkcore.queries.index.constituents import ConstituentIndex
from tkcore.tasks.variants.pieces import AROUND, BLANK, NO_WORD, Piece
from tkcore.tasks.variants.places import Place
from tkcore.trees.brackets import Nodes
from tkcore.trees.heads import basic_category
from tkcore.trees.tree import Tree
from tkcore.views.constituents import ConstituentViewer
from tkcore.views.labels import LabelRules
from tkcore.views.view import View
from tkcore.views.words import WordRules, split_lemma

_CLAUSE = re.compile(r"S|SINV|SQ|IP|SENT|SIMPX")


class ConstituentPieces:
    def __init__(self, index: ConstituentIndex, view: View) -> None:
        self._index = index
        self._viewer = ConstituentViewer(view)
        self._labels = LabelRules(view.separators)
        self._words = WordRules(view)
        self._splits_lemmas = view.split_lemmas

    def part(self, place: Place, name: str) -> Piece:
        """The part's subtree, less the other named nodes."""
        index, node = self._index, place.parts[name]
        if node == UNMATCHED:
            return Piece(Nodes([name], [-1]))
        if index.arity[node]:
            return self._piece(node, name, place.named)
        tag = int(index.parent[node])
        if tag >= 0 and index.arity[tag] == 1:
            return self._piece(tag, name, ())  # A view decides about a word by its tag.
        viewed = self._viewer.show(Tree.from_nodes([name, index.label(node)], [-1, 0]))
        return Piece.of(viewed, index.positions(node), name)

    def surroundings(self, place: Place) -> Piece:
        """The nearest clause above the place, with a blank for the smallest phrase that holds the place."""
        index = self._index
        blank, last = min(place.named | place.tops), max(place.named | place.tops)
        while index.end[blank] <= last:
            blank = int(index.parent[blank])
        if index.parent[blank] < 0:
            return Piece(Nodes([AROUND], [-1]))
        clause = int(index.parent[blank])
        while index.parent[clause] >= 0 and not _CLAUSE.fullmatch(basic_category(index.label(clause))):
            clause = int(index.parent[clause])
        return self._piece(clause, AROUND, (), blank)

    def spoken_words(self, place: Place, piece: Piece) -> int:
        """How many of a piece's words are neither punctuation nor empty elements."""
        index = self._index
        first = index.leaves_before[index.starts[index.sentence_of[min(place.tops)]]]
        return sum(self._is_spoken(int(index.leaves[first + word])) for word in piece.words)

    def _is_spoken(self, leaf: int) -> bool:
        tag, word = self._index.label(self._index.parent[leaf]), self._index.label(leaf)
        form = split_lemma(word)[0] if self._splits_lemmas else word
        return bool(self._index.is_word[leaf]) and not self._words.is_punctuation(tag, form)

    def _piece(self, top: int, name: str, left_out: Collection[int], blank: int = UNMATCHED) -> Piece:
        nodes, words = self._subtree(top, left_out, blank)
        viewed = self._viewer.show(Tree.from_nodes(*nodes)) if words else None
        piece = Piece.of(viewed, words, self._index.label(top))
        category, bar, features = piece.nodes.labels[0].partition("|")
        category = self._labels.category(category)
        piece.nodes.labels[0] = f"{category}-{name}{bar}{features}"
        return piece

    def _subtree(self, top: int, left_out: Collection[int], blank: int) -> tuple[Nodes, list[int]]:
        """Its nodes and its words' positions. A phrase that loses all its words goes with them."""
        index = self._index
        ends, node = [], top + 1
        while node < index.end[top]:
            if node == blank or (node not in left_out and not index.arity[node]):
                ends.append(node)
            node = int(index.end[node]) if node == blank or node in left_out else node + 1
        kept = {top}
        for node in ends:
            while node not in kept:
                kept.add(node)
                node = int(index.parent[node])
        nodes = Nodes([], [])
        numbers: dict[int, int] = {}
        for node in sorted(kept):
            numbers[node] = len(nodes.labels)
            nodes.labels.append(BLANK if node == blank else index.label(node))
            nodes.parents.append(numbers.get(int(index.parent[node]), -1))
            if node == blank:
                nodes.labels.append(BLANK)
                nodes.parents.append(numbers[node])
        return nodes, [NO_WORD if node == blank else index.positions(node)[0] for node in ends]
