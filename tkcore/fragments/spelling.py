"""Found fragments written out in brackets: an open node bracketed, a word bare.

A fragment is stored as its last step, which points to the one before. The steps NP → D N and "child 0
expands as D → a" are spelt (NP (D a) (N)): N has no step of its own, but its parent's production brings it.
"""

from typing import NamedTuple

import numpy as np

from tkcore.common.errors import BudgetError
from tkcore.common.jit import EMPTY, Ints, compiled
from tkcore.fragments.growth import Records
from tkcore.kernels.kind import Shape
from tkcore.trees.brackets import bare_leaves, guard_backslashes, root_of
from tkcore.trees.forest import Dag, Forest
from tkcore.trees.tokenise import Spellings

MAX_BYTES = 200_000_000
_OPEN, _CLOSE, _SPACE, _NEWLINE = b"() \n"


class Measures(NamedTuple):
    """Some fragments' productions (nodes, for subsequences), edges on the longest path, and words."""

    size: Ints
    depth: Ints
    word_count: Ints


def words_of(fragment: str, word_count: int) -> tuple[str, ...]:
    """The bare leaves. A lone node is always bracketed, so only its count says that it is a word."""
    return (tuple(bare_leaves(fragment)) or (root_of(fragment),)) if word_count else ()


def spell(forest: Forest, shape: Shape, found: Records, chosen: Ints) -> tuple[list[str], Measures]:
    measures = Measures(*np.zeros((3, len(chosen)), np.int32))
    stacks = np.empty((3, int(forest.nodes.size.max(initial=0)) + 1), np.int32)
    room = 1024 + 128 * len(chosen)
    while room <= 2 * MAX_BYTES:
        text = np.empty(min(room, MAX_BYTES), np.uint8)
        end = _spell(forest.dag, forest.spellings, int(shape), found, chosen, stacks, text, measures)
        if end != EMPTY:
            lines = text[:end].tobytes().decode("utf-8", "surrogatepass")
            return guard_backslashes(lines).split("\n")[:-1], measures
        room *= 2
    raise BudgetError(
        "the fragments found are too large to list: lower L or the decay λ, or raise the fewest occurrences"
    )


@compiled
def _spell(
    dag: Dag,
    labels: Spellings,
    shape: int,
    found: Records,
    chosen: Ints,
    stacks: Ints,
    text: Ints,
    out: Measures,
) -> int:
    steps, open_node, next_position = stacks[0], stacks[1], stacks[2]
    skips = shape == Shape.SUBSEQUENCES.value
    end = 0
    for row, fragment in enumerate(chosen):
        left = 0
        while fragment != EMPTY:
            steps[left] = fragment
            fragment = found[fragment].parent
            left += 1
        depth = 0
        while True:
            node = open_node[depth - 1] if depth > 0 else EMPTY
            position = next_position[depth - 1] if depth > 0 else 0
            following = found[steps[max(left - 1, 0)]]
            takes_step = left > 0 and following.depth == depth and (skips or following.position == position)
            if takes_step:
                node = following.node
                left -= 1
            elif not skips and dag.child_start[node] + position < dag.child_start[node + 1]:
                node = dag.child[dag.child_start[node] + position]
            else:
                text[end] = _CLOSE
                end += 1
                depth -= 1
                if depth == 0:
                    break
                continue
            first, stop = labels.start[dag.label[node]], labels.start[dag.label[node] + 1]
            if end + stop - first + depth + 4 > len(text):
                return EMPTY
            # Each step remembers its own occurrence, where a node that grows later may have been a word.
            grows = takes_step and left > 0 and found[steps[left - 1]].depth > depth
            is_word = dag.child_start[node] == dag.child_start[node + 1] and not grows
            bracketed = depth == 0 or not is_word
            descends = bracketed and (takes_step or shape == Shape.SUBTREES.value)
            out.size[row] += 1 if skips else descends and not is_word
            out.depth[row] = max(out.depth[row], depth)
            out.word_count[row] += is_word
            if depth > 0:
                next_position[depth - 1] += 1
                text[end] = _SPACE
                end += 1
            if bracketed:
                text[end] = _OPEN
                end += 1
            for at in range(first, stop):
                text[end] = labels.text[at]
                end += 1
            if descends:
                open_node[depth] = node
                next_position[depth] = 0
                depth += 1
            elif bracketed:
                text[end] = _CLOSE
                end += 1
        text[end] = _NEWLINE
        end += 1
    return end
