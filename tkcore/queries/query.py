"""A parsed query, the same for both languages."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tkcore.queries.index.base import Kind
from tkcore.queries.matching.plan import LabelTest, Plan


class Part(NamedTuple):
    """A stretch of the query's text that every match must satisfy, and the labels that it asks for."""

    start: int
    end: int
    tests: list[LabelTest]


@dataclass(frozen=True)
class Query:
    """`names` are those of the named nodes, in the order of the text. The later fields serve the engine."""

    text: str
    language: Literal["Tregex", "Grew"]
    names: tuple[str, ...]
    plan: Plan = field(repr=False, compare=False)
    parts: tuple[Part, ...] = field(repr=False, compare=False)
    # Given a count, the plan for only that many parts.
    shortened: Callable[[int], Plan] = field(repr=False, compare=False)
    # The offset of the first clause about word order, which some dependency trees do not record.
    order_offset: int | None = field(default=None, repr=False, compare=False)

    @property
    def kind(self) -> Kind:
        """The kind of tree that it searches, which `build_index` takes as a source."""
        return "constituency" if self.language == "Tregex" else "dependency"
