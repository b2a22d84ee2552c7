"""Choose the sentence that a card quotes for a pattern."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from tkcore.common.jit import Ints
from tkcore.patterns.fragment import Fragment
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.quotes import Quote, awkwardness, quote
from tkcore.trees.columns import Column
from tkcore.trees.tree_sources import spread

# A few sentences would not show how their corpus writes lemmas and empty elements.
_FOR_HABITS = 100
_WRONG_SIDE = 1 << 32  # Worse than any awkwardness.


class Wanted(NamedTuple):
    """An example of a pattern, from the class or else from the others."""

    label: str
    pattern: Pattern
    against: bool


class Quoter:
    """Quotes a treebank's examples. `rows` are their places in the study."""

    def __init__(self, matcher: Matcher, rows: Ints) -> None:
        self._matcher, self._bank, self._rows = matcher, matcher.bank, rows

    def quotes(self, wanted: list[Wanted]) -> dict[Wanted, Quote]:
        """For each pattern that has a match."""
        return self._quotes(self._best_examples(wanted))

    def _best_examples(self, wanted: list[Wanted]) -> dict[Wanted, int]:
        whole, chosen = self._matcher, {}
        members = cache(lambda label: self._labels.passes({label}.__contains__))
        # The sample nearly always has an example, and is far quicker to go through.
        sampled = whole.sample.trees_with([each.pattern for each in wanted])
        for own, each in zip(sampled, wanted, strict=True):
            own, is_inside = whole.sample_positions[own], members(each.label)
            if whole.is_large and (is_inside[own] == each.against).all():
                [own] = whole.trees_with([each.pattern])
            if len(own):
                faults = self._awkwardness[own] + _WRONG_SIDE * (is_inside[own] == each.against)
                chosen[each] = int(own[np.argmin(faults)])
        return chosen

    def _quotes(self, chosen: dict[Wanted, int]) -> dict[Wanted, Quote]:
        """Only the examples that are quoted are matched."""
        if not chosen:
            return {}
        positions = np.union1d(list(chosen.values()), spread(range(len(self._bank)), _FOR_HABITS))
        matcher, places = self._matcher.part(positions), np.searchsorted(positions, list(chosen.values()))
        matcher.look_for([each.pattern for each in chosen if isinstance(each.pattern, Fragment)])
        matcher.bank.prepare(places)
        matches_of = cache(lambda pattern: pattern.first_matches(matcher))
        quotes: dict[Wanted, Quote] = {}
        for (each, position), place in zip(chosen.items(), places, strict=True):
            matches = matches_of(each.pattern)
            match = matches[int(np.searchsorted(matches.positions, place))]
            quotes[each] = quote(match)._replace(position=int(self._rows[position]))
        return quotes

    @cached_property
    def _awkwardness(self) -> np.ndarray:
        return awkwardness(self._bank)

    @cached_property
    def _labels(self) -> Column:
        return Column.of(self._bank.classes())
