"""What a user has recorded about hits: marks and codes by id, and rules that fill whole columns."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self

from tkcore.patterns.notation import AnyPattern
from tkcore.patterns.pattern import Pattern

KEEP, RIGHT, WRONG = "keep", "yes", "no"
Cells = Mapping[str, Mapping[str, str]]


@dataclass(frozen=True)
class ByQueries:
    """A column with the value of the first query that matches at the hit, as in CorpusSearch's coding."""

    name: str
    cases: tuple[tuple[str, str], ...]
    otherwise: str = ""
    kind: Literal["queries"] = "queries"


@dataclass(frozen=True)
class FromPart:
    """A column with a part's lemma, tag, length, or any feature of its head word."""

    name: str
    part: str
    feature: str
    kind: Literal["part"] = "part"


@dataclass(frozen=True)
class FromFinding:
    """A column of 1 where the hit's example has a pattern that stood out in these data, and otherwise 0."""

    name: str
    pattern: AnyPattern
    kind: Literal["finding"] = "finding"


Rule = ByQueries | FromPart | FromFinding


@dataclass(frozen=True)
class Sheet:
    """The record of one pattern's matches or, without a `pattern`, of the study's own examples.

    `cells` holds each column's values by id, and wins over the `rules`. The column `KEEP` has the marks.
    """

    pattern: AnyPattern | None = None
    cells: Cells = field(default_factory=dict)
    rules: tuple[Rule, ...] = ()

    @property
    def rejected(self) -> frozenset[str]:
        return frozenset(id for id, mark in self.cells.get(KEEP, {}).items() if mark == WRONG)

    @property
    def codes(self) -> list[str]:
        names = [*(rule.name for rule in self.rules), *self.cells]
        return [name for name in dict.fromkeys(names) if name != KEEP]

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(id for column in self.cells.values() for id in column))

    def with_cells(self, cells: Cells) -> Self:
        """An empty text clears a cell."""
        merged = {
            name: {**self.cells.get(name, {}), **cells.get(name, {})} for name in {**self.cells, **cells}
        }
        return replace(
            self, cells={name: {id: text for id, text in own.items() if text} for name, own in merged.items()}
        )

    def with_rule(self, rule: Rule) -> Self:
        return replace(self, rules=(*(each for each in self.rules if each.name != rule.name), rule))

    def without(self, name: str) -> Self:
        cells = {column: own for column, own in self.cells.items() if column != name}
        return replace(self, cells=cells, rules=tuple(each for each in self.rules if each.name != name))


Sheets = tuple[Sheet, ...]


class Selection(NamedTuple):
    """Which hits are meant: the study's examples, or a pattern's matches, perhaps with a `rival`'s.

    If the rival `is_scope`, they are its matches, divided by whether the pattern matches there too.
    """

    pattern: AnyPattern | None = None
    rival: AnyPattern | None = None
    is_scope: bool = False


def sheet_of(sheets: Sheets, pattern: Pattern | None) -> Sheet:
    return next((each for each in sheets if each.pattern == pattern), None) or Sheet(pattern)  # type: ignore[arg-type]


def with_sheets(sheets: Sheets, changed: Iterable[Sheet]) -> Sheets:
    by_pattern = {each.pattern: each for each in (*sheets, *changed)}
    return tuple(each for each in by_pattern.values() if each.cells or each.rules)
