"""Keeping only the sentences with some values of a key, or with a number in a range."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from numbers import Real
from typing import Any

from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.formats.reader import some_of
from tkcore.labels.metadata import Metadata
from tkcore.labels.numbers import NumberColumn, is_date, is_number, typed_parts, written, written_parts
from tkcore.labels.spellings import Parts, plain_number

_RANGE = re.compile(r"(.*?)\.\.(.*)")


@dataclass(frozen=True)
class Filter:
    """A condition on one key of the metadata.

    It keeps the `values` if there are any, and otherwise the numbers from `low` to `high`, both included. An
    end may be a date such as "2020-03". A year or a month stands for all its days.
    """

    key: str
    values: tuple[str, ...] = ()
    low: float | str | None = None
    high: float | str | None = None

    def __post_init__(self) -> None:
        if not self.values and self.low is None and self.high is None:
            raise InputError(f"the filter on {self.key} needs some values, or one end of a range")
        low, high = self._ends
        if low and high and low[: len(high)] > high:
            raise InputError(f"the range of {self.key} must start with its lower end: {self}")

    def __str__(self) -> str:
        if self.values:
            return f"{self.key} is {' or '.join(self.values)}"
        low, high = (end and written_parts(end) for end in self._ends)
        if low and high:
            return f"{self.key} is from {low} to {high}"
        return f"{self.key} is at least {low}" if low else f"{self.key} is at most {high}"

    @property
    def _ends(self) -> list[Parts]:
        """An open end has no parts."""
        ends = [
            typed_parts(end) if isinstance(end, str) else () if end is None else (end,)
            for end in (self.low, self.high)
        ]
        if None in ends:
            raise InputError(
                f"the ends of a range of {self.key} must be numbers, or dates such as 2020-03-31"
            )
        return [end or () for end in ends]

    def accepted(self, column: NumberColumn) -> set[str]:
        """The values that pass, as they are written."""
        spans = [[parts, parts] for value in self.values if (parts := typed_parts(value))]
        spans = spans if self.values else [self._ends]
        if column.doubtful and any(len(end) > 1 for span in spans for end in span):
            raise InputError(
                f"no value of {self.key} tells whether {column.doubtful[0]} starts with the day or "
                "the month. Write the dates year first, as in 2020-03-31"
            )
        return set(self.values) | {
            value
            for value, parts in column.parts.items()
            if any(low <= parts and parts[: len(high)] <= high for low, high in spans)
        }

    def resolved(self, metadata: Metadata) -> "Filter":
        """With the key as the files spell it. A value that never occurs is refused, as it may be misspelt."""
        key = metadata.resolve(self.key, "filter by")
        present = set(metadata.values(key)) - {""}
        column = NumberColumn(present)
        if not self.values and not column.parts:
            raise InputError(f"{key} has no numbers to take a range of, only {some_of(sorted(present))}")
        # The command line cannot tell a list from one value that holds a comma.
        typed = map(composed, self.values)
        values = [each for value in typed for each in ([value] if value in present else value.split(","))]
        for value in values:
            if value not in present and present.isdisjoint(Filter(key, (value,)).accepted(column)):
                known = ", ".join(sorted(present)[:40])
                raise InputError(f"no sentence has the value {value!r} for {key}. Its values are: {known}")
        return replace(self, key=key, values=tuple(values))


def filters_of(where: Mapping[str, Any] | None) -> tuple[Filter, ...]:
    """From `read`'s argument: for each key a value, a list of values, or a tuple (low, high)."""
    if not isinstance(where, Mapping | None):
        raise InputError(f"where must be a dict, such as {{'genre': ['news']}}, not {where!r}")
    return tuple(_filter_of(str(key), wanted) for key, wanted in (where or {}).items())


def _filter_of(key: str, wanted: Any) -> Filter:
    if isinstance(wanted, tuple) and len(wanted) == 2 and all(map(_is_end, wanted)):
        return range_filter(key, *wanted)
    values = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
    return Filter(
        key, tuple(written(float(each)) if isinstance(each, Real) else str(each) for each in values)
    )


def _is_end(end: object) -> bool:
    return isinstance(end, Real | date | None) or (isinstance(end, str) and is_date(end))


def parse_filters(texts: Sequence[str]) -> tuple[Filter, ...]:
    """From `KEY=VALUE` and `KEY=LOW..HIGH`, where either end may be left out. A key's values add up."""
    ranges, values = [], dict[str, list[str]]()
    for text in texts:
        key, _, wanted = text.partition("=")
        if not key or not wanted:
            raise InputError(f"a filter is KEY=VALUE or KEY=LOW..HIGH, not {text!r}")
        ends = _RANGE.fullmatch(wanted)
        if ends and all(not end or typed_parts(end) for end in ends.groups()):
            ranges.append(range_filter(key, *ends.groups()))
        else:
            values.setdefault(key, []).append(wanted)
    return (*(Filter(key, tuple(wanted)) for key, wanted in values.items()), *ranges)


def range_filter(key: str, low: Any, high: Any) -> Filter:
    """From numbers or dates, or their text. None, "" and infinity leave an end open."""

    def end(given: Any) -> float | str | None:
        if isinstance(given, Real):
            return float(given) if math.isfinite(given) else None
        text = f"{given:%Y-%m-%d}" if isinstance(given, date) else (given or "").strip()
        return text or None if (number := plain_number(text)) is None else number

    return Filter(key, low=end(low), high=end(high))


def apply_filters(metadata: Metadata, filters: Sequence[Filter]) -> tuple[list[int], list[str]]:
    """The positions of the sentences that pass them all, and notes on those that did not."""
    kept, notes = list(range(len(metadata.sentences))), []
    for each in filters:
        column = metadata.values(each.key)
        counts = Counter(column[position] for position in kept)
        numbers = NumberColumn(column)
        accepted = each.accepted(numbers)
        kept = [position for position in kept if column[position] in accepted]
        notes += _notes(each, counts, accepted, numbers)
        if not kept:
            raise InputError(f"no sentence is left where {each}")
    return kept, notes


def _notes(applied: Filter, counts: Counter[str], accepted: set[str], numbers: NumberColumn) -> list[str]:
    kept = sum(counts[value] for value in accepted)
    note = f"Kept the {kept:,} of {counts.total():,} sentences where {applied}."
    if counts[""]:
        note += f" Of the others, {counts['']:,} have no value for it."
    if applied.values:
        return [note, *(numbers.checked(applied.key) if accepted - set(applied.values) else ())]
    if strays := [value for value in counts if value and not is_number(value)]:
        note += f" These values are not numbers, and were left out: {some_of(strays)}."
    return [note, *numbers.checked(applied.key)]
