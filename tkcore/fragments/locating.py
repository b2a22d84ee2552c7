"""Where fragments match, with no weights. Findings ask this of 60,000 fragments in every tree.

The nodes stand in one row of bits, label by label: a bit for each of a node's children, and one for its end.
A state of the fragments' trie has the bits that follow the children that it has taken. So one step of the
trie serves 64 bits at once. This is the step from (VP) to (VP (NP)), with the first bit on the left:

    children of three VPs    V NP PP |   V |   NP NP |
    the state (VP)           1  1  1 1   1 1    1  1 1
    the piece (NP)           0  1  0 0   0 0    1  1 0
    the state (VP (NP))      0  0  1 1   0 0    0  1 1

Adding the piece's bits to the children's starts a carry that runs to the node's end, and the carries are the
new state. It has the ends of the first and the third VP, so the fragment matches there. Where no child may be
skipped, only the first bit of each node's run counts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.common.jit import (
    EMPTY,
    NOUGHT,
    Flags,
    Ints,
    Runs,
    compiled,
    compiled_step,
    offsets,
    owners,
    with_room,
)
from tkcore.common.jit.bits import ONE, TOP, ZERO, Words, lowest_bit, no_bits, set_bit
from tkcore.kernels.kind import Shape
from tkcore.trees.example import Examples
from tkcore.trees.forest import Forest, share_subtrees
from tkcore.trees.tokenise import Preorder, tokenise


class _Steps(NamedTuple):
    """The states: first the `labels`, and then each with a `source` state and the state of a `piece`.

    In the `order`, a state follows both of those, and states with one piece stand together. One `is_needed`
    if it is a source or a piece. `run` numbers those that are fragments, in that order.
    """

    labels: int
    order: Ints
    source: Ints
    piece: Ints
    is_needed: Flags
    run: Ints
    skips: bool
    open_nodes: bool


class _Row(NamedTuple):
    """The bits of label n begin at `starts[n]`. `ends` has the last bit of each node.

    At that bit, `owner` has the number that a match gives, and `as_child` the node's bit under its parent.
    """

    starts: Ints
    ends: Words
    owner: Ints
    as_child: Ints


class Locator:
    """Some fragments of one shape, ready to be looked for."""

    def __init__(self, fragments: Sequence[str], shape: Shape) -> None:
        examples = Examples.of(fragments)
        nodes, labels = tokenise(examples.column(0), examples.names)
        dag, trie = share_subtrees(nodes, len(labels))
        state_of = np.empty(len(dag.label), np.int32)
        state_of[trie.subtree[trie.subtree != EMPTY]] = np.flatnonzero(trie.subtree != EMPTY)
        keys, targets = (each[trie.steps.keys != EMPTY] for each in trie.steps)
        source, piece, level = (np.zeros(len(trie.subtree), np.int32) for _ in range(3))
        source[targets], piece[targets] = keys >> 32, state_of[keys.astype(np.int32)]
        _find_levels(len(labels), source, piece, level)
        order, wanted = np.lexsort((piece, level)), state_of[dag.subtree[dag.tree_start[:-1]]]
        is_needed = np.bincount(np.r_[source[targets], piece[targets]], minlength=len(order)) > 0
        emitted = order[np.bincount(wanted, minlength=len(order))[order] > 0]
        run = np.full(len(order), EMPTY, np.int32)
        run[emitted] = np.arange(len(emitted))
        rules = shape == Shape.SUBSEQUENCES, shape != Shape.SUBTREES
        self._steps = _Steps(len(labels), order, source, piece, is_needed, run, *rules)
        self._runs, self._states = run[wanted], {label: state for state, label in enumerate(labels)}

    def presence(self, forest: Forest) -> sparse.csc_array:
        """Trees by fragments, with a one where the tree has a match."""
        starts, trees = self._locate(forest, owners(forest.nodes.tree_start)).take(self._runs)
        columns = np.ones(len(trees), np.float32), trees, starts.astype(np.int32)
        return sparse.csc_array(columns, (len(forest), len(self._runs)))

    def roots(self, forest: Forest) -> tuple[Ints, Ints]:
        """The tree and the preorder number of each node at which the only fragment is rooted."""
        tree_start = forest.nodes.tree_start
        nodes = self._locate(forest, np.arange(tree_start[-1], dtype=np.int32)).take(self._runs).numbers
        trees = np.searchsorted(tree_start, nodes, side="right") - 1
        return trees, nodes - tree_start[trees]

    def _locate(self, forest: Forest, owner: Ints) -> Runs:
        """For each run, the distinct owners of the nodes that root a match."""
        nodes, labels = forest.nodes, self._steps.labels
        # The nodes of all other labels go under one more, where no fragment looks.
        state = np.array([self._states.get(label, labels) for label in forest.labels], np.int32)
        widths = np.zeros(labels + 1, np.int64)
        _measure(nodes, state, widths)
        starts = offsets(widths)
        numbers = (np.empty(starts[-1], np.int32) for _ in range(2))
        row = _Row(starts, no_bits(starts[-1]), *numbers)
        _lay_out(nodes, state, owner, row)
        return _walk(self._steps, row)


@compiled
def _find_levels(labels: int, source: Ints, piece: Ints, level: Ints) -> None:
    for state in range(labels, len(level)):
        level[state] = 1 + max(level[source[state]], level[piece[state]])


@compiled
def _measure(nodes: Preorder, state: Ints, widths: Ints) -> None:
    for node, label in enumerate(nodes.label):
        child, width = node + 1, 1
        while child < node + nodes.size[node]:
            child, width = child + nodes.size[child], width + 1
        widths[state[label]] += width


@compiled
def _lay_out(nodes: Preorder, state: Ints, owner: Ints, row: _Row) -> None:
    cursors = row.starts.copy()
    # A root is no child, and has the spare bit after the last.
    as_child = np.full(len(nodes.label), row.starts[-1], np.int32)
    for node, label in enumerate(nodes.label):
        child, bit = node + 1, cursors[state[label]]
        while child < node + nodes.size[node]:
            as_child[child] = bit
            child, bit = child + nodes.size[child], bit + 1
        set_bit(row.ends, bit)
        row.owner[bit], row.as_child[bit] = owner[node], as_child[node]
        cursors[state[label]] = bit + 1


@compiled
def _walk(steps: _Steps, row: _Row) -> Runs:
    """A state keeps only the `words` that have a bit, from its `first` to its `last`, with their `places`."""
    ends = row.ends
    first, last = np.zeros(len(steps.order), np.int64), np.zeros(len(steps.order), np.int64)
    places, words = np.empty(0, np.int32), np.empty(0, np.uint64)
    starts, found = np.zeros(len(steps.run) + 1, np.int64), np.empty(0, np.int32)
    piece, marked, filled = np.zeros_like(ends), EMPTY, NOUGHT
    for state in steps.order:
        source, run = steps.source[state], steps.run[state]
        if filled + len(ends) > len(words):
            places, words = with_room(places, filled, len(ends)), with_room(words, filled, len(ends))
        if state < steps.labels:
            stop = _fill(row.starts[state], row.starts[state + 1], places, words, filled)
        else:
            if marked != steps.piece[state]:
                marked = steps.piece[state]
                is_loose = steps.skips or (steps.open_nodes and marked < steps.labels)
                _mark(row, places, words, first[marked], last[marked], is_loose, piece)
            stop = _step(ends, piece, places, words, first[source], last[source], steps.skips, filled)
        if run != EMPTY:
            if starts[run] + 64 * (stop - filled) > len(found):
                found = with_room(found, starts[run], 64 * (stop - filled))
            starts[run + 1] = _list(row, places, words, filled, stop, steps.skips, found, starts[run])
        if steps.is_needed[state]:
            first[state], last[state], filled = filled, stop, stop
    return Runs(starts, found)


@compiled_step
def _fill(low: int, high: int, places: Ints, words: Words, filled: int) -> int:
    """Add a state with all the bits from `low` up to `high`."""
    for place in range(low >> 6, (high + 63) >> 6):
        from_low = ~ZERO << np.uint64(max(low - 64 * place, 0))
        places[filled], words[filled] = place, from_low & ~ZERO >> np.uint64(max(64 * place + 64 - high, 0))
        filled += 1
    return filled


@compiled
def _next_bits(word: np.uint64, ends: np.uint64, before: np.uint64, is_loose: bool) -> tuple[np.uint64, ...]:
    """The bits at which a state can go on. `before` says whether a run comes in from the last word."""
    children = word & ~ends
    return word if is_loose else word & ~(children << ONE | before), children >> TOP


@compiled_step
def _step(
    ends: Words, piece: Words, places: Ints, words: Words, first: int, last: int, skips: bool, filled: int
) -> int:
    carry = before = ZERO
    for at in range(np.uint64(first), np.uint64(last)):
        place = np.uint32(places[at])
        offered, before = _next_bits(words[at], ends[place], before, skips)
        children, taken = ~ends[place], offered & piece[place]
        after = (children + taken + carry) ^ children ^ taken
        carry = (taken | children & after) >> TOP
        places[np.uint64(filled)], words[np.uint64(filled)] = place, after
        filled += after != ZERO
    return filled


@compiled_step
def _mark(row: _Row, places: Ints, words: Words, first: int, last: int, is_loose: bool, piece: Words) -> None:
    """Set the bits of the children at which a state matches."""
    piece[:] = ZERO
    before = ZERO
    for at in range(first, last):
        offered, before = _next_bits(words[at], row.ends[places[at]], before, is_loose)
        matched = offered & row.ends[places[at]]
        while matched:
            set_bit(piece, row.as_child[64 * places[at] + lowest_bit(matched)])
            matched &= matched - ONE


@compiled_step
def _list(
    row: _Row, places: Ints, words: Words, first: int, last: int, is_loose: bool, found: Ints, count: int
) -> int:
    """Add the owners of the nodes at which a state matches."""
    before, previous = ZERO, EMPTY
    for at in range(first, last):
        offered, before = _next_bits(words[at], row.ends[places[at]], before, is_loose)
        matched = offered & row.ends[places[at]]
        while matched:
            owner = row.owner[np.uint64(64 * places[at] + lowest_bit(matched))]
            found[np.uint64(count)] = owner
            count, previous = count + (owner != previous), owner
            matched &= matched - ONE
    return count
