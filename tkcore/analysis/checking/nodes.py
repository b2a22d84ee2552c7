"""The nodes of hits in their sentences as annotated, and what can be read off them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError
from tkcore.common.jit import Flags
from tkcore.common.progress import Progress
from tkcore.formats.reader import some_of
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.matches import Matches
from tkcore.patterns.query import QueryMatches
from tkcore.queries import UNMATCHED, search
from tkcore.queries.index.constituents import ConstituentIndex
from tkcore.queries.index.dependencies import RELATION, DependencyIndex
from tkcore.reading.search.searchable import Searchable
from tkcore.tasks.variants.definition import parse_choice
from tkcore.tasks.variants.places import Place, find_places
from tkcore.trees.context import running_text
from tkcore.trees.heads import head_child
from tkcore.trees.sentence import Span

WORDS, LENGTH, LEMMA, TAG, LABEL = "words", "length", "lemma", "tag", "label"


@dataclass(frozen=True, eq=False)
class HitNodes:
    """For each hit, its `top` node and that of each named part, as the index of `searchable` numbers them."""

    searchable: Searchable
    top: np.ndarray
    parts: dict[str, np.ndarray]

    @classmethod
    def of_matches(cls, found: Matches) -> "HitNodes | None":
        """Only a query's matches have any."""
        if not isinstance(found, QueryMatches):
            return None
        parts = {name: nodes[found.roots] for name, nodes in found.nodes.named.items()}
        return cls(found.searchable, found.nodes.top[found.roots], parts)

    @classmethod
    def of_variants(cls, matcher: Matcher) -> "HitNodes | None":
        """The places that a study's examples were cut from, if they can all be found again."""
        bank = matcher.bank
        if not bank.options.task_options.variants:
            return None
        choice, searchable = parse_choice(bank.options.task_options.variants), matcher.searchable()
        index = searchable.index()
        by_row, _ = find_places(index, choice, Progress())

        def fit(place: Place, marks: Sequence[Span]) -> tuple[int, int]:
            words = {name: index.positions(node) for name, node in place.parts.items()}
            outside = sum(at not in words[span.label] for span in marks for at in range(span.start, span.end))
            return outside, sum(map(len, words.values()))

        places = []
        for row, context in zip(bank.sentence_rows, bank.contexts, strict=True):
            if not (left := [each for each in by_row.get(row, ()) if len(each.variants) == 1]):
                return None
            places.append(min(left, key=lambda each: fit(each, context.marks)) if left[1:] else left[0])
            by_row[row].remove(places[-1])
        parts = {name: np.array([each.parts[name] for each in places], int) for name in choice.parts}
        return cls(searchable, np.array([min(each.tops) for each in places], int), parts)

    def numbers(self) -> np.ndarray:
        """The parts' numbers in their sentences, in the order of their names."""
        return self.searchable.index().numbers([self.parts[name] for name in sorted(self.parts)])

    def features(self) -> list[str]:
        index = self.searchable.index()
        own = index.feature_names() if isinstance(index, DependencyIndex) else []
        return list(dict.fromkeys([LEMMA, TAG, LABEL, LENGTH, WORDS, *own]))

    def values(self, part: str, feature: str) -> list[str]:
        """Lemmas, tags and features are those of the part's head. Where there are no lemmas, forms serve."""
        if part not in self.parts:
            raise InputError(f"there is no part {part!r}, only {some_of(list(self.parts))}")
        if feature not in self.features():
            raise InputError(f"these trees have no {feature!r}, only {', '.join(self.features())}")
        index, nodes = self.searchable.index(), self.parts[part].tolist()
        if feature == LENGTH:
            return [str(len(index.words(node))) for node in nodes]
        if feature == WORDS:
            return ["" if node == UNMATCHED else self._words(node) for node in nodes]
        if isinstance(index, DependencyIndex):
            if feature == LEMMA:
                return [(index.value(node, LEMMA) or index.value(node, "form")).casefold() for node in nodes]
            column = RELATION if feature == LABEL else feature
            return [index.label(node) if feature == TAG else index.value(node, column) for node in nodes]
        assert isinstance(index, ConstituentIndex)
        if feature == LABEL:
            return list(map(index.label, nodes))
        heads = [_head_leaf(index, node) for node in nodes]
        if feature == TAG:
            return ["" if head == UNMATCHED else index.label(index.parent[head]) for head in heads]
        is_word = np.append(index.is_word, False)
        return [
            self.searchable.lemma(index.label(head)).casefold() if is_word[head] else "" for head in heads
        ]

    def corpus_codes(self) -> dict[str, list[str]]:
        """The columns that CorpusSearch coded for the hits' clauses."""
        index = self.searchable.index()
        codes = index.codes(self.top) if isinstance(index, ConstituentIndex) else []
        width = max(map(len, codes), default=0)
        return {f"CODING.{at + 1}": ["".join(own[at : at + 1]) for own in codes] for at in range(width)}

    def matched_by(self, query: str) -> Flags:
        """Where the query gives the parts that it names the same nodes, or else has its top on the hit."""
        found = search(self.searchable.index(), query)
        if shared := [name for name in found.named if name in self.parts]:
            own, theirs = ([nodes[name] for name in shared] for nodes in (self.parts, found.named))
            is_present = np.max(own, axis=0) != UNMATCHED
            return pd.MultiIndex.from_arrays(own).isin(pd.MultiIndex.from_arrays(theirs)) & is_present
        return np.isin([self.top, *self.parts.values()], found.top).max(axis=0)

    def _words(self, node: int) -> str:
        index = self.searchable.index()
        words = self.searchable.words(int(index.sentence_of[node]))
        return running_text(words[at] for at in index.positions(node))


def _head_leaf(index: ConstituentIndex, node: int) -> int:
    while node != UNMATCHED and index.arity[node]:
        children = [node + 1]
        while len(children) < index.arity[node]:
            children.append(int(index.end[children[-1]]))
        node = children[head_child(index.label(node), tuple(map(index.label, children)))]
    return node
