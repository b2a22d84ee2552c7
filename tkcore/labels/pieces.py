"""Values that pack several facts, such as `NAME:FEMALE:WIFE:1601:29` or `1150.grammar.sci`."""

from collections import Counter
from collections.abc import Sequence

from tkcore.labels.numbers import is_number

MOST_PIECES = 12
# The surest signs first. In `WRITER_A:FEMALE` the colon parts the facts, and the underscore does not.
_SEPARATORS = (":", "|", ";", "._,", "-", "/")
_SURE = ":|;"
_NEARLY_ALL, _MOST = 0.9, 0.5
_NO_VALUE = "_"


def find_separators(values: Sequence[str], *, file_names: bool = False) -> str:
    """The characters that part the facts in these distinct values, or "" if they are not packed."""
    if not values or _share(list(map(is_number, values))) > _MOST:
        return ""
    if _share(["://" in value for value in values]) > _MOST:
        return ""
    candidates = (*_SEPARATORS, " ") if file_names else _SEPARATORS
    is_text = not file_names and _share([" " in value for value in values]) > _MOST
    for least in (_NEARLY_ALL, _MOST):
        for characters in candidates:
            found = "".join(each for each in characters if _share([each in v for v in values]) >= least)
            if found and (not is_text or _are_fields(values, found)):
                return found
    return ""


def _are_fields(values: Sequence[str], separators: str) -> bool:
    """Running text has punctuation too, but not the same number of colons in every value."""
    counts = Counter(len(split_value(value, separators)) for value in values)
    [(pieces, count)] = counts.most_common(1)
    return separators in _SURE and pieces > 1 and count >= _NEARLY_ALL * len(values)


def _share(answers: list[bool]) -> float:
    return sum(answers) / len(answers)


def split_value(value: str, separators: str) -> list[str]:
    """The pieces, with "" for one that is missing."""
    for other in separators[1:]:
        value = value.replace(other, separators[0])
    pieces = map(str.strip, value.split(separators[0]) if separators else [value])
    return ["" if piece == _NO_VALUE else piece for piece in pieces]
