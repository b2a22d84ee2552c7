"""The user's own work on a study."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from tkcore.analysis.cards import Subject
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.findings.results import Keys
from tkcore.patterns.notation import AnyPattern


class Annotation(NamedTuple):
    """A star and a note."""

    starred: bool = False
    note: str = ""


@dataclass(frozen=True)
class Remark:
    """What the user has said of a pattern in a class: a star, a note, and the rival to plot it against."""

    label: str
    pattern: AnyPattern
    starred: bool = False
    note: str = ""
    rival: AnyPattern | None = None


@dataclass(frozen=True)
class Work:
    """All that the user has chosen or written. A study stores each field by its name, so add one freely."""

    controls: Keys = DEFAULT
    remarks: tuple[Remark, ...] = ()

    @cached_property
    def notes(self) -> dict[Subject, Annotation]:
        written = (each for each in self.remarks if each.starred or each.note)
        return {(each.label, each.pattern): Annotation(each.starred, each.note) for each in written}

    def remark(self, subject: Subject) -> Remark:
        found = (each for each in self.remarks if (each.label, each.pattern) == subject)
        return next(found, None) or Remark(*subject)  # type: ignore[arg-type]

    def with_remark(self, subject: Subject, **changes: Any) -> Self:
        """`changes` are fields of `Remark`. The others keep their values."""
        old = self.remark(subject)
        new = replace(old, **changes)
        remarks = [new if each == old else each for each in dict.fromkeys([*self.remarks, old])]
        return replace(
            self, remarks=tuple(each for each in remarks if each != Remark(each.label, each.pattern))
        )
