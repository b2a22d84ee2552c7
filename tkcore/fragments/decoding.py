"""DECODE and DECODE_STK (thesis algorithms 4.6 and 4.8), once for each distinct subtree.

Both walk the trie along a node's children. A state is alive while the children so far can spell it.

The fragment (NP (D a) (N)) is the path NP, (D a), (N). In the tree (NP (D a) (N cat)), the first child
matches the piece (D a) and the second the piece (N). The walk from NP steps over one and then the other,
and so ends on the fragment, with the product of their values.
"""

from typing import NamedTuple

import numpy as np

from tkcore.common.jit import EMPTY, Floats, Ints, compiled, find_slot, pair_key
from tkcore.kernels.cohorts import count_below
from tkcore.kernels.kind import Decay
from tkcore.trees.forest import Dag, Trie

# Scanning this many of a state's steps costs about as much as one hash look-up.
_STEPS_PER_LOOKUP = 4


class Paths(NamedTuple):
    """The trie over `pieces` fragments and parts of fragments, with each state's steps also listed.

    They are in order of `step_label`, the label at the piece's root. A state's `step_labels` has the bit for
    each of those, modulo 64, and rules out most children at a glance.
    """

    trie: Trie
    step_start: Ints
    step_labels: Ints
    step_label: Ints
    step_piece: Ints
    step_state: Ints
    pieces: int


class Rows(NamedTuple):
    """Sparse rows under construction. The arrays have room to spare after `start[-1]`."""

    start: Ints
    column: Ints
    value: Floats


class Walk(NamedTuple):
    """The states that are alive and those reached by the current child, each with a value."""

    alive: Ints
    alive_value: Floats
    reached: Ints
    reached_value: Floats
    offered_at: Ints


@compiled
def _new_walk(paths: Paths) -> Walk:
    states = len(paths.trie.subtree)
    return Walk(
        np.empty(states, np.int32),
        np.empty(states),
        np.empty(states, np.int32),
        np.empty(states),
        np.zeros(2 * paths.pieces, np.int64),
    )


@compiled
def _enlarged(rows: Rows, need: int) -> Rows:
    column, value = np.empty(2 * need + 65536, np.int32), np.empty(2 * need + 65536)
    for at in range(len(rows.column)):
        column[at] = rows.column[at]
        value[at] = rows.value[at]
    return Rows(rows.start, column, value)


@compiled
def _take_child(paths: Paths, walk: Walk, alive: int, matches: Rows, child: int, label: int) -> int:
    """Step from every live state over every piece that matches the child. Returns the states reached."""
    low, high = matches.start[child], matches.start[child + 1]
    if low == high:
        return 0
    for at in range(low, high):
        walk.offered_at[matches.column[at]] = at
    reached = 0
    for place in range(alive):
        state = walk.alive[place]
        if not paths.step_labels[state] >> (label & 63) & 1:
            continue
        value = walk.alive_value[place]
        first, last = paths.step_start[state], paths.step_start[state + 1]
        first += count_below(paths.step_label, first, last, label)
        last = first + count_below(paths.step_label, first, last, label + 1)
        if last - first <= _STEPS_PER_LOOKUP * (high - low):
            for step in range(first, last):
                at = walk.offered_at[paths.step_piece[step]]
                if low <= at < high and matches.column[at] == paths.step_piece[step]:
                    walk.reached[reached] = paths.step_state[step]
                    walk.reached_value[reached] = value * matches.value[at]
                    reached += 1
        else:
            for at in range(low, high):
                slot = find_slot(paths.trie.steps.keys, pair_key(state, matches.column[at]))
                if paths.trie.steps.keys[slot] != EMPTY:
                    walk.reached[reached] = paths.trie.steps.values[slot]
                    walk.reached_value[reached] = value * matches.value[at]
                    reached += 1
    return reached


@compiled
def decode_subsequences(paths: Paths, dag: Dag, first_state: Ints, decay: Decay) -> Rows:
    """The pieces rooted at each subtree. A state may let children pass, losing `gap` for each."""
    walk = _new_walk(paths)
    ends = paths.trie.subtree
    place_of = np.zeros(len(ends), np.int32)
    total = np.empty(len(ends))
    matches = Rows(np.zeros(len(dag.label) + 1, np.int64), np.empty(0, np.int32), np.empty(0))
    filled = 0
    for node, label in enumerate(dag.label):
        if first_state[label] != EMPTY:
            alive = 1
            walk.alive[0] = first_state[label]
            walk.alive_value[0] = 1.0
            total[0] = decay.tip
            for edge in range(dag.child_start[node], dag.child_start[node + 1]):
                child = dag.child[edge]
                reached = _take_child(paths, walk, alive, matches, child, first_state[dag.label[child]])
                for place in range(1, alive):
                    walk.alive_value[place] *= decay.gap
                for step in range(reached):
                    state = walk.reached[step]
                    if place_of[state] == 0:
                        place_of[state] = alive
                        walk.alive[alive] = state
                        walk.alive_value[alive] = total[alive] = 0.0
                        alive += 1
                    walk.alive_value[place_of[state]] += walk.reached_value[step] * decay.step
                    total[place_of[state]] += walk.reached_value[step] * decay.step
            if filled + alive > len(matches.column):
                matches = _enlarged(matches, filled + alive)
            for place in range(alive):
                place_of[walk.alive[place]] = 0
                if ends[walk.alive[place]] != EMPTY:
                    matches.column[filled] = ends[walk.alive[place]]
                    matches.value[filled] = total[place] * decay.unit
                    filled += 1
        matches.start[node + 1] = filled
    return matches


@compiled
def decode_productions(paths: Paths, dag: Dag, first_state: Ints, decay: Decay, open_nodes: bool) -> Rows:
    """The pieces rooted at each subtree. A state must take every child.

    A one-node piece is a fragment's leaf, which is worth 1 and, with `open_nodes`, may stand on any
    node with its label. As a fragment of its own it matches only a word, and is numbered `pieces` higher.
    """
    walk = _new_walk(paths)
    ends = paths.trie.subtree
    matches = Rows(np.zeros(len(dag.label) + 1, np.int64), np.empty(0, np.int32), np.empty(0))
    filled = 0
    for node, label in enumerate(dag.label):
        if first_state[label] != EMPTY:
            is_word = dag.child_start[node] == dag.child_start[node + 1]
            alive = 1
            walk.alive[0] = first_state[label]
            walk.alive_value[0] = decay.unit
            for edge in range(dag.child_start[node], dag.child_start[node + 1]):
                child = dag.child[edge]
                alive = _take_child(paths, walk, alive, matches, child, first_state[dag.label[child]])
                for place in range(alive):
                    walk.alive[place] = walk.reached[place]
                    walk.alive_value[place] = walk.reached_value[place]
            if filled + alive + 1 > len(matches.column):
                matches = _enlarged(matches, filled + alive + 1)
            for place in range(alive):
                if ends[walk.alive[place]] != EMPTY:
                    matches.column[filled] = ends[walk.alive[place]] + (paths.pieces if is_word else 0)
                    matches.value[filled] = walk.alive_value[place]
                    filled += 1
            if ends[first_state[label]] != EMPTY and (is_word or open_nodes):
                matches.column[filled] = ends[first_state[label]]
                matches.value[filled] = 1.0
                filled += 1
        matches.start[node + 1] = filled
    return matches


@compiled
def sum_by_tree(dag: Dag, matches: Rows, piece_column: Ints, columns: int) -> Rows:
    """Add up the matches of each tree's nodes. Pieces without a column are left out."""
    most = 0
    for node in dag.subtree:
        most += matches.start[node + 1] - matches.start[node]
    trees = Rows(np.zeros(len(dag.tree_start), np.int64), np.empty(most, np.int32), np.empty(most))
    after = np.zeros(columns, np.int64)
    filled = 0
    for tree in range(len(dag.tree_start) - 1):
        for node in dag.subtree[dag.tree_start[tree] : dag.tree_start[tree + 1]]:
            for at in range(matches.start[node], matches.start[node + 1]):
                column = piece_column[matches.column[at]]
                if column == EMPTY:
                    continue
                if after[column] <= trees.start[tree]:
                    trees.column[filled] = column
                    trees.value[filled] = 0.0
                    filled += 1
                    after[column] = filled
                trees.value[after[column] - 1] += matches.value[at]
        trees.start[tree + 1] = filled
    return trees
