"""Shorten a ranked list: near-copies go under the best of them, and one-word variants into a frame.

Rows are positions in the list, so a lower number is a better fragment.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

# The least share of the commoner fragment's trees that a near-copy must match.
OVERLAP = 0.7


class Frame(NamedTuple):
    """A fragment with one word left blank, and the word that each row puts there."""

    text: str
    fillers: dict[int, str]


def fold(nesting: sparse.csr_array, trees: np.ndarray) -> np.ndarray:
    """Each row's representative. `nesting` says which fragments contain which, and `trees` counts matches.

    A fragment matches only trees that its parts match, so the ratio of two nested fragments' counts is
    their overlap. A group also takes in its members' near-copies, while they stay near its representative.
    """
    pairs = nesting.tocoo()
    larger, smaller = trees[pairs.row], trees[pairs.col]
    near = (pairs.row != pairs.col) & _alike(larger, smaller)
    graph = sparse.csr_array((np.ones(near.sum()), (pairs.row[near], pairs.col[near])), nesting.shape)
    graph = sparse.csr_array(graph + graph.T)
    starts, neighbours, counts = graph.indptr.tolist(), graph.indices.tolist(), trees.tolist()
    leaders = [-1] * len(counts)
    for leader, count in enumerate(counts):
        if leaders[leader] >= 0:
            continue
        leaders[leader], pending = leader, [leader]
        while pending:
            member = pending.pop()
            for other in neighbours[starts[member] : starts[member + 1]]:
                if leaders[other] < 0 and _alike(counts[other], count):
                    leaders[other] = leader
                    pending.append(other)
    return np.array(leaders, int)


def _alike(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first >= OVERLAP * second) & (second >= OVERLAP * first)


def find_frames(
    frames: Mapping[int, Sequence[tuple[str, str]]], kinds: Sequence[Hashable]
) -> dict[int, Frame]:
    """Frames by their best row. Each row, best first, takes its frame with the most fillers left.

    Only rows of one of the `kinds` share a frame.
    """
    fillers: dict[tuple[Hashable, str], dict[int, str]] = defaultdict(dict)
    for row in sorted(frames):
        for frame, word in frames[row]:
            fillers[kinds[row], frame][row] = word
    found: dict[int, Frame] = {}
    taken: set[int] = set()
    for row in sorted(frames):
        if row in taken:
            continue
        choices = (
            Frame(
                frame,
                {other: word for other, word in fillers[kinds[row], frame].items() if other not in taken},
            )
            for frame, _ in frames[row]
        )
        best = max(choices, key=lambda frame: len(frame.fillers), default=None)
        if best is not None and len(best.fillers) > 1:
            found[row] = best
            taken.update(best.fillers)
        taken.add(row)
    return found
