"""Numbers, years and dates as people write them in metadata."""

import re
from collections.abc import Iterable, Mapping

from tkcore.formats.reader import some_of

_NUMBER = r"[-+]?\d{1,15}(?:\.\d+)?"
_YEAR = r"\d{3,4}"
_PLAIN = re.compile(_NUMBER)
_ISO_DATE = re.compile(r"(\d{4})-\d\d(?:-\d\d)?")
# Each has one group, which is the number. A stretch of years counts as its first.
_ODD_SPELLINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[\[(]?[?~≈]? ?({_NUMBER}) ?\?{{0,2}}[\])]?\??",
        rf"\[?\??(?:c|ca|circa|a|ante|p|post|about|before|after|[<>])\.? ?({_YEAR})\??\]?",
        rf"({_YEAR})(?:'?s|[-–/]\d{{1,4}})\??",
        r"(?:\d\d?[./-]){1,2}(\d{4})\??",
        r"(\d{4})([./-])\d\d?\2\d\d?(?:[T ][\d:.+Z-]+)?\??",
        r"(?:\d\d?(?:st|nd|rd|th|\.)? )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
        r"(?: \d\d?)?,? (\d{4})\??",
    )
]
_NUMERIC_SHARE = 2 / 3
_FIRST_YEAR, _LAST_YEAR = 600, 2100


def plain_number(value: str) -> float | None:
    """A value that is a number and nothing else."""
    return float(value) if _PLAIN.fullmatch(value.strip()) else None


def is_date(value: str) -> bool:
    return bool(_ISO_DATE.fullmatch(value.strip()))


def regular_number(value: str) -> float | None:
    """A plain number, or the year of a date such as 2011-04-13."""
    date = _ISO_DATE.fullmatch(value.strip())
    return float(date[1]) if date else plain_number(value)


def number_in(value: str) -> float | None:
    """A regular number, or the one that an odd entry such as `1507?`, `c1500` or `31/12/1641` stands for."""
    if (number := regular_number(value)) is not None:
        return number
    readings = (spelling.fullmatch(value.strip()) for spelling in _ODD_SPELLINGS)
    return next((float(found[1]) for found in readings if found), None)


def is_odd(value: str) -> bool:
    return regular_number(value) is None and number_in(value) is not None


def are_numbers(counts: Mapping[str, int]) -> bool:
    """Whether a column with these counts of values is one of numbers, though a few entries may be none."""
    allowed = (1 - _NUMERIC_SHARE) * sum(counts.values()) + 1e-9
    for value, count in counts.items():
        allowed -= count * (number_in(value) is None)
        if allowed < 0:
            return False
    return bool(counts)


def are_years(low: float, high: float) -> bool:
    """Whether numbers with these extremes look like years."""
    return low % 1 == high % 1 == 0 and low >= _FIRST_YEAR and high <= _LAST_YEAR


def written(number: float) -> str:
    return f"{number:.15g}"


def odd_numbers_note(key: str, values: Iterable[str]) -> list[str]:
    """A note on how the odd ones among these values were read, if there are any."""
    readings = [f"{value} as {written(number_in(value) or 0)}" for value in sorted(values) if is_odd(value)]
    if not readings:
        return []
    return [f"Some values of {key} are not plain numbers, and were read so: {some_of(readings)}."]
