"""A column of metadata as numbers. A date is its year with a fraction, in which each month is a twelfth."""

import math
import re
from calendar import monthrange
from collections.abc import Callable, Iterable, Mapping

import numpy as np

from tkcore.common.errors import InputError
from tkcore.formats.reader import some_of
from tkcore.labels.spellings import Parts, plain_number, readings

_ISO_DATE = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])(?:-\d\d)?")
_NUMERIC_SHARE = 2 / 3
_FIRST_YEAR, _LAST_YEAR = 600, 2100
_DIGITS = 9
_MOST = 0.8
# A number is far off if its distance from all the others is so many times their range.
_FAR_OFF = 10


class NumberColumn:
    """The values of one key as numbers or dates.

    Whether 01/02/2024 is in February, and 1,500 above a thousand, is told by the values that can be read in
    only one way. Where those do not tell, the value is `doubtful`, and of such a date only the year is kept.
    """

    def __init__(self, values: Iterable[str]) -> None:
        found = {value: both for value in set(values) if any(both := readings(value))}
        ways = {both.index(None) for both in found.values() if None in both}
        self.parts: dict[str, Parts] = {}
        self.doubtful: list[str] = []
        for value, (english, continental) in sorted(found.items()):
            parts = (continental or english if ways == {0} else english or continental) or ()
            if english and continental and english != continental and len(ways) != 1:
                self.doubtful.append(value)
                parts = parts[:1]
            self.parts[value] = parts
        self.numbers = {value: number_of(parts) for value, parts in self.parts.items()}
        self.are_dates = any(len(parts) > 1 for parts in self.parts.values())

    def checked(self, key: str) -> list[str]:
        """Notes on how the odd values were read. A number that may be wrong a thousandfold is refused."""
        notes, has_hundreds = [], any(len(value) == 3 and value.isdecimal() for value in self.parts)
        for value in self.doubtful:
            english, continental = (parts or () for parts in readings(value))
            either = f"{value} in {key} may be {written_parts(english)} or {written_parts(continental)}"
            if len(english) > 1:
                notes = [f"{either}, so only the year of such dates was used. Write them year first."]
            elif "," in value or has_hundreds:
                raise InputError(
                    f"{either}, and no other value tells which. Leave out marks between thousands"
                )
            else:
                notes = [f"{either}. The point was taken for a decimal point."]
        if odd := [
            f"{value} as {written_parts(parts)}" for value, parts in self.parts.items() if is_odd(value)
        ]:
            notes.append(f"Some values of {key} are not plain numbers, and were read so: {some_of(odd)}.")
        return notes


def number_of(parts: Parts) -> float:
    if len(parts) == 1:
        return float(parts[0])
    year, month, day = map(int, (*parts, 1)[:3])
    return round(year + (month - 1 + (day - 1) / monthrange(year, month)[1]) / 12, _DIGITS)


def is_date(value: str) -> bool:
    """Whether it is a month or a day, written year first."""
    return bool(_ISO_DATE.fullmatch(value.strip()))


def typed_parts(text: str) -> Parts | None:
    """A number or a date as it is typed in a filter or a list of bins, where only one spelling is taken."""
    if is_date(text):
        return parts if len(parts := readings(text)[0] or ()) > 1 else None
    return None if (number := plain_number(text)) is None else (number,)


def is_number(value: str) -> bool:
    return any(readings(value))


def is_odd(value: str) -> bool:
    return typed_parts(value) is None and is_number(value)


def are_numbers(counts: Mapping[str, int]) -> bool:
    """Whether a column with these counts of values is one of numbers, though a few entries may be none."""
    allowed = (1 - _NUMERIC_SHARE) * sum(counts.values()) + 1e-9
    for value, count in counts.items():
        allowed -= count * (not is_number(value))
        if allowed < 0:
            return False
    return bool(counts)


def are_years(low: float, high: float) -> bool:
    """Whether numbers with these extremes look like years."""
    return low % 1 == high % 1 == 0 and low >= _FIRST_YEAR and high <= _LAST_YEAR


def are_mostly_years(distinct: np.ndarray) -> bool:
    """A few may be mistyped."""
    return bool(np.mean((distinct >= _FIRST_YEAR) & (distinct <= _LAST_YEAR)) >= _MOST)


def refuse_far_off(key: str, numbers: np.ndarray, place: Callable[[int], tuple[str, int]]) -> None:
    """One mistyped year would flatten every line. `place` gives the file and line of a number."""
    distinct = np.unique(numbers[~np.isnan(numbers)])
    if len(distinct) < 2:
        return
    cut = int(np.diff(distinct).argmax()) + 1
    few, rest = sorted((distinct[:cut], distinct[cut:]), key=len)
    gap, is_far = distinct[cut] - distinct[cut - 1], False
    if len(rest) >= _MOST * len(distinct):
        is_far = gap > _FAR_OFF * np.ptp(rest)
        if are_mostly_years(rest):
            is_far = gap > max(np.ptp(rest), _FIRST_YEAR) and not are_mostly_years(few)
    if is_far:
        reason = f"{key} is {written(few[0])} here, but runs from {rest[0]:.6g} to {rest[-1]:.6g} elsewhere"
        advice = "So distant a number would hide any change. Correct it, or filter it out"
        raise InputError(f"{reason}. {advice}", *place(int(np.argmax(numbers == few[0]))))


def written(number: float, as_date: bool = False) -> str:
    """As a date, the first day of a month is written as that month, and of a year as that year."""
    if not as_date or not 1 <= number < 10_000:
        return f"{number:.15g}"
    months, rest = divmod(round(12 * number, 6), 1)
    year, month = divmod(int(months), 12)
    day = math.floor(rest * monthrange(year, month + 1)[1] + 1e-3)
    return written_parts((year, month + 1, day + 1)[: 3 if day else 2 if month else 1])


def written_parts(parts: Parts) -> str:
    return "-".join([written(parts[0]), *(f"{part:02}" for part in parts[1:])])
