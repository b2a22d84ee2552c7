"""Keeping only the sentences with some values of a key, or with a number in a range."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.formats.reader import some_of
from tkcore.labels.metadata import Metadata
from tkcore.labels.numbers import number_in, odd_numbers_note, plain_number, written

_RANGE = re.compile(r"(.*?)\.\.(.*)")


@dataclass(frozen=True)
class Filter:
    """Keeps the `values` if there are any, and otherwise the numbers from `low` to `high`, both included."""

    key: str
    values: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    def __post_init__(self) -> None:
        if not self.values and self.low is None and self.high is None:
            raise InputError(f"the filter on {self.key} needs some values, or one end of a range")
        if self.low is not None and self.high is not None and self.low > self.high:
            raise InputError(f"the range of {self.key} must start with its lower end: {self}")

    def __str__(self) -> str:
        if self.values:
            return f"{self.key} is {' or '.join(self.values)}"
        if self.high is None:
            return f"{self.key} is at least {written(self.low or 0)}"
        if self.low is None:
            return f"{self.key} is at most {written(self.high)}"
        return f"{self.key} is from {written(self.low)} to {written(self.high)}"

    def accepts(self, value: str) -> bool:
        if value in self.values:
            return True
        if (number := number_in(value)) is None:
            return False
        if self.values:
            return written(number) in self.values
        return (self.low is None or self.low <= number) and (self.high is None or number <= self.high)

    def resolved(self, metadata: Metadata) -> "Filter":
        """With the key as the files spell it. A value that never occurs is refused, as it may be misspelt."""
        key = metadata.resolve(self.key, "filter by")
        present = set(metadata.values(key)) - {""}
        numbers = {written(number) for value in present if (number := number_in(value)) is not None}
        if not self.values and not numbers:
            raise InputError(f"{key} has no numbers to take a range of, only {some_of(sorted(present))}")
        # The command line cannot tell a list from one value that holds a comma.
        values = [
            each
            for value in map(composed, self.values)
            for each in ([value] if value in present else value.split(","))
        ]
        if unknown := [value for value in values if value not in present | numbers]:
            known = ", ".join(sorted(present)[:40])
            raise InputError(f"no sentence has the value {unknown[0]!r} for {key}. Its values are: {known}")
        return replace(self, key=key, values=tuple(values))


def filters_of(where: Mapping[str, Any] | None) -> tuple[Filter, ...]:
    """From `read`'s argument: for each key a value, a list of values, or a tuple (low, high)."""
    if not isinstance(where, Mapping | None):
        raise InputError(f"where must be a dict, such as {{'genre': ['news']}}, not {where!r}")
    return tuple(_filter_of(str(key), wanted) for key, wanted in (where or {}).items())


def _filter_of(key: str, wanted: Any) -> Filter:
    if isinstance(wanted, tuple) and len(wanted) == 2 and all(isinstance(end, Real | None) for end in wanted):
        low, high = (float(end) if end is not None and math.isfinite(end) else None for end in wanted)
        return Filter(key, low=low, high=high)
    values = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    return Filter(
        key, tuple(written(float(each)) if isinstance(each, Real) else str(each) for each in values)
    )


def parse_filters(texts: Sequence[str]) -> tuple[Filter, ...]:
    """From `KEY=VALUE` and `KEY=LOW..HIGH`, where either end may be left out. A key's values add up."""
    ranges, values = [], dict[str, list[str]]()
    for text in texts:
        key, _, wanted = text.partition("=")
        if not key or not wanted:
            raise InputError(f"a filter is KEY=VALUE or KEY=LOW..HIGH, not {text!r}")
        ends = _RANGE.fullmatch(wanted)
        if ends and all(not end or plain_number(end) is not None for end in ends.groups()):
            ranges.append(Filter(key, low=plain_number(ends[1]), high=plain_number(ends[2])))
        else:
            values.setdefault(key, []).append(wanted)
    return (*(Filter(key, tuple(wanted)) for key, wanted in values.items()), *ranges)


def apply_filters(metadata: Metadata, filters: Sequence[Filter]) -> tuple[list[int], list[str]]:
    """The positions of the sentences that pass them all, and notes on those that did not."""
    kept, notes = list(range(len(metadata.sentences))), []
    for each in filters:
        column = metadata.values(each.key)
        counts = Counter(column[position] for position in kept)
        accepted = set(filter(each.accepts, counts))
        kept = [position for position in kept if column[position] in accepted]
        notes += _notes(each, counts, accepted)
        if not kept:
            raise InputError(f"no sentence is left where {each}")
    return kept, notes


def _notes(applied: Filter, counts: Counter[str], accepted: set[str]) -> list[str]:
    kept = sum(counts[value] for value in accepted)
    note = f"Kept the {kept:,} of {counts.total():,} sentences where {applied}."
    if counts[""]:
        note += f" Of the others, {counts['']:,} have no value for it."
    if applied.values:
        return [note, *odd_numbers_note(applied.key, accepted.difference(applied.values))]
    if strays := [value for value in counts if value and number_in(value) is None]:
        note += f" These values are not numbers, and were left out: {some_of(strays)}."
    return [note, *odd_numbers_note(applied.key, counts)]
