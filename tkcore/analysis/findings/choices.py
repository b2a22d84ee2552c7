"""Enumerate choices: of the places with a tag and a property, those with another. Labels play no part."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations, compress
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import is_frequent
from tkcore.analysis.findings.counting.choices import NO_COUNTS, ChoiceCounter
from tkcore.analysis.findings.counting.packed import Block, Rows
from tkcore.analysis.findings.population import Population
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.common.progress import Progress
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.choices.families import Holders, in_common
from tkcore.patterns.choices.places import Places
from tkcore.patterns.choices.terms import AS, BEFORE, HAS, ORDER, UNDER, Property, Terms
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.pattern import ones_at
from tkcore.reading.tables import numbered
from tkcore.views.tagsets import is_known_tag

MOST_CHOICES = 20_000
# Two properties that share so many of their places are one. So are a scope and its tag.
_SAME_PLACES = 0.9
# Sisters that often come in both orders at once, as a conjunct and a conjunction do, are no choice.
_MOST_WITH_BOTH = 1 / 3
# To lack a child is worth saying where at least this share of the scope has it.
_USUAL = 1 / 3
_MARKS = re.compile("[-:]")


@dataclass(frozen=True, eq=False)
class ChoiceSet:
    """The choices that are tested, each by the side that has its property, as `counted` in some `rows`."""

    terms: list[Terms]
    counted: Block
    rows: Rows

    def __len__(self) -> int:
        return len(self.terms)

    def shares(self, choices: Ints) -> Shares:
        return self.counted.take(choices).shares(self.rows)

    def column_of(self, choice: Choice) -> int | None:
        return self._columns.get(choice.terms._replace(is_absent=False))

    @cached_property
    def is_order(self) -> Flags:
        return np.array([bool(each.chosen and each.chosen.is_order) for each in self.terms], bool)

    @cached_property
    def has_other_side(self) -> Flags:
        """Whether a grammar would speak of its opposite too: the other order, no subject, no *that*."""
        is_child = [each.chosen is not None and each.chosen.is_plain_child for each in self.terms]
        return self.is_order | (np.array(is_child, bool) & (self.overall_shares >= _USUAL))

    @cached_property
    def overall_shares(self) -> Floats:
        _, hits, trials = self._totals
        return hits / trials

    @cached_property
    def rarer_sides(self) -> Floats:
        """The examples with a hit, or the misses if they are fewer."""
        examples, hits, trials = self._totals
        return np.minimum(examples, trials - hits)

    @cached_property
    def trials(self) -> sparse.csc_array:
        return self.counted.trials.matrix(*self.rows)

    @cached_property
    def _totals(self) -> tuple[Floats, Floats, Floats]:
        def figures(own: sparse.csc_array) -> Floats:
            return np.array([np.diff(own.indptr), own.sum(axis=0)], np.float32)

        examples, hits = self.counted.hits.measured(self.rows, figures)
        return examples, hits, self.trials.sum(axis=0)[self.counted.scope]

    @cached_property
    def _columns(self) -> dict[Terms, int]:
        return {terms: column for column, terms in enumerate(self.terms)}


NO_CHOICES = ChoiceSet([], NO_COUNTS, Rows(np.zeros(0, np.int32), 0))


class _Scope(NamedTuple):
    """What can be `chosen` in one scope, each with its places on the rarer side as `evidence`."""

    tag: str
    given: tuple[Property, ...]
    chosen: Sequence[Property]
    evidence: Ints


def find_choices(matcher: Matcher, population: Population, least: int, progress: Progress) -> ChoiceSet:
    """Each has at least `least` places on either side. If they are too many, the commonest are kept."""
    scopes = list(_all_scopes(matcher, population, least, progress))
    evidence = np.sort(np.concatenate([[0], *(each.evidence for each in scopes)]))
    too_rare = evidence[max(len(evidence) - 1 - MOST_CHOICES, 0)]
    terms = [
        Terms(tag, given, each)
        for tag, given, chosen, evidence in scopes
        for each in compress(chosen, evidence > too_rare)
    ]
    counted, rows = ChoiceCounter(terms).count(matcher), Rows.of(population.positions, len(matcher.bank))
    kept = np.flatnonzero(counted.hits.measured(rows, lambda hits: is_frequent(hits, population, least)))
    return ChoiceSet([terms[each] for each in kept.tolist()], counted.take(kept), rows)


def _all_scopes(matcher: Matcher, population: Population, least: int, progress: Progress) -> Iterator[_Scope]:
    if (places := matcher.places) is None:
        return
    is_tested = np.zeros(len(places.index), bool)
    is_tested[np.asarray(matcher.bank.sentence_rows)[population.positions]] = True
    is_tested = is_tested[places.index.sentence_of]
    endings = sorted({each for own in places.endings.values() for each in own})
    properties = sorted([*places.frequent(least), *endings], key=lambda each: (each.size, each))
    table = ones_at([places.holders(each).places for each in properties], len(is_tested)).tocsr()
    frequencies = places.tags.at(is_tested).frequencies()
    for tag in progress.track(sorted(tag for tag, count in frequencies.items() if count >= 2 * least)):
        own = places.with_tag(tag)
        own = own[is_tested[own]]
        rows = table[own]
        counts = np.bincount(rows.indices, minlength=len(properties))
        foreign = set(endings).difference(places.endings.get(tag, ()))
        columns = [
            each for each in np.flatnonzero(counts >= least).tolist() if properties[each] not in foreign
        ]
        tagged = _Tagged(tag, own, rows[:, columns], [properties[each] for each in columns], least)
        yield from tagged.scopes()
        yield from tagged.orders(places)


class _Tagged:
    """The places of one tag, and a `table` of them by their frequent properties, the simplest first."""

    def __init__(
        self,
        tag: str,
        nodes: Ints,
        table: sparse.csr_array,
        properties: list[Property],
        least: int,
    ) -> None:
        self._tag, self._nodes, self._least = tag, nodes, least
        self._by_column, self._properties = table.tocsc(), properties
        self._both = (self._by_column.T @ table).toarray().astype(np.int64)
        self._counts = counts = self._both.diagonal()
        is_order = np.array([each.is_order for each in properties], bool)
        is_same = self._both >= _SAME_PLACES * (counts + counts[:, None] - self._both)
        self._is_distinct = ~np.tril(is_same & ~is_order, -1).any(axis=1) & ~is_order
        # Two children that always come together are still two, but NP and NP-SBJ may be one.
        kinds = numbered(
            [f"{each.kind}{len(each.labels)} {_MARKS.split(each.labels[0])[0]}" for each in properties]
        )
        self._is_own_child = ~np.tril(is_same & (kinds == kinds[:, None]), -1).any(axis=1)

    def scopes(self) -> Iterator[_Scope]:
        kinds = np.array([each.kind for each in self._properties], object)
        yield self._scope((), len(self._nodes), self._counts, self._is_distinct & (kinds != UNDER))
        # A place's own role is a choice only among all of its tag. Narrower, it is a scope.
        can_be_chosen = self._is_distinct & (kinds != UNDER) & (kinds != AS)
        for column, given in enumerate(self._properties):
            if self._is_scope(column) and (given.kind != HAS or len(given.labels) == 1):
                yield self._scope((given,), self._counts[column], self._both[column], can_be_chosen)

    def orders(self, places: Places) -> Iterator[_Scope]:
        """Among the places that have both children: in all of them, and in those of each role."""
        roles = [at for at, each in enumerate(self._properties) if each.kind == AS and self._is_scope(at)]
        in_role = self._by_column[:, roles].toarray() > 0
        for order, rows, hits in self._orders(places):
            inside = in_role[rows]
            places_in, hits_in = (np.count_nonzero(each, axis=0).tolist() for each in (inside, inside[hits]))
            within: list[tuple[tuple[Property, ...], int, int]] = [((), len(rows), int(hits.sum()))]
            for role, size, own in zip(roles, places_in, hits_in, strict=True):
                if size <= _SAME_PLACES * len(rows):
                    within.append(((self._properties[role],), size, own))
            for given, size, own in within:
                if (evidence := min(own, size - own)) >= self._least:
                    yield _Scope(self._tag, (*given, *order.children), [order], np.array([evidence]))

    def _orders(self, places: Places) -> Iterator[tuple[Property, Ints, Flags]]:
        """Each with the rows that have its children, and which of those have them in that order."""
        column_of = {each: column for column, each in enumerate(self._properties)}
        for order, column in column_of.items():
            if order.kind == BEFORE and self._is_own_child[child := column_of[order.children[0]]]:
                rows = self._rows(child)
                hits = np.zeros(len(rows), bool)
                hits[in_common(rows, self._rows(column))[0]] = True
                yield order, rows, hits
        children = [at for each, at in column_of.items() if each.kind == HAS and len(each.labels) == 1]
        # A noun and its determiner are in one order whatever their case.
        children = [
            at
            for at in children
            if not ("-" in (name := self._properties[at].labels[0]) and is_known_tag(name))
        ]
        children = [at for at in children if self._is_own_child[at] and places.index.has_word_order]
        held = cache(lambda at: places.children(self._properties[at], self._nodes[self._rows(at)]))
        for one, other in combinations(children, 2):
            if self._both[one, other] < 2 * self._least:
                continue
            shared = in_common(self._rows(one), self._rows(other))
            first, second = map(Holders.at, (held(one), held(other)), shared)
            hits = first.witnesses < second.last_witnesses
            is_either = hits == (second.witnesses < first.last_witnesses)
            # One child may go by both names, and is then in neither order.
            is_one = (first.witnesses == second.witnesses) | (first.last_witnesses == second.last_witnesses)
            if is_either.mean() <= _MOST_WITH_BOTH and not is_one.any():
                labels = *self._properties[one].labels, *self._properties[other].labels
                yield Property(ORDER, labels), self._rows(one)[shared[0]], hits

    def _is_scope(self, column: int) -> bool:
        is_large = 2 * self._least <= self._counts[column] <= _SAME_PLACES * len(self._nodes)
        return bool(is_large and self._is_distinct[column])

    def _rows(self, column: int) -> Ints:
        return self._by_column.indices[slice(*self._by_column.indptr[column : column + 2])]

    def _scope(self, given: tuple[Property, ...], size: int, hits: Ints, allowed: Flags) -> _Scope:
        evidence = np.minimum(hits, size - hits)
        columns = np.flatnonzero(allowed & (evidence >= self._least))
        chosen = [self._properties[each] for each in columns.tolist()]
        return _Scope(self._tag, given, chosen, evidence[columns])
