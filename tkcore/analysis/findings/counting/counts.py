"""What the test needs of a corpus: where each candidate matches, and the hits and trials of each choice."""

from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from itertools import chain, count
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.choices import ChoiceSet
from tkcore.analysis.findings.counting.choices import ChoiceCounter
from tkcore.analysis.findings.counting.matrices import random_numbers, signatures_of
from tkcore.analysis.findings.counting.packed import Block, Packed, Rows
from tkcore.analysis.findings.counting.spool import Spool
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Ints, offsets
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
    """Some examples. Their `numbers` make the signatures, and are 0 where untested."""

    matcher: Matcher
    numbers: Ints


class Counted(NamedTuple):
    """One shard's patterns and choices. The patterns' `signatures` add up."""

    patterns: Packed
    signatures: Ints
    choices: Block

    @classmethod
    def of(cls, patterns: Packed, choices: Block, numbers: Ints) -> "Counted":
        everyone = Rows.of(np.arange(len(numbers)), len(numbers))
        return cls(patterns, patterns.measured(everyone, partial(signatures_of, numbers=numbers)), choices)


class Counts:
    """The matches of some patterns and choices in every example. Several shards are kept on disk.

    Patterns with the same tested examples share one of the `columns`. The choices are numbered apart.
    `sizes` and `choice_sizes` say how many entries each has.
    """

    def __init__(
        self,
        patterns: Sequence[Pattern],
        terms: Sequence[Terms],
        rows: Rows,
        members: Sequence[Ints],
        shards: Iterable[Counted],
    ) -> None:
        """`members` are the positions of each shard's examples."""
        self._patterns, self._terms = patterns, terms
        self._positions = np.concatenate(members, dtype=np.int32)
        self.rows = Rows(rows.row_of[self._positions], rows.height)
        firsts = iter(offsets(np.array(list(map(len, members)))))
        self._of_patterns, self._of_choices = Spool(), Spool()
        signatures, sizes = np.zeros((2, len(patterns)), np.int64)
        self.choice_sizes = np.zeros(len(terms), np.int64)
        for own, own_signatures, choices in shards:
            first = np.array([next(firsts)])
            self._of_patterns.add(own._replace(firsts=first))
            self._of_choices.add(choices.packed._replace(firsts=first))
            signatures += own_signatures
            sizes += own.sizes
            # The choices of a scope stand together, and share its trials.
            trials = choices.trials.sizes // np.bincount(choices.scope, minlength=1).clip(1)
            self.choice_sizes += choices.hits.sizes + trials[choices.scope]
            self._scope = choices.scope
            del own, choices  # Before the next is counted.
        self.columns, distinct = pd.factorize(signatures)
        self._signatures, self._first = pd.Index(distinct), np.unique(self.columns, return_index=True)[1]
        self.sizes = sizes[self._first]

    @classmethod
    def of_corpus(
        cls, matcher: Matcher, positions: Ints, candidates: CandidateSet, choices: ChoiceSet, runner: Runner
    ) -> "Counts":
        """Count all but the sample, which has been counted. `positions` are those of the tested examples."""
        rows, members = Rows.of(positions, len(matcher.bank)), matcher.sample_and_rest()
        numbers = np.append(random_numbers(rows.height), 0)[rows.row_of]
        rest = Lazy(
            len(members) - 1, lambda at: _Shard(matcher.part(members[at + 1]), numbers[members[at + 1]])
        )
        shards: Iterable[Counted] = [Counted.of(candidates.counted, choices.counted, numbers[members[0]])]
        if rest:
            wanted = candidates.patterns, ChoiceCounter(choices.terms)
            shards = chain(shards, runner.at_most(MOST_SHARDS_AT_ONCE).stream(_count, wanted, rest))
        return cls(candidates.patterns, choices.terms, rows, members, shards)

    def block(self, columns: Ints) -> Packed:
        return self._of_patterns.take(self._first[columns])

    def choice_block(self, choices: Ints) -> Block:
        return Block.taken(self._of_choices.take, self._scope, choices)

    def presence(self, columns: Ints) -> sparse.csc_array:
        """Of the tested examples, as are `shares`. In a large corpus, a column has the sample's first."""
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
        if not isinstance(pattern, Choice):
            found = self._of_patterns.examples(column)
        elif not pattern.terms.is_absent:
            found = _distinct(self._of_choices.examples(column))
        else:
            trials, hits = map(self._of_choices.examples, (len(self._terms) + self._scope[column], column))
            size = int(trials.max(initial=0)) + 1
            found = np.flatnonzero(np.bincount(trials, minlength=size) > np.bincount(hits, minlength=size))
        return np.sort(self._positions.take(found), kind="stable")

    @cached_property
    def _stored(self) -> dict[Pattern | Terms, int]:
        return dict(chain(zip(self._patterns, count()), zip(self._terms, count())))

    @cached_property
    def _numbers(self) -> Ints:
        return random_numbers(self.rows.height)


def _distinct(ascending: Ints) -> Ints:
    return ascending[np.append(True, ascending[1:] != ascending[:-1])[: len(ascending)]]


def _by_its_hits(pattern: Pattern) -> Pattern | Terms:
    return pattern.terms._replace(is_absent=False) if isinstance(pattern, Choice) else pattern


def _count(wanted: Wanted, shard: _Shard) -> Counted:
    (patterns, counter), (matcher, numbers) = wanted, shard
    counted = Counted.of(Packed.of_patterns(matcher, patterns), counter.count(matcher), numbers)
    # A table and its index refer to each other, and so would wait for the collector.
    matcher.forget_places()
    return counted
