"""Search an index, and hold what is found."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.queries.absent import notes_on_labels, refuse_wildcards
from tkcore.queries.errors import QueryError
from tkcore.queries.index.base import Index, Ints
from tkcore.queries.index.constituents import ConstituentIndex
from tkcore.queries.languages import parse_query
from tkcore.queries.matching.budget import Budget, Limits
from tkcore.queries.matching.labels import LabelTester, Memory
from tkcore.queries.matching.matcher import BlockMatcher
from tkcore.queries.matching.plan import UNMATCHED
from tkcore.queries.query import Query
from tkcore.queries.tregex.relations import has_head_rules

_WRONG_LANGUAGE = {
    "Tregex": "this is a Tregex query, for constituents, but the trees are dependencies. "
    "Write a Grew request, such as pattern { V -[obj]-> O }",
    "Grew": "this is a Grew request, for dependencies, but the trees are constituents. "
    "Write a Tregex query, such as VP < NP",
}


@dataclass(frozen=True, eq=False)
class MatchedNodes:
    """An entry for each top node and each choice of the named nodes, in the order of the corpus.

    `sentence` counts in the list that the index was built from, and the nodes are the index's. A name
    that a match leaves out, in an optional part or another alternative, is `UNMATCHED`. `notes` name the
    query's labels that these trees lack, and belong beside the count.
    """

    sentence: Ints
    top: Ints
    named: Mapping[str, Ints]
    notes: list[str]

    def __len__(self) -> int:
        return len(self.top)


def search(
    index: Index, query: Query | str, *, limits: Limits | None = None, progress: Progress | None = None
) -> MatchedNodes:
    """Every match. A search that passes the limits raises `BudgetError`."""
    query, labels = checked(index, query), LabelTester(index, Budget(limits, progress))
    return _search(labels, query, notes_on_labels(labels, query))


def search_quietly(
    index: Index, query: Query | str, memory: Memory | None = None, *, is_part: bool = False
) -> MatchedNodes:
    """With no notes, which can take longer than the search. A part of a corpus may lack any label."""
    query, labels = checked(index, query), LabelTester(index, Budget(None, None), memory)
    if not is_part:
        refuse_wildcards(labels, query)
    return _search(labels, query, [])


def _search(labels: LabelTester, query: Query, notes: list[str]) -> MatchedNodes:
    index, budget = labels.index, labels.budget
    found: list[Ints] = [np.empty((1 + len(query.names), 0), np.int32)]
    count = 0
    for block in budget.progress.track(index.blocks()):
        found.append(_gather(_pieces(BlockMatcher(labels, block), query), found[0], count, budget))
        count += found[-1].shape[1]
    budget.progress.update(1.0)
    top, *named = np.concatenate(found, axis=1)
    return MatchedNodes(index.sentence_of[top], top, dict(zip(query.names, named, strict=True)), notes)


def checked(index: Index, query: Query | str) -> Query:
    """The parsed query, provided that these trees can answer it."""
    if not isinstance(query, Query):
        query = parse_query(query)
    if query.kind != index.kind:
        raise InputError(_WRONG_LANGUAGE[query.language])
    if "order" in query.needs and not index.has_word_order:
        problem = "word order cannot be searched, because LCT and LOCT trees do not record it"
        raise QueryError(problem, query.text, query.needs["order"])
    if "heads" in query.needs and isinstance(index, ConstituentIndex) and not has_head_rules(index):
        problem = "heads are known only for the phrases of the Penn Treebank. Name the child, as in PP < P"
        raise QueryError(problem, query.text, query.needs["heads"])
    return query


def _pieces(matcher: BlockMatcher, query: Query) -> Iterator[Ints]:
    """Arrays with a column for each match: its top node, then its named ones."""
    for top in query.plan:
        for table in matcher.matches(top):
            unmatched = np.full_like(table[top.variable], UNMATCHED)
            yield np.stack([table[top.variable], *(table.get(name, unmatched) for name in query.names)])


def _gather(pieces: Iterator[Ints], empty: Ints, earlier: int, budget: Budget) -> Ints:
    """The distinct matches in order. Repeats are dropped on the way, so that they cannot fill the memory."""
    held = [empty]
    unsorted_nodes = 0

    def merged() -> Ints:
        matches = _distinct(np.concatenate(held, axis=1))
        budget.check_size(earlier + matches.shape[1], len(matches))
        return matches

    for piece in pieces:
        held.append(piece)
        unsorted_nodes += piece.size
        if unsorted_nodes > budget.limits.nodes // 2:
            held = [merged()]
            unsorted_nodes = 0
    return merged()


def _distinct(matches: Ints) -> Ints:
    if (matches[0, 1:] > matches[0, :-1]).all():
        return matches
    matches = matches[:, np.lexsort(matches[::-1])]
    is_new = np.ones(matches.shape[1], bool)
    is_new[1:] = (matches[:, 1:] != matches[:, :-1]).any(axis=0)
    return matches[:, is_new]
