"""The nodes that one match of a fragment covers in one tree, for highlighting.

The index says where matches are rooted. This says which nodes take part, for the few that are shown.
"""

from tkcore.kernels.kind import Shape
from tkcore.trees.brackets import Nodes


def find_matches(fragment: Nodes, tree: Nodes, shape: Shape) -> dict[int, list[int]]:
    """For each node that roots a match, the tree's node for each of the fragment's, in preorder.

    Where children may be skipped and several choices fit, the leftmost is taken.
    """
    wanted, offered = fragment.children(), tree.children()
    skips = shape == Shape.SUBSEQUENCES
    # Without skipping, a fragment of one node can only be a lone leaf.
    ends_at_leaves = shape == Shape.SUBTREES or len(wanted) == 1
    # fits[part][node] holds the children of `node` that the children of `part` go to.
    fits: list[dict[int, list[int]]] = [{} for _ in wanted]
    candidates = _candidates(fragment, tree, offered)
    for part in reversed(range(len(wanted))):
        slots = [fits[child] for child in wanted[part]]
        must_use_all = not skips and (bool(slots) or ends_at_leaves)
        for node in candidates[part]:
            chosen = _leftmost(slots, offered[node])
            if len(chosen) == len(slots) and not (must_use_all and len(chosen) < len(offered[node])):
                fits[part][node] = chosen
    return {root: _follow(root, wanted, fits) for root in sorted(fits[0])}


def _candidates(fragment: Nodes, tree: Nodes, offered: list[list[int]]) -> list[list[int]]:
    """For each node of the fragment, the tree's nodes that end the same path of labels."""
    found: list[list[int]] = []
    for label, parent in zip(*fragment, strict=True):
        pool = range(len(offered)) if parent < 0 else (c for node in found[parent] for c in offered[node])
        found.append([node for node in pool if tree.labels[node] == label])
    return found


def _leftmost(slots: list[dict[int, list[int]]], children: list[int]) -> list[int]:
    chosen: list[int] = []
    for child in children:
        if len(chosen) == len(slots):
            break
        if child in slots[len(chosen)]:
            chosen.append(child)
    return chosen


def _follow(root: int, wanted: list[list[int]], fits: list[dict[int, list[int]]]) -> list[int]:
    nodes = [root] * len(wanted)
    for part, children in enumerate(wanted):
        for child, node in zip(children, fits[part][nodes[part]], strict=True):
            nodes[child] = node
    return nodes
