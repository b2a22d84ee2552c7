"""Labelled examples, ready to learn from, with what is needed to show them in their own words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, NamedTuple

from tkcore.common.errors import Skipped
from tkcore.trees.example import Example
from tkcore.trees.sentence import Span
from tkcore.trees.tree import Tree


class Context(NamedTuple):
    """Where an example came from, and the whole sentence as it was written.

    `word_nodes[i]` is the preorder number of the node that carries word i in the example's tree, or
    -1 if the tree leaves the word out. None means that the tree's leaves are the words, in order.
    `heads` (from 1) and `relations` are given for dependency sentences. `marks` are the predicate and
    the argument, or the two entities, and `marked_nodes` the nodes that stand for them.
    """

    file: str
    line: int
    words: tuple[str, ...]
    word_nodes: Sequence[int] | None = None
    heads: tuple[int, ...] | None = None
    relations: tuple[str, ...] | None = None
    marks: tuple[Span, ...] = ()
    marked_nodes: tuple[int, ...] = ()


_PER_EXAMPLE = {"per_example": True}


@dataclass(repr=False)
class Treebank:
    """Examples in parallel lists.

    `labels` are classes and `groups` documents; each is None when there are none. `units` tie
    together examples cut from one sentence, which no split may part. `other_trees` and `vectors` serve
    kernel sums. `background` is the class that micro-F1 leaves out, such as "no relation". `options`
    records how the files were read, so that others can be read alike.
    """

    trees: list[Tree] = field(metadata=_PER_EXAMPLE)
    labels: list[str] | None = field(metadata=_PER_EXAMPLE)
    groups: list[str] | None = field(metadata=_PER_EXAMPLE)
    ids: list[str] = field(metadata=_PER_EXAMPLE)
    contexts: list[Context] = field(metadata=_PER_EXAMPLE)
    units: list[str] | None = field(default=None, metadata=_PER_EXAMPLE)
    other_trees: list[tuple[Tree | None, ...]] | None = field(default=None, metadata=_PER_EXAMPLE)
    vectors: list[Mapping[str, float]] | None = field(default=None, metadata=_PER_EXAMPLE)
    tree_names: tuple[str, ...] = ("tree",)
    kind: Literal["constituency", "dependency"] = "constituency"
    has_words: bool = True
    background: str | None = None
    skipped: list[Skipped] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    options: dict[str, Any] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.trees)

    def __repr__(self) -> str:
        classes = len(set(self.labels or ()))
        return f"<Treebank: {len(self)} trees, {classes} classes, {len(self.skipped)} skipped>"

    def examples(self) -> list[Example]:
        """Each tree with its other trees and its vector, as X for an estimator with a `KernelSum`."""
        others = self.other_trees or [()] * len(self)
        vectors = self.vectors or [{}] * len(self)
        return [
            Example((tree, *rest), vector)
            for tree, rest, vector in zip(self.trees, others, vectors, strict=True)
        ]

    def markers(self) -> set[str]:
        """The labels of a task's marked nodes, without any type: {"E1", "E2"} for E1-PERSON and E2-CITY."""
        marked = self.contexts[0].marked_nodes if self.contexts else ()
        return {self.trees[0].nodes().labels[node].partition("-")[0] for node in marked}

    def take(self, positions: Sequence[int]) -> "Treebank":
        """The examples at these positions."""
        columns: dict[str, Any] = {
            name: [column[position] for position in positions]
            for name, column in self._columns().items()
            if column is not None
        }
        return replace(self, **columns)

    def followed_by(self, other: "Treebank") -> "Treebank":
        """These examples and then the other's. A column that only this one has is padded."""
        padding: dict[str, Any] = {
            "labels": [""] * len(other),
            "groups": [context.file for context in other.contexts],
            "units": other.ids,
            "other_trees": [(None,) * (len(self.tree_names) - 1)] * len(other),
            "vectors": [{}] * len(other),
        }
        theirs = other._columns()
        columns: dict[str, Any] = {
            name: column + (theirs[name] if theirs[name] is not None else padding[name])
            for name, column in self._columns().items()
            if column is not None
        }
        return replace(
            self, **columns, skipped=self.skipped + other.skipped, warnings=self.warnings + other.warnings
        )

    def _columns(self) -> dict[str, Any]:
        return {item.name: getattr(self, item.name) for item in fields(self) if item.metadata}
