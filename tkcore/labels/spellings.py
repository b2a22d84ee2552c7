"""What one value may stand for: a number, a date, or a year as historians write it.

A value has two readings, an English and a continental one. They differ for 1,500 and for 01/02/2024.
"""

import re
from datetime import datetime
from functools import lru_cache

# A number alone, or a date's year and month, or those and its day.
Parts = tuple[float, ...]
Readings = tuple[Parts | None, Parts | None]

_PLAIN = re.compile(r"[-+]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][-+]\d\d?|(?<=\.\d)\d*[eE]\d\d?)?")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(?:[.,]\d{3}){1,4}(?:[.,]\d+)?|[-+]?\d{1,15},\d+(?:[eE][-+]\d\d?)?")
_GAP_IN_DIGITS = re.compile(r"(?<=\d)['’ \xa0\u2009\u202f](?=\d{3}(?!\d))")
_DAY, _MONTH = (
    r"\d\d?(?:st|nd|rd|th|\.)?",
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?",
)
# dateutil makes a date of almost anything, such as "May" or "7", so it gets only what has a date's shape.
_DATE = re.compile(
    rf"((?:\d\d?[./-] ?){{1,2}}\d{{4}}|\d{{4}}(?:-(?:0[1-9]|1[0-2])|[./-]\d\d?[./-]\d\d?)"
    rf"|(?:{_DAY}[ -])?{_MONTH}(?: {_DAY})?,?[ -]\d{{4}})(?:,?[T ]\d\d?:[\w:.+ -]+)?",
    re.IGNORECASE,
)
_UNCERTAIN = re.compile(r"[\[(]?[?~≈]? ?(.+?) ?\?{0,2}[\])]?\??")
_ABOUT = r"(?:(?:c|ca|circa|a|ante|p|post|about|before|after|[<>])\.? ?)"
_ERA = r"(?:b\.? ?c\.?(?:e\.?)?|a\.? ?d\.?|c\.?e\.?)"
# A stretch of years counts as its first.
_YEAR = re.compile(
    rf"{_ABOUT}?(?P<before>{_ERA})? ?(?P<year>\d{{1,4}})(?:'?s)?\?? ?(?P<after>{_ERA})?"
    rf"(?: ?(?:[-–—/×]|to) ?{_ABOUT}?{_ERA}? ?\d{{1,4}} ?(?P<last>{_ERA})?)?",
    re.IGNORECASE,
)


def plain_number(value: str) -> float | None:
    """A number as programs write it, and nothing else."""
    return float(value) if _PLAIN.fullmatch(value.strip()) else None


@lru_cache(maxsize=1 << 17)
def readings(value: str) -> Readings:
    """The English reading and the continental one. Each is None if the value makes no sense that way."""
    bare = (
        _UNCERTAIN.fullmatch(value.strip().replace("−", "-").replace("．", ".")) if len(value) < 60 else None
    )
    if bare is None:
        return None, None
    digits = _GAP_IN_DIGITS.sub("", bare[1])
    if _GROUPED.fullmatch(digits):
        return _grouped(digits, "en"), _grouped(digits, "de")
    if (number := plain_number(digits)) is not None:
        return (number,), None if "." in digits else (number,)
    if date := _DATE.fullmatch(bare[1]):
        return _date(date[1])
    year = _year(bare[1])
    return year, year


def _grouped(digits: str, locale: str) -> Parts | None:
    from babel.numbers import NumberFormatError, parse_decimal

    try:
        return (float(parse_decimal(digits, locale=locale, strict=True)),)
    except (NumberFormatError, ArithmeticError):
        return None


@lru_cache(maxsize=1 << 16)
def _date(text: str) -> Readings:
    from dateutil.parser import parse

    [year] = map(int, re.findall(r"\d{4}", text))
    try:
        # A day that the text lacks is taken from the default, so two defaults show whether it has one.
        date, other = (parse(text, default=datetime(2000, 1, day)) for day in (1, 2))
    except ValueError:  # Such as 1641-00-00, or a leap day of the Julian calendar.
        return (year,), (year,)
    parts = (year, date.month, date.day)[: 3 if date == other else 2]
    if not (numbers := re.fullmatch(r"(\d\d?)\D{1,2}(\d\d?)\D{1,2}\d{4}", text)):
        return parts, parts
    if date.day <= 12:
        return parts, (year, date.day, date.month)
    return (parts, None) if int(numbers[1]) == date.month else (None, parts)


def _year(text: str) -> Parts | None:
    found = _YEAR.fullmatch(text)
    era = (found["before"] or found["after"] or found["last"] or "") if found else ""
    # Without an era, C2 is a level of proficiency and 18-25 an age group.
    if found is None or not (era or len(found["year"]) > 2):
        return None
    return (int(found["year"]) * (-1 if era.lower().startswith("b") else 1),)
