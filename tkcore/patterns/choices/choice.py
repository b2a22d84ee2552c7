"""A choice as a pattern: it matches once at each place of its scope that has, or lacks, a property."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

import numpy as np
from scipy import sparse

from tkcore import queries
from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.patterns.choices.places import Places
from tkcore.patterns.choices.terms import AS, ENDS, IS, ORDER, UNDER, Terms, parse_terms
from tkcore.patterns.match import Match
from tkcore.patterns.matches import Matches
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.query import QueryMatches, with_examples
from tkcore.queries import Limits
from tkcore.trees.tree_sources import TreeSource

if TYPE_CHECKING:
    from tkcore.patterns.matcher import Matcher

_parsed = lru_cache(maxsize=4096)(parse_terms)


@dataclass(frozen=True, slots=True)
class Choice(Pattern):
    """Of the places with some properties, those with or without one more. Its text is that of its `terms`."""

    kind: Literal["choice"] = "choice"

    @property
    def terms(self) -> Terms:
        return _parsed(self.text)

    @property
    def is_order(self) -> bool:
        return self.terms.chosen is not None and self.terms.chosen.is_order

    @property
    def is_ending(self) -> bool:
        return self.terms.chosen is not None and self.terms.chosen.kind == ENDS

    @property
    def opposite(self) -> "Choice":
        return Choice(str(self.terms._replace(is_absent=not self.terms.is_absent)))

    def match(
        self, matcher: "Matcher", progress: Progress | None = None, limits: Limits | None = None
    ) -> Matches:
        places = _places(matcher)
        top = places.find(self.terms)
        named = {}
        for each, holds in self.terms.conditions:
            if holds and each.kind not in (AS, UNDER, IS, ENDS):
                for part in each.children if each.kind == ORDER else [each]:
                    named[" ".join(part.labels)] = places.children(part, top).witnesses
        nodes = queries.MatchedNodes(places.index.sentence_of[top], top, named, [])
        pairs = with_examples(nodes.sentence, np.asarray(matcher.bank.sentence_rows))
        why = "No place has these properties."
        return _ChoiceMatches(matcher.bank, self, *pairs, matcher.searchable(), nodes, why)

    def presence(self, matcher: "Matcher", texts: Sequence[str]) -> sparse.csc_array:
        if not matcher.is_large:
            return Pattern.presence(self, matcher, texts)
        shards = [Pattern.presence(self, matcher.part(span), texts) for span in matcher.shards()]
        return sparse.csc_array(sparse.vstack(shards))

    def why_unmatched(self, matcher: "Matcher") -> str:
        return "No place has these properties."

    def as_query(self, matcher: "Matcher", label: str) -> tuple[str, TreeSource]:
        return _places(matcher).query(self.terms), matcher.searchable().source

    def scope_query(self, matcher: "Matcher") -> str:
        return _places(matcher).query(self.terms.scope)

    def source(self, matcher: "Matcher") -> str:
        names = matcher.bank.source_names
        return names[0] if len(names) > 1 else ""

    def words(self, matcher: "Matcher") -> tuple[str, ...]:
        return tuple(filter(None, (each.word for each, _ in self.terms.conditions)))


class _ChoiceMatches(QueryMatches):
    def _match(self, position: int, root: int) -> Match:
        """A clause is long, so a line shows only the daughters that make the choice."""
        match = super()._match(position, root)
        if self.searchable.source.kind == "dependency" or not match.parts:
            return match
        return replace(
            match.narrowed(), focus=tuple(sorted({at for own in match.parts.values() for at in own}))
        )


def _places(matcher: "Matcher") -> Places:
    if matcher.places is None:
        raise InputError("choices are counted only where the examples are whole sentences, as annotated")
    return matcher.places
