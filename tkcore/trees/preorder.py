"""Many trees as the label and the depth of each node in preorder, from lines of brackets and back.

`(S (NP I) ran)` has the labels S, NP, I and ran at the depths 0, 1, 2 and 1. Each 0 starts a tree.
This uses NumPy and not `tokenise.py`, so that reading and searching never wait for Numba.
"""

from collections.abc import Sequence

import numpy as np

from tkcore.trees.brackets import guard_backslashes
from tkcore.trees.columns import Column, Ints
from tkcore.trees.tree import Tree

_SPACE, _OPEN, _CLOSE = b" ()"
_LABEL_BYTES = bytes(set(range(256)) - {_SPACE, _OPEN, _CLOSE})


def read_nodes(trees: Sequence[Tree]) -> tuple[Column, Ints]:
    # With a space before each node, and without the guard that follows a backslash.
    text = " ".join(["", *map(str, trees)]).encode("utf-8", "surrogatepass").replace(b"\\ )", b"\\)")
    marks = np.frombuffer(text.translate(None, _LABEL_BYTES), np.uint8)
    depth = np.cumsum((marks == _OPEN).astype(np.int8) - (marks == _CLOSE), dtype=np.int32)
    labels = Column.of(text.translate(None, b"()").split())
    return labels.derived(lambda label: label.decode("utf-8", "surrogatepass")), depth[marks == _SPACE]


def write_trees(labels: Column, depth: Ints) -> list[Tree]:
    if not len(depth):
        return []
    following = np.append(depth[1:], 0)
    opens = (following > depth) | (depth == 0)
    closings = depth + opens - following
    # What stands after a label: the brackets that close there, and then how the next node begins.
    joints = np.array(
        [")" * n + gap for n in range(closings.max() + 1) for gap in (" ", " (", "\n(")], object
    )
    pieces = np.empty((len(depth), 2), object)
    pieces[:, 0] = labels.texts[labels.codes]
    pieces[:, 1] = joints[3 * closings + np.append(opens[1:], True) + (following == 0)]
    text = guard_backslashes("(" + "".join(pieces.ravel().tolist()))
    return list(map(Tree.trusted, text.split("\n")[:-1]))


def by_depth(depth: Ints) -> Ints:
    """The nodes level by level. NumPy sorts 16-bit numbers in linear time."""
    return np.argsort(depth.astype(np.min_scalar_type(depth.max(initial=0))), kind="stable")


def subtree_ends(depth: Ints) -> Ints:
    """For each node, the first one after its subtree.

    A leaf ends the nodes from its own depth up to the next node's.
    At each depth, the nth end is that of the nth node.
    """
    following = np.append(depth[1:], 0)
    ending = depth - following + 1
    last_nodes = np.repeat(np.arange(len(depth)), ending)
    ended_depths = np.arange(len(depth)) - (np.cumsum(ending) - ending - following)[last_nodes]
    end = np.empty(len(depth), np.int32)
    end[by_depth(depth)] = last_nodes[by_depth(ended_depths)] + 1
    return end
