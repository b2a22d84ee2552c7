"""An ordered, labelled tree, held as one line of brackets."""

from collections.abc import Sequence
from typing import Any

from tkcore.trees.brackets import (
    UNLABELLED_ROOT,
    Nodes,
    bare_leaves,
    labels_of,
    parse_brackets,
    parse_written,
    safe_label,
    write_brackets,
)


class Tree:
    """An immutable tree. `str(tree)` is one line of brackets, and equal trees have equal lines.

    Only that line is stored: a million trees stay small, and compiled code reads it directly.
    """

    __slots__ = ("_text",)
    _text: str

    def __init__(self, brackets: str) -> None:
        """Parse `(NP (DT a) (NN cat))`. `(D a)` and `(D (a))` are the same tree."""
        self._text = write_brackets(parse_brackets(brackets)[0])

    @classmethod
    def from_nodes(cls, labels: Sequence[str], parents: Sequence[int]) -> "Tree":
        """Build from nodes in preorder, whose labels are already safe (see `safe_label`)."""
        return cls.trusted(write_brackets(Nodes(list(labels), list(parents))))

    @classmethod
    def trusted(cls, text: str) -> "Tree":
        """Wrap a line that is exactly what `str(tree)` would give, without checking it."""
        tree = object.__new__(cls)
        tree._text = text
        return tree

    @classmethod
    def from_nltk(cls, tree: Any) -> "Tree":
        labels: list[str] = []
        parents: list[int] = []
        pending = [(tree, -1)]
        while pending:
            node, parent = pending.pop()
            parents.append(parent)
            if hasattr(node, "label"):
                pending.extend((child, len(labels)) for child in reversed(node))
                labels.append(safe_label(str(node.label()) or UNLABELLED_ROOT))
            else:
                labels.append(safe_label(str(node)))
        return cls.from_nodes(labels, parents)

    def nodes(self) -> Nodes:
        return parse_written(self._text)

    def leaves(self) -> list[str]:
        return bare_leaves(self._text) or labels_of(self._text)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Tree({self._text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)
