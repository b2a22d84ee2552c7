"""From the bytes of a bracket file to its trees' nodes, in compiled code. See `plain_trees.py`.

`( (N owls) (ID A,1))` has the nodes ROOT, N and owls, at the depths 0, 1 and 2. The ID is set aside.
"""

from typing import NamedTuple

import numpy as np

from tkcore.common.jit import NOUGHT, Flags, Ints, compiled, compiled_step, unchangeable
from tkcore.formats.brackets.one_tree import QUICK_NODES
from tkcore.trees.brackets import UNLABELLED_ROOT
from tkcore.trees.lexicon import BACKSLASH, CLOSE, OPEN, Lexicon, count_labels, read_label, separates

# The first labels of every lexicon.
_KNOWN = np.frombuffer(f"{UNLABELLED_ROOT} CODE ID METADATA VERSION".encode(), np.uint8)
_ROOT, _CODE, _ID, _METADATA, _VERSION = range(5)
_C, _O, _D, _ZERO, _EQUALS = b"COD0="


class Nodes(NamedTuple):
    """Each node's label and depth. Those of piece n end at `ends[n]`."""

    label: Ints
    depth: Ints
    ends: Ints


class Scanned(NamedTuple):
    """Only the plain pieces have nodes. Those of their bookkeeping are `aside`, each subtree from depth 0."""

    is_one_tree: Flags
    is_sound: Flags
    is_plain: Flags
    nodes: Nodes
    aside: Nodes


def scan_pieces(data: Ints, bounds: Ints, follows_fault: bool) -> tuple[Scanned, list[str]]:
    """Piece n is from `bounds[n]` to `bounds[n + 1]`. Returns the texts of the labels too."""
    data, count = unchangeable(data), len(bounds) - 1
    most = count_labels(data) + count + len(_KNOWN)
    nodes, aside = (
        Nodes._make([*np.empty((2, most), np.int32), np.zeros(count, np.int64)]) for _ in range(2)
    )
    found = Scanned._make([*np.zeros((3, count), bool), nodes, aside])
    lexicon = Lexicon.with_room(most, len(data) + count + len(_KNOWN) + 1)
    _scan(data, bounds.astype(np.int64), follows_fault, lexicon, found)
    return found, lexicon.texts()


@compiled
def _scan(data: Ints, bounds: Ints, follows_fault: bool, lexicon: Lexicon, found: Scanned) -> None:
    known = filled = set_aside = NOUGHT
    while known < len(_KNOWN):
        known = read_label(_KNOWN, known, len(_KNOWN), lexicon)[1] + 1
    for piece in range(len(bounds) - 1):
        stop, is_one_tree, is_sound, is_unlabelled = _read(
            data, bounds[piece], bounds[piece + 1], lexicon, found.nodes, filled
        )
        for at in range(bounds[piece], bounds[piece + 1]):
            is_sound &= data[np.uint64(at)] != BACKSLASH
        found.is_one_tree[piece], found.is_sound[piece] = is_one_tree, is_sound
        # Text outside a tree is excused by a tree that follows it, so the two must be read together.
        if is_sound and not follows_fault:
            kept, moved = _set_aside(
                found.nodes, filled, stop, is_unlabelled, lexicon, found.aside, set_aside
            )
            if kept > filled:
                found.is_plain[piece], filled, set_aside = True, kept, moved
        found.nodes.ends[piece], found.aside.ends[piece], follows_fault = filled, set_aside, not is_sound


@compiled_step
def _read(
    data: Ints, at: int, end: int, lexicon: Lexicon, nodes: Nodes, filled: int
) -> tuple[int, bool, bool, bool]:
    """Where the piece's nodes end, and whether it is one tree, sound, and unlabelled."""
    level, marks, since_opening = 0, 0, 2
    is_sound, is_unlabelled = True, False
    while at < end:
        byte = data[np.uint64(at)]
        if separates(byte) and byte != OPEN and byte != CLOSE:
            at += 1
            continue
        if level == 0 and (marks > 0 or byte != OPEN):
            return filled, False, False, False
        marks += 1
        if byte == OPEN:
            if marks == 2 and since_opening == 0:
                nodes.label[filled], nodes.depth[filled] = _ROOT, 0
                filled, is_unlabelled = filled + 1, True
            elif since_opening == 0:
                is_sound = False
            level, since_opening, at = level + 1, 0, at + 1
        elif byte == CLOSE:
            # A bracket that touches a word may be a part of it.
            is_sound &= since_opening > 1 and (at + 1 == end or separates(data[np.uint64(at + 1)]))
            level, since_opening, at = level - 1, 2, at + 1
        else:
            start = at
            nodes.label[np.uint64(filled)], at = read_label(data, at, end, lexicon)
            nodes.depth[np.uint64(filled)] = level - (since_opening == 0)
            # One may touch a label, as in `(NP(N owl))`.
            is_sound &= at == end or data[np.uint64(at)] != OPEN or data[start - 1] == OPEN
            filled, since_opening = filled + 1, since_opening + 1
    is_one_tree = level == 0 and marks > 0
    return filled, is_one_tree, is_one_tree and is_sound and marks <= QUICK_NODES, is_unlabelled


@compiled_step
def _set_aside(
    nodes: Nodes, first: int, stop: int, is_unlabelled: bool, lexicon: Lexicon, aside: Nodes, moved: int
) -> tuple[int, int]:
    """Move the usual bookkeeping of the historical corpora. Returns the new ends, or 0 if any is unusual."""
    label, depth = nodes.label, nodes.depth
    kept, top, emptied = first, -1, -1
    for node in range(first, stop):
        code, level = label[node], depth[node]
        is_phrase = node + 1 < stop and depth[node + 1] > level
        if level <= emptied:
            return 0, 0
        top = top if level > top else -1
        if _is_special(code, is_phrase, lexicon):
            has_one_word = is_phrase and (node + 2 == stop or depth[node + 2] <= level)
            is_usual = (code == _CODE and has_one_word) or (
                level == 1 and (code == _METADATA or (code == _ID and has_one_word))
            )
            if top >= 0 or not (is_usual and is_unlabelled):
                return 0, 0
            top, emptied = level, level - 1 if depth[kept - 1] < level else -1
        if top >= 0:
            aside.label[moved], aside.depth[moved] = code, level - top
            moved += 1
        else:
            label[kept], depth[kept] = code, level
            kept, emptied = kept + 1, -1
    # A phrase that held nothing else would have to go too.
    return (0, 0) if emptied >= 0 else (kept, moved)


@compiled_step
def _is_special(code: int, is_phrase: bool, lexicon: Lexicon) -> bool:
    """Whether it may be bookkeeping, or a numbered word such as `0=is`."""
    spelling, at = lexicon.spelling, lexicon.starts[code]
    if not is_phrase:
        return bool(spelling[at] == _ZERO and spelling[at + 1] == _EQUALS)
    return bool(
        _CODE <= code <= _VERSION
        or (spelling[at] == _C and spelling[at + 1] == _O and spelling[at + 2] == _D)
    )
