"""Count given choices in a treebank: each example's places in each scope, and its hits among them.

Say that the scope is the verbs, and that sentence 0 has two, of which one has an object, and sentence 1 has
one, with an object. Their trials are 2 and 1, and the hits of `(has obj)` are 1 and 1.

Each property is a row of bits over the places of a tag: here 0 1 1. The places of a scope, and its hits, are
the bits that some rows share.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.counting.packed import NOTHING, Block, Packed
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import EMPTY, NOUGHT, Ints, Runs, compiled, offsets, with_room
from tkcore.common.jit.bits import ONE, Words, lowest_bit, set_bit
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.choices.places import Places
from tkcore.patterns.choices.terms import Property, Terms
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.pattern import ones_at
from tkcore.trees.columns import Column

NO_COUNTS = Block(NOTHING, np.zeros(0, np.int32))


class _Tagged(NamedTuple):
    """The `columns` with one tag. The `needs` of each are the rows of its `properties`."""

    tag: str
    columns: Ints
    properties: list[Property]
    needs: Runs


class ChoiceCounter:
    """Some choices, ready to be counted in any shard.

    Which choices share a scope depends on the terms alone, so that the counts of shards fit together.
    """

    def __init__(self, terms: Sequence[Terms]) -> None:
        scopes = Column.of(each[:2] for each in terms)
        self._terms, self._scope = terms, scopes.codes.astype(np.int32)
        by_tag: dict[str, dict[int, Sequence[Property | None]]] = defaultdict(dict)
        for column, (tag, given, chosen, _) in enumerate(terms):
            by_tag[tag][column] = *given, chosen
        for column, (tag, given) in enumerate(scopes.texts, len(terms)):
            by_tag[tag][column] = given
        self._tags = []
        for tag, own in by_tag.items():
            properties, rows = Column.of(each for needed in own.values() for each in needed)
            needs = Runs(offsets(np.array(list(map(len, own.values())))), rows.astype(np.int32))
            self._tags.append(_Tagged(tag, np.array(list(own)), properties.tolist(), needs))

    def count(self, matcher: Matcher) -> Block:
        if not self._terms:
            return NO_COUNTS
        places = matcher.places
        assert places is not None
        example_of = np.full(len(places.index), EMPTY, np.int32)
        example_of[np.asarray(matcher.bank.sentence_rows)] = np.arange(len(matcher.bank))
        bit_of = np.full(len(places.tags.codes), EMPTY, np.int32)
        counted = Packed.beside([_count_tag(each, places, example_of, bit_of) for each in self._tags])
        counted = counted.take(np.argsort(np.concatenate([each.columns for each in self._tags])))
        return self._as_checked(counted, matcher)

    def _as_checked(self, counted: Packed, matcher: Matcher) -> Block:
        """Those with hits that the user rejected are counted again, each in a scope of its own."""
        terms, scope = self._terms, self._scope.copy()
        rejected = {
            each.terms._replace(is_absent=False) for each in matcher.rejected if isinstance(each, Choice)
        }
        if not (checked := [at for at, each in enumerate(terms) if each in rejected] if rejected else []):
            return Block(counted, scope)
        new = shares_of(matcher, [Choice(str(terms[each])) for each in checked])
        width = len(counted.sizes)
        columns = np.r_[np.arange(width), width + new.size + new.scope]
        columns[checked] = width + np.arange(new.size)
        scope[checked] = width - len(terms) + new.scope
        both = Packed.beside([counted, Packed.of([new.hits, new.trials])])
        # Taking them all numbers the scopes as in any other block.
        return Block(both.take(columns), scope).take(np.arange(len(terms)))


def _count_tag(tagged: _Tagged, places: Places, example_of: Ints, bit_of: Ints) -> Packed:
    """`bit_of` has EMPTY for every node, and is left so."""
    own = places.with_tag(tagged.tag)
    examples = example_of[places.index.sentence_of[own]]
    order = np.argsort(examples, kind="stable")[np.count_nonzero(examples == EMPTY) :]
    own, examples = own[order], examples[order].astype(np.uint16)
    bit_of[own] = np.arange(len(own))
    # The last row has every place.
    rows = np.zeros((len(tagged.properties) + 1, len(own) // 64 + 1), np.uint64)
    for row, holders in enumerate([*(places.holders(each).places for each in tagged.properties), own]):
        _set_bits(rows[row], holders, bit_of)
    bit_of[own] = EMPTY
    starts, entries = _shared_bits(rows, tagged.needs, examples)
    return Packed(entries[: starts[-1]], starts[None], np.zeros(1, int))


@compiled
def _set_bits(row: Words, places: Ints, bit_of: Ints) -> None:
    for place in places:
        if bit_of[place] != EMPTY:
            set_bit(row, bit_of[place])


@compiled
def _shared_bits(rows: Words, needs: Runs, examples: Ints) -> Runs:
    """For each column, the example of each place that is in all the rows that it needs."""
    starts, found = np.zeros(len(needs.starts), np.int64), np.empty(0, np.uint16)
    shared, filled = np.empty(rows.shape[1], np.uint64), NOUGHT
    for column in range(len(starts) - 1):
        found = with_room(found, filled, len(examples))
        for at in range(len(shared)):
            shared[at] = rows[len(rows) - 1, at]
        for need in range(needs.starts[column], needs.starts[column + 1]):
            row = rows[needs.numbers[need]]
            for at in range(len(shared)):
                shared[at] &= row[at]
        for at in range(len(shared)):
            word = shared[at]
            while word:
                found[np.uint64(filled)] = examples[np.uint64(64 * at + lowest_bit(word))]
                filled += 1
                word &= word - ONE
        starts[column + 1] = filled
    return Runs(starts, found)


def shares_of(matcher: Matcher, choices: Sequence[Choice]) -> Shares:
    """Of any choices, from their matches."""
    hits, misses = (
        ones_at([matcher.matches(each).positions for each in side], len(matcher.bank))
        for side in (choices, [each.opposite for each in choices])
    )
    hits.sum_duplicates()
    misses.sum_duplicates()
    return Shares(hits, sparse.csc_array(hits + misses), np.arange(len(choices)))
