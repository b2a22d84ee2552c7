"""A query in Tregex or Grew, which matches the sentences as annotated."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from tkcore import queries
from tkcore.common.progress import Progress
from tkcore.patterns.counting.aspects import Aspect, Kind
from tkcore.patterns.match import InTree, Match
from tkcore.patterns.matches import Matches
from tkcore.patterns.pattern import Pattern, ones_at
from tkcore.queries import Limits, explain_no_matches, parse_query
from tkcore.queries.index.constituents import ConstituentIndex
from tkcore.queries.matching.labels import Memory
from tkcore.queries.searching import search_quietly
from tkcore.reading.search.searchable import Searchable
from tkcore.reading.treebank import Treebank
from tkcore.trees.sentence import Span
from tkcore.trees.tree_sources import TreeSource

if TYPE_CHECKING:
    from scipy import sparse

    from tkcore.patterns.matcher import Matcher

_INDEXING_SHARE = 0.7


@dataclass(frozen=True, slots=True)
class Query(Pattern):
    """Tregex or Grew. A match counts for an example cut from its sentence if it has a marked word."""

    kind: Literal["query"] = "query"

    def match(
        self, matcher: "Matcher", progress: Progress | None = None, limits: Limits | None = None
    ) -> Matches:
        return self.match_in(matcher.bank, matcher.searchable(parse_query(self.text).kind), progress, limits)

    def match_in(
        self, bank: Treebank, searchable: Searchable, progress: Progress | None, limits: Limits | None = None
    ) -> Matches:
        """As `match`, but with no `Matcher`, whose imports take longer than a search."""
        progress, query = progress or Progress(), parse_query(self.text)
        indexing = 0.0 if searchable.is_indexed else _INDEXING_SHARE
        index = searchable.index(progress.part(0, indexing, "Indexing the trees"))
        nodes = queries.search(index, query, limits=limits, progress=progress.part(indexing, 1, "Searching"))
        why = "" if len(nodes) else explain_no_matches(index, query, limits=limits, progress=progress)
        return self._of_nodes(bank, searchable, nodes, why)

    def presence(self, matcher: "Matcher", texts: Sequence[str]) -> "sparse.csc_array":
        # In a large corpus, the nodes that pass every test would take much room.
        memories: dict[str, Memory | None] = defaultdict(lambda: None if matcher.is_large else Memory())
        found = (Query(each)._only_matches(matcher, memories[parse_query(each).kind]) for each in texts)
        return ones_at([np.flatnonzero(np.bincount(each.positions)) for each in found], len(matcher.bank))

    def first_matches(self, matcher: "Matcher") -> Matches:
        found = matcher.accepted(self._only_matches(matcher))
        return found.take(np.unique(found.positions, return_index=True)[1])

    def _only_matches(self, matcher: "Matcher", memory: Memory | None = None) -> Matches:
        """With no notes, since nobody would read them."""
        if (found := matcher.remembered(self)) is not None:
            return found
        searchable = matcher.searchable(parse_query(self.text).kind)
        nodes = search_quietly(searchable.index(), self.text, memory, is_part=matcher.is_part)
        return self._of_nodes(matcher.bank, searchable, nodes, "")

    def _of_nodes(
        self, bank: Treebank, searchable: Searchable, nodes: queries.MatchedNodes, why: str
    ) -> Matches:
        pairs = with_examples(nodes.sentence, np.asarray(bank.sentence_rows))
        found = QueryMatches(bank, self, *pairs, searchable, nodes, why)
        if bank.units is None:
            return found
        in_context = zip(found, bank.contexts.at(found.positions), strict=True)
        return found.take(np.array([_touches(each, context.marks) for each, context in in_context], bool))

    def why_unmatched(self, matcher: "Matcher") -> str:
        return " ".join(matcher.matches(self).notes()).removeprefix("No match. ")

    def as_query(self, matcher: "Matcher", label: str) -> tuple[str, TreeSource] | None:
        return self.text, matcher.searchable(parse_query(self.text).kind).source

    def source(self, matcher: "Matcher") -> str:
        return "query, with a single, uncorrected test"


@dataclass(frozen=True, eq=False)
class QueryMatches(Matches):
    """A query's matches. Their `roots` count among the `nodes` that the search found."""

    searchable: Searchable
    nodes: queries.MatchedNodes
    why_none: str

    @property
    def names(self) -> Sequence[str]:
        return list(self.nodes.named)

    def notes(self) -> list[str]:
        if len(self):
            return self.nodes.notes
        elsewhere = "The query has matches, but none in the sentences or examples that were chosen."
        others = (note for note in self.nodes.notes if note != self.why_none)
        return [f"No match. {self.why_none or elsewhere}", *others]

    def node_numbers(self) -> np.ndarray:
        """The top node, and then the named ones in the order of their names."""
        nodes = [self.nodes.top, *(self.nodes.named[name] for name in sorted(self.names))]
        return self.searchable.index().numbers([each[self.roots] for each in nodes])

    def places(self, other: Matches) -> pd.MultiIndex | None:
        """Each match's example and top node, and the nodes that both queries name."""
        if not isinstance(other, QueryMatches) or other.searchable is not self.searchable:
            return None
        shared = (self.nodes.named[name] for name in sorted({*self.names} & {*other.names}))
        nodes = (each[self.roots] for each in (self.nodes.top, *shared))
        return pd.MultiIndex.from_arrays([self.positions, *nodes])

    def _own_aspects(self) -> list[Aspect]:
        kinds: list[Kind] = ["words", "lemmas", "label", "length"]
        if not self.searchable.has_lemmas:
            kinds.remove("lemmas")
        return [Aspect(kind, name) for name in (*self.names, "") for kind in kinds] + self._code_aspects()

    def _code_aspects(self) -> list[Aspect]:
        return [Aspect("code", str(column + 1)) for column in range(max(map(len, self._codes), default=0))]

    @cached_property
    def _codes(self) -> list[list[str]]:
        index = self.searchable.index()
        return index.codes(self.nodes.top[self.roots]) if isinstance(index, ConstituentIndex) else []

    def _values(self, aspect: Aspect) -> list[str]:
        if aspect.kind == "code":
            return ["".join(codes[int(aspect.name) - 1 :][:1]) for codes in self._codes]
        if aspect.kind == "lemmas":
            rows = self.bank.sentence_rows
            return [aspect.of(match, self.searchable.lemmas(rows[match.position])) for match in self]
        if aspect.kind != "label" and not (aspect.kind == "length" and aspect.name):
            return super()._values(aspect)
        index = self.searchable.index()
        nodes = (self.nodes.named[aspect.name] if aspect.name else self.nodes.top)[self.roots].tolist()
        # A word of a dependency tree is as long as the phrase that it heads.
        return [
            index.label(node) if aspect.kind == "label" else str(len(index.words(node))) for node in nodes
        ]

    def _prepare(self, positions: np.ndarray) -> None:
        """A query's match is read from the index, so no example need go through the view."""

    def _match(self, position: int, root: int) -> Match:
        index, row, top = self.searchable.index(), int(self.nodes.sentence[root]), int(self.nodes.top[root])
        named = {name: int(nodes[root]) for name, nodes in self.nodes.named.items()}
        parts = {name: index.positions(node, subtree=False) for name, node in named.items()}
        covered = [*index.positions(top, subtree=False), *(word for own in parts.values() for word in own)]
        start, end = min(covered, default=0), max(covered, default=-1) + 1
        # A named node that spans the whole match, with others inside it, would put every word in focus.
        inner = [own for own in parts.values() if len(own) < end - start] or list(parts.values())
        focus = covered if index.kind == "dependency" else [word for own in inner for word in own]
        locate = partial(self._in_tree, row, (top, *named.values()))
        return Match(
            position, self.searchable.words(row), tuple(sorted(set(focus))), start, end, locate, parts
        )

    def _in_tree(self, row: int, nodes: Sequence[int]) -> InTree:
        tree, context = self.searchable.annotated(row)
        places = [
            each for each in dict.fromkeys(map(self.searchable.index().place, nodes)) if each is not None
        ]
        # A Grew match is words, each of which has its node in the tree.
        node_at = context.word_nodes if context.heads is not None else None
        return InTree(tree, context, tuple(places if node_at is None else [node_at[word] for word in places]))


def with_examples(matched_rows: np.ndarray, example_rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pair of an example and a match that have the same sentence, in the order of the examples."""
    counts = np.bincount(matched_rows, minlength=example_rows.max(initial=0) + 1)
    firsts, sizes = (np.cumsum(counts) - counts)[example_rows], counts[example_rows]
    positions = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return positions, (firsts - (np.cumsum(sizes) - sizes))[positions] + np.arange(len(positions))


def _touches(match: Match, marks: Sequence[Span]) -> bool:
    # The named nodes say what a query is about. Its top node may also hold other examples.
    words = [word for own in match.parts.values() for word in own] or range(match.start, match.end)
    return not marks or any(span.start <= word < span.end for span in marks for word in words)
