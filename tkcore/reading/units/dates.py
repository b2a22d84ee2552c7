"""Tell a text's date from the other numbers that files hold."""

import re
from collections.abc import Collection

import numpy as np

from tkcore.labels.numbers import are_mostly_years
from tkcore.reading.units.people import role_of

DATE, LATER_DATE, MEASURE, OF_A_LIFE, RUNNING_NUMBER = range(5)
_LIFE = re.compile(r"born|birth|died|death|\b[dy]ob\b|(author|writer|speaker)\W*year", re.IGNORECASE)
_LATER = re.compile(r"collect|modif|access|retriev|edition|added", re.IGNORECASE)
_COUNTER = re.compile(r"(?:^|\W)(?:id|no|nr|num|line|page|row|index)(?:\.\d+)?$", re.IGNORECASE)
_ABOUT_TIME = re.compile(r"year|date", re.IGNORECASE)
_LONGEST_SCALE = 12


def kind_of_number(key: str, distinct: Collection[float]) -> int:
    """The lower it is, the likelier a user wants to study change over this key."""
    name, numbers = key.replace("_", " "), np.array(list(distinct))
    is_unbroken = len(numbers) > _LONGEST_SCALE and bool(np.all(np.diff(np.sort(numbers)) == 1))
    if not are_mostly_years(numbers):
        return RUNNING_NUMBER if _COUNTER.search(name) or (is_unbroken and numbers.min() <= 1) else MEASURE
    if _LIFE.search(name) or role_of(key):
        return OF_A_LIFE
    if is_unbroken and not _ABOUT_TIME.search(name) and (_COUNTER.search(name) or numbers.min() < 1002):
        return RUNNING_NUMBER
    return LATER_DATE if _LATER.search(name) else DATE
