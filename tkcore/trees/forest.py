"""Trees packed for compiled code: each distinct subtree is stored once, in a DAG.

The trees (NP (D a) (N cat)) and (NP (D a) (N dog)) have ten nodes and eight distinct subtrees:

    subtree    0    1   2   3   4      5    6   7
    label      cat  N   a   D   NP     dog  N   NP
    children        0       2   3, 1        5   3, 6

In preorder, the first tree is the subtrees 4 3 2 1 0 and the second 7 3 2 6 5.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tkcore.common.jit import (
    EMPTY,
    Ints,
    PairTable,
    compiled,
    find_slot,
    number_pairs,
    offsets,
    owners,
    pair_key,
    pair_table,
)
from tkcore.trees.columns import Lists
from tkcore.trees.example import Examples
from tkcore.trees.tokenise import Preorder, Spellings, encode, tokenise

NO_PRODUCTION = -1


class Dag(NamedTuple):
    """Distinct subtrees, numbered children first and in the order of the trees that bring them.

    The children of n are `child[child_start[n]:child_start[n + 1]]`; a position in `child` is an edge.
    Tree t's nodes in preorder are the subtrees `subtree[tree_start[t]:tree_start[t + 1]]`, and the
    first t trees use only the subtrees below `seen[t]`.
    """

    label: Ints
    child_start: Ints
    child: Ints
    subtree: Ints
    tree_start: Ints
    seen: Ints


class Trie(NamedTuple):
    """A path for each subtree: from the state numbered like its label, one step for each child.

    `steps` maps a state and a child to the next state; `subtree[state]` is what ends there, or EMPTY.
    """

    steps: PairTable
    subtree: Ints


@dataclass(frozen=True)
class Forest:
    """Packed trees. `labels[n]` is the text of label number n."""

    labels: list[str]
    nodes: Preorder

    def __len__(self) -> int:
        return len(self.nodes.tree_start) - 1

    @cached_property
    def dag(self) -> Dag:
        return share_subtrees(self.nodes, len(self.labels))[0]

    @cached_property
    def productions(self) -> Ints:
        """A number for each subtree's top production, above any label's, or NO_PRODUCTION for a leaf."""
        productions = np.full(len(self.dag.label), NO_PRODUCTION, np.int32)
        _number_productions(self.dag, len(self.labels), pair_table(len(self.dag.child)), productions)
        return productions

    @cached_property
    def spellings(self) -> Spellings:
        return encode(self.labels)

    def apart(self, start: int, stop: int) -> "Forest":
        """Some of the trees, with no label in common, so that a kernel pairs each only with itself."""
        tree_start = self.nodes.tree_start[start : stop + 1]
        span = slice(tree_start[0], tree_start[-1])
        label = number_pairs(owners(tree_start), self.nodes.label[span])
        count = int(label.max(initial=-1)) + 1
        return Forest([""] * count, Preorder(label, self.nodes.size[span], tree_start - tree_start[0]))


def pack(trees: Any, slot: int = 0) -> Forest:
    """Pack anything that an estimator accepts as X. `slot` picks one of each example's trees."""
    examples = Examples.of(trees)
    nodes, labels = tokenise(examples.column(slot), examples.names)
    return Forest(labels, nodes)


def forest_of(nodes: Lists) -> Forest:
    """As `pack`, from each tree's `label`s and `depth`s. The labels' dictionary holds each text once."""
    (texts, codes), size = nodes["label"], np.empty(nodes.size.sum(), np.int32)
    label, order = np.empty_like(size), np.full(len(texts), EMPTY, np.int32)
    _number_labels(codes.astype(np.int32), order, label)
    _measure_subtrees(nodes["depth"].astype(np.int32), size)
    used = np.flatnonzero(order != EMPTY)
    return Forest(texts[used[np.argsort(order[used])]].tolist(), Preorder(label, size, offsets(nodes.size)))


@compiled
def _number_labels(codes: Ints, order: Ints, label: Ints) -> None:
    count = 0
    for node, code in enumerate(codes):
        if order[code] == EMPTY:
            order[code] = count
            count += 1
        label[node] = order[code]


@compiled
def _measure_subtrees(depth: Ints, size: Ints) -> None:
    for node in range(len(depth) - 1, -1, -1):
        end = node + 1
        while end < len(depth) and depth[end] > depth[node]:
            end += size[end]
        size[node] = end - node


def share_subtrees(nodes: Preorder, label_count: int) -> tuple[Dag, Trie]:
    count = len(nodes.label)
    label, child, subtree = (np.empty(count, np.int32) for _ in range(3))
    child_start, seen = np.zeros(count + 1, np.int32), np.zeros(len(nodes.tree_start), np.int32)
    dag = Dag(label, child_start, child, subtree, nodes.tree_start, seen)
    trie = Trie(pair_table(count), np.full(label_count + count, EMPTY, np.int32))
    states = _share(nodes, label_count, trie, dag)
    distinct = seen[-1]
    return (
        dag._replace(
            label=label[:distinct],
            child_start=child_start[: distinct + 1],
            child=child[: child_start[distinct]],
        ),
        trie._replace(subtree=trie.subtree[:states]),
    )


@compiled
def _share(nodes: Preorder, states: int, trie: Trie, dag: Dag) -> int:
    keys, values = trie.steps
    distinct = 0
    for tree in range(len(nodes.tree_start) - 1):
        for node in range(nodes.tree_start[tree + 1] - 1, nodes.tree_start[tree] - 1, -1):
            state = nodes.label[node]
            edge = dag.child_start[distinct]
            child = node + 1
            while child < node + nodes.size[node]:
                dag.child[edge] = dag.subtree[child]  # Kept only if the subtree turns out to be new.
                edge += 1
                key = pair_key(state, dag.subtree[child])
                slot = find_slot(keys, key)
                if keys[slot] == EMPTY:
                    keys[slot], values[slot] = key, states
                    states += 1
                state = values[slot]
                child += nodes.size[child]
            if trie.subtree[state] == EMPTY:
                trie.subtree[state] = distinct
                dag.label[distinct] = nodes.label[node]
                distinct += 1
                dag.child_start[distinct] = edge
            dag.subtree[node] = trie.subtree[state]
        dag.seen[tree + 1] = distinct
    return states


@compiled
def _number_productions(dag: Dag, states: int, table: PairTable, productions: Ints) -> None:
    keys, values = table
    for node, state in enumerate(dag.label):
        for edge in range(dag.child_start[node], dag.child_start[node + 1]):
            key = pair_key(state, dag.label[dag.child[edge]])
            slot = find_slot(keys, key)
            if keys[slot] == EMPTY:
                keys[slot], values[slot] = key, states
                states += 1
            state = productions[node] = values[slot]
