"""A parsed query, the same for both languages."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tkcore.queries.index.base import Kind
from tkcore.queries.matching.plan import LabelTest, Plan

# What some trees cannot give: LCT trees have no word order, and only Penn phrases have rules for their heads.
Need = Literal["order", "heads"]


class Part(NamedTuple):
    """A stretch of the query's text that every match must satisfy, and all the labels that it names."""

    start: int
    end: int
    tests: list[LabelTest]


@dataclass(frozen=True)
class Query:
    """A parsed query, with the `names` of its nodes in the order of the text. The rest serves the engine."""

    text: str
    language: Literal["Tregex", "Grew"]
    names: tuple[str, ...]
    plan: Plan = field(repr=False, compare=False)
    parts: tuple[Part, ...] = field(repr=False, compare=False)
    # Given a count, the plan for only that many parts.
    shortened: Callable[[int], Plan] = field(repr=False, compare=False)
    # Where in the text each need first arises.
    needs: Mapping[Need, int] = field(repr=False, compare=False)

    @property
    def kind(self) -> Kind:
        """The kind of tree that it searches, which `build_index` takes as a source."""
        return "constituency" if self.language == "Tregex" else "dependency"
