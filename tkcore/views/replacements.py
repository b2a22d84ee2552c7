"""The user's own replacements for tags and words."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tkcore.common.errors import InputError, located
from tkcore.common.patterns import GuardedPattern

TAG = "tag"
WORD = "word"
_MOST_ROWS_TRIED = 20
_GROUP = re.compile(r"\\([0-9])")


class Replacement(NamedTuple):
    """A row of the table. `pattern` is a whole label, or a regular expression for one between slashes."""

    kind: str
    pattern: str
    replacement: str
    line: int

    @property
    def expression(self) -> str | None:
        is_slashed = len(self.pattern) > 2 and self.pattern[0] == self.pattern[-1] == "/"
        return self.pattern[1:-1] if is_slashed else None


@dataclass(frozen=True)
class ReplacementTable:
    """A user's table of replacements.

    A row that spells a label out goes before the patterns, and of those the first that fits is taken. A bad
    row raises `InputError` when the table is made.
    """

    name: str = field(compare=False)
    rows: tuple[Replacement, ...]
    warnings: tuple[str, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        for row in self.rows:
            with located(self.name, row.line):
                self._check(row)

    def has(self, kind: str) -> bool:
        return any(row.kind == kind for row in self.rows)

    def each_left_out(self) -> dict[str, "ReplacementTable | None"]:
        """The table without each row. A long list of spellings always has unused rows, so it goes whole."""
        if len(self.rows) > _MOST_ROWS_TRIED:
            return {f"the replacements in {self.name}": None}
        return {
            f"line {row.line} of {self.name}": replace(self, rows=self.rows[:at] + self.rows[at + 1 :])
            for at, row in enumerate(self.rows)
        }

    def replaced(self, kind: str, label: str) -> str | None:
        """None if no row is for this label. Case matters in a tag, and not in a word."""
        if row := self._spelt_out.get(_key(kind, label)):
            return row.replacement
        for row, pattern in self._patterns.items():
            if row.kind == kind and (filled := self._filled(row, pattern, label)) is not None:
                return filled
        return None

    def _filled(self, row: Replacement, pattern: GuardedPattern, label: str) -> str | None:
        with located(self.name, row.line):
            found = pattern.fullmatch(label)
        return found and _GROUP.sub(lambda group: found[int(group[1])] or "", row.replacement)

    @cached_property
    def _spelt_out(self) -> dict[tuple[str, str], Replacement]:
        return {_key(row.kind, row.pattern): row for row in reversed(self.rows) if not row.expression}

    @cached_property
    def _patterns(self) -> dict[Replacement, GuardedPattern]:
        patterns = {}
        for row in self.rows:
            if row.expression:
                with located(self.name, row.line):
                    patterns[row] = GuardedPattern(row.expression, ignore_case=row.kind == WORD)
        return patterns

    def _check(self, row: Replacement) -> None:
        if row.kind not in (TAG, WORD):
            raise InputError(f"the kind must be {TAG} or {WORD}, not {row.kind!r}")
        if not row.pattern:
            raise InputError("this row has no pattern")
        if not row.replacement:
            raise InputError(f"this row has no replacement for {row.pattern}")
        groups = self._patterns[row].groups if row.expression else -1
        for number in _GROUP.findall(row.replacement):
            if int(number) > groups:
                raise InputError(
                    f"the replacement uses \\{number}, but {row.pattern} has no such group. "
                    "A group is a part in brackets of a pattern between slashes, as in /(.+)yth/"
                )
        first = row if row.expression else self._spelt_out[_key(row.kind, row.pattern)]
        if _key(row.kind, first.replacement) != _key(row.kind, row.replacement):
            raise InputError(f"line {first.line} already replaces {row.pattern}, by {first.replacement}")


def _key(kind: str, label: str) -> tuple[str, str]:
    return kind, label.lower() if kind == WORD else label
