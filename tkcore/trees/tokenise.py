"""Bracket strings to flat arrays of interned labels, in compiled code.

(NP (N a) (N b)) has the labels NP, N, a and b. Its nodes in preorder have the label numbers 0 1 2 1 3, and
the sizes 5 2 1 2 1.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tkcore.common.errors import InputError
from tkcore.common.jit import EMPTY, Ints, PairTable, compiled, find_slot, offsets, pair_table
from tkcore.trees.tree import Tree

_OPEN, _CLOSE, _BACKSLASH, _SPACE, _TAB, _RETURN = b"()\\ \t\r"
_IRREGULAR = -1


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
    count = _count_labels(data)
    nodes = Preorder(np.empty(count, np.int32), np.empty(count, np.int32), np.zeros_like(text_start))
    spelling, spelling_start = np.empty(len(data) + 1, np.uint8), np.zeros(count + 1, np.int64)
    open_nodes = np.empty(count, np.int32)
    labels = _scan(data, text_start, pair_table(count), open_nodes, nodes, spelling, spelling_start)
    if labels == _IRREGULAR:
        return None
    joined = spelling[: spelling_start[labels]].tobytes().decode("utf-8", "surrogatepass")
    return nodes, joined.split(" ")[:-1]


@compiled
def _separates(byte: int) -> bool:
    return (byte == _SPACE) | (byte == _OPEN) | (byte == _CLOSE) | ((byte >= _TAB) & (byte <= _RETURN))


@compiled
def _count_labels(data: Ints) -> int:
    count, previous = 0, True
    for byte in data:
        current = _separates(byte)
        count += previous and not current
        previous = current
    return count


@compiled
def _scan(
    data: Ints,
    text_start: Ints,
    table: PairTable,
    open_nodes: Ints,
    nodes: Preorder,
    spelling: Ints,
    spelling_start: Ints,
) -> int:
    """Fill `nodes` and return the number of labels, or give up on anything that `Tree` must judge."""
    keys, values = table
    count = labels = 0
    for tree in range(len(text_start) - 1):
        at, end = text_start[tree], text_start[tree + 1]
        depth = 0
        opening = False
        first = count
        while at < end:
            byte = data[at]
            if _separates(byte):
                if byte == _OPEN or byte == _CLOSE:  # noqa: SIM109
                    if opening or (depth == 0 and (byte == _CLOSE or count > first)):
                        return _IRREGULAR
                    opening = byte == _OPEN
                    if byte == _CLOSE:
                        depth -= 1
                        nodes.size[open_nodes[depth]] = count - open_nodes[depth]
                at += 1
                continue
            # The label is copied to the end of `spelling`, and stays there only if it is new.
            start = stop = spelling_start[labels]
            key = 0
            while at < end and not _separates(data[at]):
                spelling[stop] = data[at]
                key = (key * 1_000_003 + data[at] + 1) & 0xFFFFFFFFFF
                stop += 1
                at += 1
            escapes = at < end and data[at - 1] == _BACKSLASH and _OPEN <= data[at] <= _CLOSE
            if escapes or (depth == 0 and not opening):
                return _IRREGULAR
            spelling[stop] = _SPACE
            slot = find_slot(keys, key)
            while keys[slot] != EMPTY and not _same(spelling, spelling_start[values[slot]], start, stop):
                key += 1
                slot = find_slot(keys, key)
            if keys[slot] == EMPTY:
                keys[slot], values[slot] = key, labels
                labels += 1
                spelling_start[labels] = stop + 1
            nodes.label[count] = values[slot]
            nodes.size[count] = 1
            if opening:
                open_nodes[depth] = count
                depth = depth + 1
                opening = False
            count += 1
        if depth > 0 or opening or (count == first and end > text_start[tree]):
            return _IRREGULAR
        nodes.tree_start[tree + 1] = count
    return labels


@compiled
def _same(spelling: Ints, known: int, start: int, stop: int) -> bool:
    at = start
    while at <= stop and spelling[known + at - start] == spelling[at]:
        at += 1
    return at > stop
