"""The bracket syntax of trees and fragments: what a label is, and how a line is read and written.

A line as this module writes it has one space before each child and none elsewhere, a word bare and any
other node in brackets: `(NP (DT the) (NN))`. The quick readers at the end rely on that. Compiled code
has its own reader and writer (`tokenise.py`, `fragments/spelling.py`), which tests compare with these.
"""

import re
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

from tkcore.common.errors import InputError

# Only ASCII white space separates labels, so a no-break space stays inside its word.
_LETTER = r"[^()\s]"
_LABEL = re.compile(rf"{_LETTER}+", re.ASCII)
_TOKEN = re.compile(rf"[()]|{_LETTER}+", re.ASCII)
_TOKEN_WITH_ESCAPES = re.compile(rf"[()]|(?:\\[()]|{_LETTER})+", re.ASCII)
_SEPARATOR = re.compile(r"[()\s]", re.ASCII)
_BARE_LEAF = re.compile(rf" ({_LETTER}+)", re.ASCII)
_CATEGORY = re.compile(rf"(?<=\(){_LETTER}+", re.ASCII)
_PIECE = re.compile(rf"\(({_LETTER}+) ({_LETTER}+) ?\)|\(({_LETTER}+)|({_LETTER}+)|\)", re.ASCII)
_BRACKET_NAMES = {"(": "-LRB-", ")": "-RRB-"}
UNLABELLED_ROOT = "ROOT"


def safe_label(text: str) -> str:
    """Make any text a label: brackets become -LRB- and -RRB-, and spaces no-break spaces."""
    if text.isalpha():
        return text
    return _SEPARATOR.sub(lambda found: _BRACKET_NAMES.get(found[0], "\u00a0"), text) or "_"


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

    def depths(self) -> list[int]:
        depths = [0] * len(self.parents)
        for node in range(1, len(self.parents)):
            depths[node] = depths[self.parents[node]] + 1
        return depths

    def leaves(self) -> list[int]:
        following = [*self.parents[1:], -1]
        return [node for node, parent in enumerate(following) if parent != node]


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


def write_brackets(nodes: Nodes) -> str:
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
    return guard_backslashes("".join(pieces))


def guard_backslashes(line: str) -> str:
    """A space keeps a word that ends in a backslash from escaping its bracket."""
    return line.replace("\\)", "\\ )")


def parse_written(line: str) -> Nodes:
    """The nodes of a line that `write_brackets` wrote, which has no escapes."""
    return _parse(_TOKEN.findall(line))[0]


def labels_of(line: str) -> list[str]:
    """Every label, in preorder."""
    return _LABEL.findall(line)


def find_labels(line: str) -> Iterator[re.Match[str]]:
    """Every label with its place in the line."""
    return _LABEL.finditer(line)


def root_of(line: str) -> str:
    return next(find_labels(line))[0]


def bare_leaves(line: str) -> list[str]:
    """The leaves without brackets of their own: a tree's words, or those of a fragment."""
    return _BARE_LEAF.findall(line)


def categories_of(line: str) -> list[str]:
    """The labels that open a bracket."""
    return _CATEGORY.findall(line)


def with_categories(line: str, rename: Callable[[int, str], str]) -> str:
    """The line with each label that opens a bracket replaced. `rename` gets its number and its text."""
    numbers = count()
    return _CATEGORY.sub(lambda found: rename(next(numbers), found[0]), line)


def pieces_of(line: str) -> list[tuple[str, str, str, str]]:
    """A tree from left to right, as `(tag, word, phrase, bare)` with the parts that do not apply empty.

    A piece is a tagged word, the start of a phrase, a word with no tag, or (all empty) a phrase's end.
    """
    return _PIECE.findall(line)
