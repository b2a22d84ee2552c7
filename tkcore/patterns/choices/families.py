"""The places that have each property of one kind, such as each kind of daughter.

Say that node 0 has the daughters 1 and 4, which are an NP-SBJ and an NP. Those are two entries. The first
goes by two names, so node 0 holds (has NP-SBJ) with the witness 1, and (has NP) with 1 and 4.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from tkcore.common.jit import EMPTY, Ints, PairTable, Runs, bucket, compiled, find_slot, offsets, pair_table
from tkcore.trees.columns import Column


class Holders(NamedTuple):
    """Places in order, each with the first and the last node that gives it some property."""

    places: Ints
    witnesses: Ints
    last_witnesses: Ints

    @classmethod
    def empty(cls, size: int = 0) -> "Holders":
        return cls._make(np.empty(size, np.int32) for _ in cls._fields)

    def at(self, chosen: slice | np.ndarray) -> "Holders":
        return Holders._make(each[chosen] for each in self)


class Names(NamedTuple):
    """Any number of `texts` for each entry: those in the row of `lists` that its code gives."""

    texts: np.ndarray
    lists: Runs
    codes: Ints

    @classmethod
    def of(cls, column: Column, names_of: Callable[[str], Sequence[str]] | None = None) -> "Names":
        """Unless `names_of` says otherwise, a text is its own only name, and "" has none."""
        if names_of is None:
            is_named = column.texts != ""
            lists = Runs(offsets(is_named), np.flatnonzero(is_named).astype(np.int32))
            return cls(column.texts, lists, column.codes)
        names = [list(filter(None, names_of(text))) for text in column.texts.tolist()]
        texts, codes = Column.of(chain.from_iterable(names))
        starts = offsets(np.fromiter(map(len, names), np.int64, len(names)))
        return cls(texts, Runs(starts, codes.astype(np.int32)), column.codes)

    def at(self, entries: np.ndarray) -> "Names":
        return self._replace(codes=self.codes[entries])


class _Entries(NamedTuple):
    """In the order of their places. Each has a row of the `first` labels, and one of the `second`."""

    places: Ints
    witnesses: Ints
    first_rows: Ints
    second_rows: Ints
    first: Runs
    second: Runs


class Family:
    """All the properties of one kind and number of labels. Entry n gives `places[n]` the labels at n."""

    def __init__(self, places: Ints, witnesses: Ints, *labels: Names) -> None:
        """At most two labels. A place's entries are in the order of their witnesses."""
        self._texts = [each.texts for each in labels]
        self._codes = [{text: code for code, text in enumerate(each)} for each in self._texts]
        alike = Names.of(Column.filled("any", len(places)))
        first, second, *_ = *labels, alike, alike
        order = slice(None) if (places[1:] >= places[:-1]).all() else bucket(places, 0)[0]
        columns = (each[order].astype(np.int32) for each in (places, witnesses, first.codes, second.codes))
        entries = _Entries._make([*columns, first.lists, second.lists])
        most = _count_labels(entries)
        numbers, sizes = np.empty(most, np.int32), np.zeros(most, np.int32)
        table = pair_table(min(most, len(first.texts) * len(second.texts)))
        keys = _number(entries, table, numbers, sizes)
        self._number_of = dict(zip(keys.tolist(), range(len(keys)), strict=True))
        self._keys, self._starts = keys, offsets(sizes[: len(keys)])
        self._holders = Holders.empty(self._starts[-1])
        _deal(entries, numbers, self._starts, self._holders)

    def frequent(self, least: int) -> Iterator[tuple[str, ...]]:
        codes = np.divmod(self._keys[np.diff(self._starts) >= least], 1 << 32)
        return zip(*(texts[each] for texts, each in zip(self._texts, codes, strict=False)), strict=True)

    def holders(self, labels: Sequence[str]) -> Holders:
        first, second, *_ = *(own.get(each, -1) for own, each in zip(self._codes, labels, strict=True)), 0, 0
        number = self._number_of.get(first << 32 | second)
        return (
            Holders.empty() if number is None else self._holders.at(slice(*self._starts[number : number + 2]))
        )


@compiled
def _count_labels(entries: _Entries) -> int:
    first, second, count = entries.first.starts, entries.second.starts, 0
    for entry, row in enumerate(entries.first_rows):
        other = entries.second_rows[entry]
        count += (first[row + 1] - first[row]) * (second[other + 1] - second[other])
    return count


@compiled
def _number(entries: _Entries, table: PairTable, numbers: Ints, sizes: Ints) -> Ints:
    """Number the property of each pair of labels in turn, and count its places. Returns each one's key."""
    first, second = entries.first, entries.second
    keys, latest = np.empty(len(numbers), np.int64), np.empty(len(numbers), np.int32)
    done = count = 0
    for entry, place in enumerate(entries.places):
        row, other = entries.first_rows[entry], entries.second_rows[entry]
        for one in range(first.starts[row], first.starts[row + 1]):
            for two in range(second.starts[other], second.starts[other + 1]):
                key = np.int64(first.numbers[one]) << 32 | second.numbers[two]
                slot = find_slot(table.keys, key)
                if table.keys[slot] == EMPTY:
                    table.keys[slot], table.values[slot], keys[count], latest[count] = key, count, key, EMPTY
                    count += 1
                numbers[done] = number = table.values[slot]
                sizes[number] += latest[number] != place
                latest[number] = place
                done += 1
    return keys[:count].copy()


@compiled
def _deal(entries: _Entries, numbers: Ints, starts: Ints, holders: Holders) -> None:
    first, second = entries.first.starts, entries.second.starts
    cursors, latest, done = starts.copy(), np.full(len(starts), EMPTY, np.int32), 0
    for entry, place in enumerate(entries.places):
        row, other = entries.first_rows[entry], entries.second_rows[entry]
        for _ in range((first[row + 1] - first[row]) * (second[other + 1] - second[other])):
            number = numbers[done]
            if latest[number] != place:
                latest[number] = holders.places[cursors[number]] = place
                holders.witnesses[cursors[number]] = entries.witnesses[entry]
                cursors[number] += 1
            holders.last_witnesses[cursors[number] - 1] = entries.witnesses[entry]
            done += 1


def in_common(one: Ints, other: Ints) -> tuple[Ints, Ints]:
    """Of two ascending arrays of places: where each has those that both have."""
    found = np.empty((2, min(len(one), len(other)) + 1), np.int32)
    count = _merge(one.astype(np.int32, copy=False), other.astype(np.int32, copy=False), found)
    return found[0, :count], found[1, :count]


@compiled
def _merge(one: Ints, other: Ints, found: Ints) -> int:
    left = right = count = 0
    while left < len(one) and right < len(other):
        found[0, count], found[1, count] = left, right
        first, second = one[np.uint64(left)], other[np.uint64(right)]
        count += first == second
        left += first <= second
        right += first >= second
    return count
