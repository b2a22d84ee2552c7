"""Constituency trees as arrays over their nodes in preorder.

For `(S (NP I) ran)`:    label  S  NP  I  ran
                         parent -1  0  1  0
                         end     4  3  3  4      the first node after the subtree
                         rank    1  1  1  2      which child of its parent it is
                         arity   2  1  0  0

The brackets are read with NumPy, not by `trees/tokenise.py`, so that a search never waits for Numba.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tkcore.common.progress import Progress
from tkcore.queries.index.base import BLOCK_NODES, Column, ColumnBuilder, Index, Ints, runs
from tkcore.trees.tree import Tree

LABEL = "label"
CATEGORY = "category"

_SPACE, _OPEN, _CLOSE, _BACKSLASH = b" ()\\"
_LABEL_BYTES = bytes(set(range(256)) - {_SPACE, _OPEN, _CLOSE})
_MARK = r"[-=|#^~_\[]"
_LETTER = r"[^-=|#^~_\[]"
# A mark ends the category, unless it is the first letter or the twin of that, as in -NONE-.
_CATEGORY = re.compile(rf"({_MARK}){_LETTER}+\1{_LETTER}*|.?{_LETTER}*")


def basic_category(label: str) -> str:
    return next(_CATEGORY.finditer(label))[0]


class _Shape(NamedTuple):
    parent: Ints
    end: Ints
    rank: Ints
    arity: Ints


class ConstituentIndex(Index):
    kind = "constituency"

    def __init__(self, trees: Sequence[Tree | None], progress: Progress) -> None:
        lines = [b"" if tree is None else _spaced(tree) for tree in trees]
        sizes = np.array([line.count(_SPACE) for line in lines], np.int64)
        super().__init__(sizes)
        labels: ColumnBuilder[bytes] = ColumnBuilder()
        shape = _Shape(*np.empty((len(_Shape._fields), self.starts[-1]), np.int32))
        for first, last in progress.track(runs(sizes, BLOCK_NODES)):
            text = b"".join(lines[first:last])
            labels.extend(text.translate(None, b"()").split())
            start, stop = self.starts[first], self.starts[last]
            for whole, piece in zip(shape, _read_shape(text, start), strict=True):
                whole[start:stop] = piece
        self._labels = labels.finish(lambda label: label.decode("utf-8", "surrogatepass"))
        self.parent, self.end, self.rank, self.arity = shape
        self.is_word = is_leaf = self.arity == 0
        # Both have one more entry, so that the end of the last tree can be looked up.
        self.leaves: Ints = np.flatnonzero(np.append(is_leaf, True)).astype(np.int32)
        self.leaves_before: Ints = np.cumsum(np.append(False, is_leaf), dtype=np.int32)

    def column(self, name: str) -> Column:
        return self._categories if name == CATEGORY else self._labels

    @cached_property
    def _categories(self) -> Column:
        return self._labels.derived(basic_category)

    def label(self, node: int) -> str:
        return self._labels.texts[self._labels.codes[node]] if node >= 0 else ""

    def place(self, node: int) -> int | None:
        return int(node - self.starts[self.sentence_of[node]]) if node >= 0 else None

    def positions(self, node: int, *, subtree: bool = True) -> list[int]:
        if node < 0:
            return []
        earlier = self.leaves_before[self.starts[self.sentence_of[node]]]
        return list(range(self.leaves_before[node] - earlier, self.leaves_before[self.end[node]] - earlier))

    def sentence_words(self, sentence: int) -> list[str]:
        first, last = self.leaves_before[self.starts[sentence : sentence + 2]]
        return self._labels.texts[self._labels.codes[self.leaves[first:last]]].tolist()


def _spaced(tree: Tree) -> bytes:
    """The tree's line with one space before each node, and without the guard that follows a backslash."""
    line = b" " + str(tree).encode("utf-8", "surrogatepass")
    return line.replace(b"\\ )", b"\\)") if _BACKSLASH in line else line


def _read_shape(text: bytes, first_node: int) -> _Shape:
    marks = np.frombuffer(text.translate(None, _LABEL_BYTES), np.uint8)
    spaces, opens, closes = (np.flatnonzero(marks == mark) for mark in (_SPACE, _OPEN, _CLOSE))
    depth = np.cumsum((marks == _OPEN).astype(np.int8) - (marks == _CLOSE), dtype=np.int32)
    # NumPy sorts 16-bit numbers in linear time.
    depth = depth.astype(np.min_scalar_type(depth.max(initial=0)))
    nodes_so_far = np.cumsum(marks == _SPACE, dtype=np.int32)

    def by_depth(places: Ints) -> Ints:
        return places[np.argsort(depth[places], kind="stable")]

    # At each depth, the nth opening bracket pairs with the nth closing one.
    bracketed = nodes_so_far[by_depth(opens)] - 1
    end = np.arange(1, len(spaces) + 1)
    end[bracketed] = nodes_so_far[by_depth(closes)]

    # Level by level, sisters are neighbours, and each run of them starts right after its parent.
    level_order = nodes_so_far[by_depth(spaces)] - 1
    below_roots = level_order[np.count_nonzero(depth[spaces] == 0) :]
    run_starts = np.flatnonzero(end[below_roots - 1] > below_roots)
    run_lengths = np.diff(run_starts, append=len(below_roots))
    mothers = below_roots[run_starts] - 1

    parent = np.full(len(spaces), -1)
    parent[below_roots] = np.repeat(mothers + first_node, run_lengths)
    rank = np.ones(len(spaces), np.int32)
    rank[below_roots] += np.arange(len(below_roots)) - np.repeat(run_starts, run_lengths)
    arity = np.zeros(len(spaces), np.int32)
    arity[mothers] = run_lengths
    return _Shape(parent, end + first_node, rank, arity)
