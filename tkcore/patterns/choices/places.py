"""The places of a corpus and their properties, read from the arrays of its index. Labels play no part.

A property depends on the annotated texts alone, so that a query can find exactly the places that have it.
"""

import sys
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tkcore.common.errors import InputError
from tkcore.patterns.choices.endings import find_endings
from tkcore.patterns.choices.families import Family, Holders, Names, in_common
from tkcore.patterns.choices.terms import ENDS, ORDER, WORD, Property, Terms
from tkcore.queries import Index
from tkcore.trees.brackets import readable, safe_label
from tkcore.trees.columns import Column, Ints, distinct, looked_up
from tkcore.views.view import View
from tkcore.views.words import WordRules

_FEWEST_TOKENS, _LONGEST_ENDING = 5, 12
# Penn's trees have no lemmas, and without these a passive would be five constructions.
_FORMS = {
    "be": "am is are was were been being 're 'm",
    "have": "has had having 've",
    "do": "does did",
    "not": "n't",
}
PENN_LEMMAS = {form: lemma for lemma, forms in _FORMS.items() for form in forms.split()}


class Conventions(NamedTuple):
    """What is decided once for a corpus, so that any part of it has the places that it has in the whole.

    `view` is learnt as far as a view of the grammar is, whatever words it shows. `tag_column` is for words.
    """

    view: View
    has_lemmas: bool
    tag_column: str = ""


class Places(ABC):
    """The nodes of an index as places, with the labels that a view shows of them."""

    def __init__(self, index: Index, conventions: Conventions) -> None:
        self.index, self.conventions, self.rules = index, conventions, WordRules(conventions.view)
        self.view, self.has_lemmas = conventions.view, conventions.has_lemmas
        self._holders: dict[Property, Holders] = {}

    @staticmethod
    @abstractmethod
    def conventions_of(index: Index, view: View) -> Conventions: ...

    @property
    @abstractmethod
    def tags(self) -> Column:
        """Each node's tag or category, or "" if it is no place."""

    @property
    @abstractmethod
    def families(self) -> dict[tuple[str, int], Family]:
        """By their kind and number of labels."""

    @property
    @abstractmethod
    def words(self) -> Column:
        """The word that each node carries, by its lemma where that is known, or ""."""

    @property
    @abstractmethod
    def tokens(self) -> tuple[Ints, Ints, Column, Column]:
        """For each word: its node, the place that it gives an ending to, its tag and its form."""

    @abstractmethod
    def query(self, terms: Terms) -> str:
        """The query that matches once at each of these places, and nowhere else."""

    @property
    @abstractmethod
    def has_features(self) -> bool: ...

    def find(self, terms: Terms) -> Ints:
        conditions = sorted(
            terms.conditions, key=lambda each: (not each[1], len(self.holders(each[0]).places))
        )
        if conditions and conditions[0][1]:
            places = self.holders(conditions.pop(0)[0]).places
            places = places[self.tags.at(places).passes(terms.tag.__eq__)]
        else:
            places = self.with_tag(terms.tag)
        for each, holds in conditions:
            having = in_common(places, self.holders(each).places)[0]
            places = places[having] if holds else np.delete(places, having)
        return places

    def with_tag(self, tag: str) -> Ints:
        return self._by_tag.holders([tag]).places

    def holders(self, property: Property) -> Holders:
        if property not in self._holders:
            self._holders[property] = self._find_holders(property)
        return self._holders[property]

    def frequent(self, least: int) -> list[Property]:
        """The properties that may be in so many places, without the orders of sisters and the endings."""
        found = (
            Property(kind, labels)
            for (kind, _), family in self.families.items()
            for labels in family.frequent(least)
        )
        return [each for each in found if each.kind != WORD or each.word in self.function_words]

    def children(self, child: Property, places: Ints) -> Holders:
        """The first and the last such child, of ascending places that all have one."""
        holders = self.holders(child)
        return holders.at(in_common(holders.places, places)[0])

    @cached_property
    def function_words(self) -> set[str]:
        """The words that a view of the grammar shows in most of their uses, and their forms."""
        if self.view.words == "none":
            return set()
        nodes, _, tags, forms = self.tokens
        words, rules = self.words.at(nodes), self.rules
        usual = np.bincount(words.codes)[words.codes] >= _FEWEST_TOKENS
        surplus: Counter[str] = Counter()
        for (word, tag, form), count in distinct(*(each.at(usual) for each in (words, tags, forms))).items():
            if rules.is_empty(tag, form):
                surplus[word] += count * self.view.empty_elements
            elif not rules.is_punctuation(tag, form):
                for each in {word, form.lower()}:
                    surplus[each] += count if rules.is_grammatical(tag, form) else -count
        return {word for word, count in surplus.items() if word and count > 0}

    @cached_property
    def endings(self) -> dict[str, list[Property]]:
        """For each tag, the endings that its words take. They serve where a corpus has no features."""
        if self.view.words == "none" or self.has_features:
            return {}
        _, places, _, forms = self.tokens
        by_tag = defaultdict(set)
        for tag, form in distinct(self.tags.at(places), forms):
            by_tag[tag].add(form)
        found = find_endings(by_tag)
        return {tag: [Property(ENDS, (ending,)) for ending in own] for tag, own in found.items()}

    def word_of(self, form: str, lemma: str) -> str:
        respelt = self.rules.respelt(lemma or form)
        if lemma:
            return safe_label(respelt)
        word = readable(respelt).lower().replace("’", "'")
        return word and safe_label(
            PENN_LEMMAS.get(word, word) if "Penn" in (self.view.tagsets or ()) else word
        )

    @cached_property
    def _by_tag(self) -> Family:
        places = np.flatnonzero(self.tags.passes(bool))
        return Family(places, places, Names.of(self.tags.at(places)))

    @cached_property
    def _backwards(self) -> tuple[np.ndarray, Ints]:
        """The forms spelt backwards and sorted, which puts those with one ending together; and each token's.

        They lack their first letter, since a word is not its own ending.
        """
        forms = self.tokens[3].compact()
        spelt = np.array([form[:0:-1] for form in forms.texts.tolist()], f"U{_LONGEST_ENDING}")
        distinct, ranks = np.unique(spelt, return_inverse=True)
        return distinct, ranks.astype(np.int32)[forms.codes]

    def _ending_in(self, ending: str) -> Holders:
        (nodes, places, *_), (spelt, ranks) = self.tokens, self._backwards
        low, high = (bisect_left(spelt, ending[::-1] + after) for after in ("", chr(sys.maxunicode)))
        chosen = np.flatnonzero((ranks >= low) & (ranks < high))
        return Family(places[chosen], nodes[chosen]).holders([])

    def _find_holders(self, property: Property) -> Holders:
        kind, labels = property
        if kind == ORDER:
            one, other = map(self.holders, property.children)
            left, right = in_common(one.places, other.places)
            places = one.places[left[one.witnesses[left] < other.last_witnesses[right]]]
            return Holders(places, places, places)
        if kind == ENDS:
            return self._ending_in(labels[0])
        if family := self.families.get((kind, len(labels))):
            return family.holders(labels)
        raise InputError(f"these trees cannot have the property {property}")


def has_ending(form: str, ending: str) -> bool:
    return form[1:].endswith(ending)


def renamed(column: Column, change: Callable[[str], str]) -> Column:
    """With each text changed, and equal results under one code."""
    texts, codes = Column.of(map(change, column.texts.tolist()))
    return Column(texts, looked_up(codes, column.codes))
