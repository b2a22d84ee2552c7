"""From the values that a label gives to the classes that are compared."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate

from tkcore.common.errors import InputError
from tkcore.labels.numbers import NumberColumn, is_odd, number_of, typed_parts, written
from tkcore.labels.spellings import plain_number

# The share of a part by which a boundary may miss the even cut for the sake of being round.
_UNEVENNESS = 0.25
_BLANK_MARK = re.compile(r"[-–—−_.]+")


def parse_boundaries(text: str) -> tuple[float, ...]:
    numbers = [typed_parts(part) for part in re.split(r"[,;\s]+", text.strip(",; "))]
    if None in numbers:
        raise InputError(f"{text!r} is not numbers or dates joined by commas, such as 1400, 1700 or 2020-07")
    return tuple(sorted({number_of(parts) for parts in numbers if parts}))


@dataclass(frozen=True)
class ClassEdits:
    """The edits that make classes of a label's values.

    Numbers are binned first, then classes renamed, then kept or dropped under either name. `bins` are the
    numbers at which a new class starts, and `bin_width` makes even bins instead, such as centuries. Classes
    renamed alike are merged. An empty `keep` keeps all.

    `fitted` learns the last four fields from the training data, so that other files get the same classes.
    `whole` says that the numbers are whole, and `mostly_plain` that `1641?` is an odd way to write 1641.
    `dates` says that they are dates. `missing` are the marks that stand for no value, such as a dash.
    """

    bins: tuple[float, ...] = ()
    bin_width: float | None = None
    rename: Mapping[str, str] = field(default_factory=dict)
    keep: tuple[str, ...] = ()
    drop: tuple[str, ...] = ()
    whole: bool | None = None
    mostly_plain: bool = False
    dates: bool = False
    missing: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.bins and self.bin_width is not None:
            raise InputError("give either the bins' boundaries or their width, not both")
        if self.bin_width is not None and not 0 < self.bin_width < math.inf:
            raise InputError(f"the width of a bin must be above 0, not {self.bin_width}")
        if not all(map(math.isfinite, self.bins)) or list(self.bins) != sorted(set(self.bins)):
            raise InputError("the bins' boundaries must be numbers in rising order, such as 1400, 1700")
        if not all(name.strip() for name in self.rename.values()):
            raise InputError("a class cannot be renamed to nothing. Drop it instead")

    @property
    def has_bins(self) -> bool:
        return bool(self.bins) or self.bin_width is not None

    def fitted(self, counts: Mapping[str, int]) -> "ClassEdits":
        """For a label whose values have these counts."""
        plain = sum(count for value, count in counts.items() if plain_number(value) is not None)
        filled = sum(count for value, count in counts.items() if value)
        column = NumberColumn(counts)
        return replace(
            self,
            whole=self._are_whole(column),
            mostly_plain=0 < filled <= 2 * plain,
            dates=column.are_dates,
            missing=tuple(mark for mark in _blank_marks(counts) if not self._is_named(mark)),
        )

    def _are_whole(self, column: NumberColumn) -> bool:
        numbers = (*(parts[0] for parts in column.parts.values()), *self.bins, self.bin_width or 0)
        return not self.has_bins or all(number % 1 == 0 for number in numbers)

    def _is_named(self, value: str) -> bool:
        return value in (*self.rename, *self.keep, *self.drop)

    def binned(self, values: Collection[str]) -> dict[str, str]:
        """Each value's class before renaming, or "" if it is missing or fits no bin."""
        column = NumberColumn(values if self.has_bins or self.mostly_plain else ())
        if self.has_bins:
            whole = self._are_whole(column) if self.whole is None else self.whole
            names = {value: self._bin(number, whole) for value, number in column.numbers.items()}
            return {value: names.get(value, "") for value in values}
        # An odd number joins the plain one, unless the user has named it as a class of its own.
        odd = [value for value in column.parts if is_odd(value) and not self._is_named(value)]
        names = {value: written(column.parts[value][0]) for value in odd} | dict.fromkeys(self.missing, "")
        return {value: names.get(value, value) for value in values}

    def _bin(self, number: float, whole: bool) -> str:
        """Years are named as linguists name them, and so that the names sort in order of time."""

        def name(number: float) -> str:
            return written(number, as_date=True) if self.dates else f"{number:.12g}"

        if self.bin_width is not None:
            # Rounding keeps 0.3 out of the bin that ends at 0.30000000000000004.
            start = round(number / self.bin_width, 9) // 1 * self.bin_width
            end = start + self.bin_width
            return f"{name(start)}-{name(end - 1)}" if whole else f"{name(start)} to {name(end)}"
        position = bisect_right(self.bins, number)
        if position == 0:
            return f"before {name(self.bins[0])}"
        if position == len(self.bins):
            return f"from {name(self.bins[-1])}"
        start, end = self.bins[position - 1 : position + 1]
        return f"from {name(start)} to {name(end - 1 if whole else end)}"

    def final_name(self, name: str) -> str | None:
        """What becomes of a class once it is binned: its name, or None if it is dropped."""
        names = {name, self.rename.get(name, name)}
        if names & set(self.drop) or (self.keep and not names & set(self.keep)):
            return None
        return self.rename.get(name, name)

    def check_names(self, classes: Iterable[str]) -> None:
        """Refuse a name that is no class, because a misspelt one would change nothing."""
        known = dict.fromkeys(filter(None, classes))
        renamed = {*known, *self.rename.values()}
        unknown = [name for name in self.rename if name not in known]
        unknown += [name for name in (*self.keep, *self.drop) if name not in renamed]
        if unknown:
            raise InputError(
                f"there is no class {unknown[0]!r}. The classes are: {', '.join(sorted(known)[:40])}"
            )


def _blank_marks(values: Collection[str]) -> list[str]:
    """A dash among words marks a gap. Beside + it is a class, and so it is beside one word alone."""
    marks = sorted(filter(_BLANK_MARK.fullmatch, values))
    others = set(values) - {"", *marks}
    return marks if marks and len(others) > 1 and all(re.search(r"\w", each) for each in others) else []


def even_boundaries(counts: Mapping[str, int], parts: int) -> tuple[float, ...]:
    """Boundaries that cut numbers into parts of about as many trees, at round values where that is close."""
    column = NumberColumn(counts)
    pairs = sorted((number, counts[value]) for value, number in column.numbers.items())
    numbers = [number for number, _ in pairs]
    below = [0, *accumulate(count for _, count in pairs)]

    def miss(boundary: float, part: int) -> float:
        return abs(below[bisect_left(numbers, boundary)] * parts / below[-1] - part)

    def best(part: int) -> float:
        for step in (100, 50, 10, 1, 0.25) if column.are_dates else (100, 50, 10):
            rounded = min((number // step * step for number in numbers), key=lambda at: miss(at, part))
            if miss(rounded, part) < _UNEVENNESS:
                return rounded
        return min(numbers[1:], key=lambda at: miss(at, part))

    return tuple(sorted({best(part) for part in range(1, parts)})) if len(numbers) > 1 else ()
