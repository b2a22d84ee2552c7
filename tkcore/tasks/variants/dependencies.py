"""The pieces of a place in a dependency tree."""

from collections.abc import Collection, Iterator

from tkcore.queries import UNMATCHED
from tkcore.queries.index.dependencies import FEATURES, RELATION, DependencyIndex
from tkcore.tasks.variants.pieces import AROUND, BLANK, NO_WORD, Piece
from tkcore.tasks.variants.places import Place
from tkcore.trees.brackets import Nodes
from tkcore.trees.sentence import Dependencies
from tkcore.views.dependencies import DependencyViewer
from tkcore.views.view import View

_OF_A_CLAUSE = ("nsubj", "csubj", "cop", "SBJ")
_COLUMNS = ("form", "lemma", "upos", "xpos", FEATURES, RELATION)
_BLANK_WORD = (BLANK, BLANK, BLANK, BLANK, "", BLANK)


class DependencyPieces:
    def __init__(self, index: DependencyIndex, view: View) -> None:
        self._index = index
        self._viewer = DependencyViewer(view)
        self._structure = view.structure or index.structure

    def part(self, place: Place, name: str) -> Piece:
        """The part's subtree less the other named words' subtrees, or the word alone if it heads a part."""
        word = place.parts[name]
        if word == UNMATCHED or self._index.place(word) is None:
            return Piece(Nodes([name], [-1]))
        alone = self._heads_a_part(word, place)
        return self._piece(word, name, [word] if alone else self._subtree(word, place.named))

    def surroundings(self, place: Place) -> Piece:
        """The nearest clause that holds the place, with a blank for its top word and without its others."""
        index = self._index
        named = {word for word in place.named if index.place(word) is not None}
        if not named:
            return Piece(Nodes([AROUND], [-1]))
        blank = min(named, key=lambda word: (len(list(self._above(word))), word))
        line = [blank, *self._above(blank)]
        clause = next(filter(self._is_clause, line), line[-1])
        # The other dependents of a head that is given alone belong to its surroundings.
        whole = [word for word in named if not self._heads_a_part(word, place)]
        gone = named.union(*(self._subtree(word, ()) for word in whole)) - {blank}
        words = [word for word in self._subtree(clause, ()) if word not in gone]
        return self._piece(clause, AROUND, words, blank)

    def spoken_words(self, place: Place, piece: Piece) -> int:
        """How many of a piece's words are not punctuation."""
        first = self._words_beside(min(place.tops)).start
        return sum(not self._is_punctuation(first + word) for word in piece.words)

    def _is_punctuation(self, word: int) -> bool:
        form, relation = (self._index.value(word, column) for column in ("form", RELATION))
        return self._viewer.is_punctuation(self._index.label(word), form, relation)

    def _is_clause(self, word: int) -> bool:
        index = self._index
        below = (index.value(each, RELATION) for each in self._words_beside(word) if index.head[each] == word)
        return index.label(word).startswith("V") or any(each.startswith(_OF_A_CLAUSE) for each in below)

    def _words_beside(self, word: int) -> range:
        """All the words of its sentence."""
        sentence = self._index.sentence_of[word]
        return range(self._index.starts[sentence] + 1, self._index.starts[sentence + 1])

    def _above(self, word: int) -> Iterator[int]:
        """Its head, that word's head and so on, without the anchor."""
        heads = self._index.head
        while heads[word] >= 0 and heads[heads[word]] >= 0:
            word = int(heads[word])
            yield word

    def _heads_a_part(self, word: int, place: Place) -> bool:
        return any(word in self._above(other) for other in place.parts.values() if other != UNMATCHED)

    def _subtree(self, top: int, left_out: Collection[int]) -> list[int]:
        below = set(self._index.positions(top))
        for word in left_out:
            if top in self._above(word):
                below.difference_update(self._index.positions(word))
        return [self._words_beside(top)[position] for position in sorted(below)]

    def _piece(self, top: int, name: str, words: list[int], blank: int = UNMATCHED) -> Piece:
        index = self._index
        numbers = {word: number for number, word in enumerate(words, 1)}
        heads = [next((numbers[up] for up in self._above(word) if up in numbers), 0) for word in words]
        rows = [
            _BLANK_WORD if word == blank else [index.value(word, column) for column in _COLUMNS]
            for word in words
        ]
        forms, lemmas, upos, xpos, features, relations = zip(*rows, strict=True)
        relations = tuple(name if word == top else own for word, own in zip(words, relations, strict=True))
        cut = Dependencies(forms, lemmas, upos, xpos, features, tuple(heads), relations, ("",) * len(words))
        viewed = self._viewer.show(cut, self._structure, marker=name)
        first = self._words_beside(top).start
        piece = Piece.of(viewed, [NO_WORD if word == blank else word - first for word in words], name)
        # LOCT has no relations, so there the name needs a node of its own.
        return piece.under(name) if viewed and self._structure == "loct" else piece
