"""What estimators accept as X, and the one form in which the rest of the library holds it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tkcore.common.errors import InputError
from tkcore.trees.tree import Tree


@dataclass(frozen=True, slots=True)
class Example:
    """Several trees and a vector of named features, for a `KernelSum`. None is a missing tree."""

    trees: Sequence[Tree | str | None]
    vector: Mapping[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if isinstance(self.trees, str | Tree) or _is_nltk(self.trees):
            object.__setattr__(self, "trees", (self.trees,))


@dataclass(frozen=True)
class Examples:
    """Examples by column. `trees[s][i]` is the brackets in example i's slot s, or "" if it has none.

    `names` say where each example is, for error messages.
    """

    trees: list[list[str]]
    vectors: list[Mapping[str, float]] | None
    names: Sequence[str | int]

    @classmethod
    def of(cls, items: Any, names: Sequence[str] | None = None) -> "Examples":
        """From bracket strings, `Tree`s, `nltk.Tree`s or `Example`s."""
        if isinstance(items, Examples):
            return items
        if isinstance(items, str | Tree | Example) or not isinstance(items, Iterable) or _is_nltk(items):
            raise InputError(f"expected a list of trees, not one {type(items).__name__}")
        if getattr(items, "ndim", 1) == 2 and items.shape[1] == 1:  # type: ignore[attr-defined]
            items = getattr(items, "values", items)[:, 0]  # type: ignore[index]
        elif hasattr(items, "columns"):
            raise InputError("expected a list of trees, not a table: choose the column that holds them")
        items = list(items)
        places: Sequence[str | int] = range(1, len(items) + 1) if names is None else names
        if not any(isinstance(item, Example) for item in items):
            return cls([list(map(_brackets, items, places))], None, places)
        examples = [item if isinstance(item, Example) else Example((item,)) for item in items]
        trees = [
            [
                _brackets(tree, place) if (tree := _tree_at(example, column)) is not None else ""
                for example, place in zip(examples, places, strict=True)
            ]
            for column in range(max(len(example.trees) for example in examples))
        ]
        return cls(trees, [example.vector for example in examples], places)

    def __len__(self) -> int:
        return len(self.names)

    def column(self, slot: int) -> list[str]:
        return self.trees[slot] if slot < len(self.trees) else [""] * len(self)

    def features(self) -> list[Mapping[str, float]]:
        return self.vectors or [{}] * len(self)

    def take(self, positions: Iterable[int]) -> "Examples":
        chosen = [int(position) for position in positions]
        return Examples(
            [[column[position] for position in chosen] for column in self.trees],
            self.vectors and [self.vectors[position] for position in chosen],
            [self.names[position] for position in chosen],
        )

    def followed_by(self, other: "Examples") -> "Examples":
        width = max(len(self.trees), len(other.trees))
        return Examples(
            [self.column(slot) + other.column(slot) for slot in range(width)],
            self.features() + other.features() if self.vectors or other.vectors else None,
            [*self.names, *other.names],
        )


def _tree_at(example: Example, column: int) -> Tree | str | None:
    return example.trees[column] if column < len(example.trees) else None


def _is_nltk(item: Any) -> bool:
    return isinstance(item, list) and hasattr(item, "label")


def _brackets(item: Any, place: str | int) -> str:
    if isinstance(item, str | Tree):
        if text := str(item):
            return text
        raise InputError(f"tree {place} is empty")
    if _is_nltk(item):
        return str(Tree.from_nltk(item))
    raise InputError(f"tree {place} is a {type(item).__name__}, not brackets, a Tree or an nltk.Tree")
