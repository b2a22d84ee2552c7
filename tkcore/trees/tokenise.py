"""Bracket strings to flat arrays of interned labels, in compiled code.

(NP (N a) (N b)) has the labels NP, N, a and b. Its nodes in preorder have the label numbers 0 1 2 1 3, and
the sizes 5 2 1 2 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tkcore.common.errors import InputError
from tkcore.common.jit import Ints, compiled, offsets
from tkcore.trees.lexicon import BACKSLASH, CLOSE, OPEN, Lexicon, count_labels, read_label, separates
from tkcore.trees.tree import Tree


class Preorder(NamedTuple):
    """Every node of every tree. `size` counts the nodes of the subtree below and including a node."""

    label: Ints
    size: Ints
    tree_start: Ints


class Spellings(NamedTuple):
    """Texts as one run of UTF-8 bytes, and where each starts."""

    text: Ints
    start: Ints


def encode(texts: Sequence[str]) -> Spellings:
    encoded = [text.encode("utf-8", "surrogatepass") for text in texts]
    lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
    return Spellings(np.frombuffer(b"".join(encoded), np.uint8), offsets(lengths))


def tokenise(texts: Sequence[str], names: Sequence[str | int]) -> tuple[Preorder, list[str]]:
    """The nodes and the label that each number stands for. An empty text is a tree with no nodes."""
    result = _tokenise_regular(texts)
    if result is None:
        result = _tokenise_regular(list(map(_regularised, texts, names)))
    assert result is not None
    return result


def _regularised(text: str, name: str | int) -> str:
    try:
        return text and str(Tree(text))
    except InputError as error:
        raise InputError(f"tree {name}: {error.reason}") from None


def _tokenise_regular(texts: Sequence[str]) -> tuple[Preorder, list[str]] | None:
    data, text_start = encode(texts)
    count = count_labels(data)
    nodes = Preorder(np.empty(count, np.int32), np.empty(count, np.int32), np.zeros_like(text_start))
    lexicon = Lexicon.with_room(count, len(data))
    is_regular = _scan(data, text_start, np.empty(count, np.int32), nodes, lexicon)
    return (nodes, lexicon.texts()) if is_regular else None


@compiled
def _scan(data: Ints, text_start: Ints, open_nodes: Ints, nodes: Preorder, lexicon: Lexicon) -> bool:
    """Fill `nodes`, or give up on anything that `Tree` must judge."""
    count = 0
    for tree in range(len(text_start) - 1):
        at, end = text_start[tree], text_start[tree + 1]
        depth = 0
        opening = False
        first = count
        while at < end:
            byte = data[at]
            if separates(byte):
                if byte == OPEN or byte == CLOSE:  # noqa: SIM109
                    if opening or (depth == 0 and (byte == CLOSE or count > first)):
                        return False
                    opening = byte == OPEN
                    if byte == CLOSE:
                        depth -= 1
                        nodes.size[open_nodes[depth]] = count - open_nodes[depth]
                at += 1
                continue
            if depth == 0 and not opening:
                return False
            nodes.label[count], at = read_label(data, at, end, lexicon)
            if at < end and data[at - 1] == BACKSLASH and OPEN <= data[at] <= CLOSE:
                return False
            nodes.size[count] = 1
            if opening:
                open_nodes[depth] = count
                depth = depth + 1
                opening = False
            count += 1
        if depth > 0 or opening or (count == first and end > text_start[tree]):
            return False
        nodes.tree_start[tree + 1] = count
    return True
