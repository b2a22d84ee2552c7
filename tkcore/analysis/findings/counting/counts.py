"""What the test needs of a corpus: where each candidate matches, and the hits and trials of each choice."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.counting.choices import ChoiceCounter
from tkcore.analysis.findings.counting.matrices import random_numbers, signatures_of
from tkcore.analysis.findings.counting.packed import Block, Packed, Rows, Spool
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Ints
from tkcore.common.runner import Runner
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.choices.terms import Terms
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.pattern import Pattern
from tkcore.trees.columns import Lazy

# Each shard that is being counted takes a few hundred megabytes.
MOST_SHARDS_AT_ONCE = 4
Wanted = tuple[Sequence[Pattern], ChoiceCounter]


class _Shard(NamedTuple):
    """Some examples from the `first` on. Their `numbers` make the signatures, and are 0 where untested."""

    matcher: Matcher
    first: int
    numbers: Ints


class Counted(NamedTuple):
    """One shard: the columns of the candidates, of the hits and of the trials. `signatures` add up."""

    packed: Packed
    signatures: Ints
    scope: Ints


class Counts:
    """The matches of some patterns and choices in every example. Several shards are kept on disk.

    Patterns with the same tested examples share one of the `columns`. The choices are numbered apart.
    `sizes` and `choice_sizes` are their numbers of matches and of hits.
    """

    def __init__(
        self, patterns: Sequence[Pattern], terms: Sequence[Terms], rows: Rows, shards: Iterable[Counted]
    ) -> None:
        self._patterns, self._terms, self.rows = patterns, terms, rows
        shards = iter(shards)
        packed, signatures, self._scope = next(shards)
        sizes = np.diff(packed.starts[0])
        self._store: Packed | Spool = packed
        for shard in shards:
            if isinstance(self._store, Packed):
                self._store = Spool()
                self._store.add(packed)
            self._store.add(shard.packed)
            signatures, sizes = signatures + shard.signatures, sizes + np.diff(shard.packed.starts[0])
        self.columns, distinct = pd.factorize(signatures)
        self._signatures, self._first = pd.Index(distinct), np.unique(self.columns, return_index=True)[1]
        self.sizes, self.choice_sizes = sizes[self._first], sizes[len(patterns) :][: len(terms)]

    @classmethod
    def of_corpus(
        cls,
        matcher: Matcher,
        positions: Ints,
        patterns: Sequence[Pattern],
        terms: Sequence[Terms],
        runner: Runner,
    ) -> "Counts":
        """Count every shard. `positions` are those of the tested examples."""
        rows, spans = Rows.of(positions, len(matcher.bank)), matcher.shards()
        numbers = np.append(random_numbers(rows.height), 0)[rows.row_of]
        wanted = patterns, ChoiceCounter(terms)
        if not matcher.is_large:
            return cls(patterns, terms, rows, [_count(wanted, _Shard(matcher, 0, numbers))])

        def shard(at: int) -> _Shard:
            span = spans[at]
            return _Shard(matcher.part(span), span.start, numbers[span.start : span.stop])

        runner, shards = runner.at_most(MOST_SHARDS_AT_ONCE), Lazy(len(spans), shard)
        return cls(patterns, terms, rows, runner.stream(_count_and_free, wanted, shards))

    @classmethod
    def of_matrices(
        cls,
        patterns: Sequence[Pattern],
        presence: sparse.csc_array,
        columns: Ints,
        terms: Sequence[Terms],
        choices: Block,
    ) -> "Counts":
        """Where every example is tested, and has been counted already. Each pattern has one of `columns`."""
        examples = presence.shape[0]
        packed = Packed.beside([Packed.of([presence]).take(columns), choices.packed])
        counted = Counted(packed, signatures_of(presence, random_numbers(examples))[columns], choices.scope)
        return cls(patterns, terms, Rows.of(np.arange(examples), examples), [counted])

    def block(self, columns: Ints) -> Packed:
        return self._store.take(self._first[columns])

    def choice_block(self, choices: Ints) -> Block:
        return Block.taken(self._store, self._scope, choices, len(self._patterns))

    def presence(self, columns: Ints) -> sparse.csc_array:
        """Of the tested examples, as are `shares`."""
        return self.block(columns).matrix(*self.rows)

    def some(self, count: int) -> Ints:
        """About so many of the columns, evenly spread."""
        return np.arange(0, len(self.sizes), len(self.sizes) // count + 1)

    def shares(self, choices: Ints) -> Shares:
        return self.choice_block(choices).shares(self.rows)

    def column_of(self, presence: sparse.csc_array) -> list[int | None]:
        """For any patterns, by their tested examples: the column that has the same ones, if there is one."""
        columns = self._signatures.get_indexer(signatures_of(presence, self._numbers))
        return [None if each < 0 else each for each in columns.tolist()]

    def __contains__(self, pattern: Pattern) -> bool:
        return _by_its_hits(pattern) in self._stored

    def examples_with(self, pattern: Pattern) -> Ints:
        """The positions among all the examples, tested or not. A choice may be either side of one."""
        column = self._stored[_by_its_hits(pattern)]
        if not (isinstance(pattern, Choice) and pattern.terms.is_absent):
            return self._store.take(np.array([column])).matrix(*self._all).indices
        return self.choice_block(np.array([column - len(self._patterns)])).shares(self._all).misses().indices

    @cached_property
    def _stored(self) -> dict[Pattern | Terms, int]:
        stored: list[Pattern | Terms] = [*self._patterns, *self._terms]
        return {each: column for column, each in enumerate(stored)}

    @cached_property
    def _all(self) -> Rows:
        return Rows.of(np.arange(len(self.rows.row_of)), len(self.rows.row_of))

    @cached_property
    def _numbers(self) -> Ints:
        return random_numbers(self.rows.height)


def _by_its_hits(pattern: Pattern) -> Pattern | Terms:
    return pattern.terms._replace(is_absent=False) if isinstance(pattern, Choice) else pattern


def _count(wanted: Wanted, shard: _Shard) -> Counted:
    (patterns, counter), (matcher, first, numbers) = wanted, shard
    packed, signatures = _present(matcher.presence(patterns), numbers)
    choices = counter.count(matcher)
    return Counted(Packed.beside([packed, choices.packed], first), signatures, choices.scope)


def _present(presence: sparse.csc_array, numbers: Ints) -> tuple[Packed, Ints]:
    return Packed.of([presence]), signatures_of(presence, numbers)


def _count_and_free(wanted: Wanted, shard: _Shard) -> Counted:
    counted = _count(wanted, shard)
    # A table and its index refer to each other, and so would wait for the collector.
    shard.matcher.bank.sentences.indexes.clear()
    return counted
