"""A sentence as a file gives it, before a label, a view or a task is chosen."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from tkcore.trees.tree import Tree


class Dependencies(NamedTuple):
    """One entry a word, as written in the file, with "" for a missing value.

    Heads count from 1, 0 marks a root, and there is no cycle.
    """

    forms: tuple[str, ...]
    lemmas: tuple[str, ...]
    upos: tuple[str, ...]
    xpos: tuple[str, ...]
    features: tuple[str, ...]
    heads: tuple[int, ...]
    relations: tuple[str, ...]
    misc: tuple[str, ...]


class Span(NamedTuple):
    """A labelled stretch of words, counted from 0, with `end` left out."""

    label: str
    start: int
    end: int


class Frame(NamedTuple):
    """A predicate and its arguments. In a dependency sentence each span is one head word."""

    lemma: str
    predicate: tuple[int, ...]
    arguments: tuple[Span, ...]


class Relation(NamedTuple):
    """A relation between two entities. A span's label is the entity's type, or ""."""

    label: str
    first: Span
    second: Span


@dataclass(slots=True)
class Sentence:
    """One sentence with all its annotation.

    `trees` holds the bracketed trees by column or source name, the default one first. `row` is its place
    in the table that it was read from.
    """

    file: str
    line: int
    id: str | None = None
    document: str | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    trees: Mapping[str, Tree] = field(default_factory=dict)
    dependencies: Dependencies | None = None
    vector: Mapping[str, float] | None = None
    frames: tuple[Frame, ...] | None = None
    relation: Relation | None = None
    row: int = field(default=-1, compare=False)
