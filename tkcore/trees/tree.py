"""An ordered, labelled tree, held as one line of brackets."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from tkcore.common.errors import InputError

# Only ASCII white space separates labels, so a no-break space stays inside its word.
_TOKEN = re.compile(r"[()]|[^()\s]+", re.ASCII)
_TOKEN_WITH_ESCAPES = re.compile(r"[()]|(?:\\[()]|[^()\s])+", re.ASCII)
_UNSAFE = re.compile(r"[()\s]", re.ASCII)
_BRACKET_NAMES = {"(": "-LRB-", ")": "-RRB-"}
UNLABELLED_ROOT = "ROOT"


def safe_label(text: str) -> str:
    """Make any text a label: brackets become -LRB- and -RRB-, and spaces no-break spaces."""
    return _UNSAFE.sub(lambda found: _BRACKET_NAMES.get(found[0], "\u00a0"), text) or "_"


def readable(label: str) -> str:
    """A word as it is printed in running text."""
    return label.replace("-LRB-", "(").replace("-RRB-", ")")


class Nodes(NamedTuple):
    """A tree's nodes in preorder. The root's parent is -1."""

    labels: list[str]
    parents: list[int]

    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.labels]
        for node in range(1, len(self.parents)):
            children[self.parents[node]].append(node)
        return children

    def leaves(self) -> list[int]:
        following = [*self.parents[1:], -1]
        return [node for node, parent in enumerate(following) if parent != node]


class Tree:
    """An immutable tree. `str(tree)` is one line of brackets, and equal trees have equal lines.

    Only that line is stored: a million trees stay small, and compiled code reads it directly.
    """

    __slots__ = ("_text",)
    _text: str

    def __init__(self, brackets: str) -> None:
        """Parse `(NP (DT a) (NN cat))`. `(D a)` and `(D (a))` are the same tree."""
        self._text = _write(parse_brackets(brackets)[0])

    @classmethod
    def from_nodes(cls, labels: Sequence[str], parents: Sequence[int]) -> "Tree":
        """Build from nodes in preorder, whose labels are already safe (see `safe_label`)."""
        return cls.trusted(_write(Nodes(list(labels), list(parents))))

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
        return _parse(_TOKEN.findall(self._text))[0]

    def leaves(self) -> list[str]:
        nodes = self.nodes()
        return [nodes.labels[leaf] for leaf in nodes.leaves()]

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"Tree({self._text!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self._text == other._text

    def __hash__(self) -> int:
        return hash(self._text)


def parse_brackets(text: str) -> tuple[Nodes, list[bool]]:
    """The nodes of a tree or fragment, and for each whether it was written bare, as a word."""
    if "\\(" in text or "\\)" in text:
        tokens = [
            token if len(token) == 1 else token.replace("\\(", "-LRB-").replace("\\)", "-RRB-")
            for token in _TOKEN_WITH_ESCAPES.findall(text)
        ]
        # In `(SYM \)` the backslash is the word: only one of the two readings balances.
        if tokens.count("(") == tokens.count(")"):
            return _parse(tokens)
    return _parse(_TOKEN.findall(text))


def _parse(tokens: list[str]) -> tuple[Nodes, list[bool]]:
    if not tokens or tokens[0] != "(":
        raise InputError("a tree must start with an opening bracket")
    if tokens[1:2] == ["("]:
        tokens.insert(1, UNLABELLED_ROOT)
    labels: list[str] = []
    parents: list[int] = []
    bare: list[bool] = []
    current, opening = -1, False
    for token in tokens:
        if labels and current < 0:
            raise InputError(f"unbalanced brackets: {token!r} comes after the end of the tree")
        if token == "(" or token == ")":
            if opening:
                raise InputError("a bracket has no label")
            if token == "(":
                opening = True
            else:
                current = parents[current]
            continue
        labels.append(token)
        parents.append(current)
        bare.append(not opening)
        if opening:
            current, opening = len(labels) - 1, False
    if current >= 0 or opening:
        raise InputError("unbalanced brackets: the tree is never closed")
    return Nodes(labels, parents), bare


def _write(nodes: Nodes) -> str:
    labels, parents = nodes
    pieces = ["(", labels[0]]
    current, last = 0, len(labels) - 1
    for node in range(1, last + 1):
        while current != parents[node]:
            pieces.append(")")
            current = parents[current]
        if node < last and parents[node + 1] == node:
            pieces.append(" (" + labels[node])
            current = node
        else:
            pieces.append(" " + labels[node])
    while current >= 0:
        pieces.append(")")
        current = parents[current]
    # The space keeps a word that ends in a backslash from escaping its bracket.
    return "".join(pieces).replace("\\)", "\\ )")
