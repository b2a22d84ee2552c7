"""Where a query matches among a treebank's examples."""

from collections import defaultdict
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tkcore.queries import parse_query
from tkcore.reading.search.results import Results, find
from tkcore.reading.search.searchable import Searchable, searchable_sources
from tkcore.reading.treebank import Treebank

_REMEMBERED = 32


class QueryMatches(NamedTuple):
    """Each pair of an example's position and the number of one of the `results`, by position."""

    results: Results
    positions: np.ndarray
    numbers: np.ndarray


class QueryFinder:
    """A match counts for an example that was cut from its sentence if its words include a marked one."""

    def __init__(self, bank: Treebank) -> None:
        self._bank = bank
        self.find = lru_cache(maxsize=_REMEMBERED)(self._find)

    @cached_property
    def _searchables(self) -> list[Searchable]:
        return [Searchable(self._bank, source) for source in searchable_sources(self._bank)]

    @cached_property
    def _examples_of(self) -> dict[int, list[int]]:
        examples = defaultdict(list)
        for position, row in enumerate(self._bank.sentence_rows):
            examples[row].append(position)
        return examples

    def _find(self, text: str) -> QueryMatches:
        query = parse_query(text)
        suited = (each for each in self._searchables if each.source.kind == query.kind)
        results = find(next(suited, self._searchables[0]), query)
        pairs = [
            (position, number)
            for number, row in enumerate(results.matches.sentence.tolist())
            for position in self._examples_of[row]
            if self._touches(results, number, position)
        ]
        positions, numbers = np.array(sorted(pairs), np.int64).reshape(-1, 2).T
        return QueryMatches(results, positions, numbers)

    def _touches(self, results: Results, number: int, position: int) -> bool:
        marks = self._bank.contexts[position].marks
        if not marks:
            return True
        hit = results.hit(number)
        # The named nodes say what a query is about. Its top node may also hold other examples.
        words = [word for own in hit.parts.values() for word in own] or range(hit.start, hit.end)
        return any(span.start <= word < span.end for span in marks for word in words)
