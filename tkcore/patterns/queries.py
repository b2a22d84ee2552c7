"""Where a query matches among a treebank's examples."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tkcore.queries import Query, parse_query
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
        self._found: dict[str, QueryMatches] = {}

    @cached_property
    def _searchables(self) -> list[Searchable]:
        return [Searchable(self._bank, source) for source in searchable_sources(self._bank)]

    @cached_property
    def _examples_of(self) -> dict[int, list[int]]:
        examples = defaultdict(list)
        for position, row in enumerate(self._bank.sentence_rows):
            examples[row].append(position)
        return examples

    def request(self, text: str) -> tuple[Searchable, Query]:
        """What to search, for a caller that would rather do it as a job."""
        query = parse_query(text)
        suited = (each for each in self._searchables if each.source.kind == query.kind)
        return next(suited, self._searchables[0]), query

    def find(self, text: str, results: Results | None = None) -> QueryMatches:
        """`results` are those of the `request`, if it has been searched already."""
        found = self._found.get(text)
        if found is None:
            found = self._among_examples(find(*self.request(text)) if results is None else results)
            self._found = dict([*self._found.items(), (text, found)][-_REMEMBERED:])
        return found

    def _among_examples(self, results: Results) -> QueryMatches:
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
