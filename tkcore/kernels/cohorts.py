"""The fast kernel of Moschitti's slides, taken from pairs of trees to whole rows.

Subtrees that can match (same production, or same label) form a cohort. For one tree, Δ of each node
against its whole cohort is a dense vector built from its children's vectors; posting lists then
scatter those vectors into the row. This module holds what every kernel shares: all but Δ itself.

With productions for cohorts, the trees (NP (D a) (N cat)) and (NP (D a) (N dog)) give

    cohort     members              postings (tree, member)   Δ vector in the first tree's row
    D → a      (D a)                (0, 0) (1, 0)             [λ]
    N → cat    (N cat)              (0, 0)                    [λ]
    NP → D N   the two whole trees  (0, 0) (1, 1)             [λ (1 + λ)², λ (1 + λ)]

and so that row is [2 λ + λ (1 + λ)², λ + λ (1 + λ)].
"""

from typing import NamedTuple

import numpy as np

from tkcore.common.errors import BudgetError
from tkcore.common.jit import EMPTY, Floats, Ints, bucket, compiled, number_pairs, offsets, owners
from tkcore.common.resources import available_memory
from tkcore.trees.forest import Dag

NO_COHORT = -1


class Links(NamedTuple):
    """The edges, in groups that can match one another: most pairs of children cannot, and are never met.

    An edge's `group` holds the links from `start[group]`, oldest parent first. A link has the places of its
    parent and its child in their cohorts, and the child's position.
    """

    group: Ints
    start: Ints
    parent: Ints
    child: Ints
    position: Ints


class Postings(NamedTuple):
    """For each cohort, the trees in which its members occur, in order; which member it is, and how often."""

    start: Ints
    tree: Ints
    member: Ints
    copies: Floats


class Cohorts(NamedTuple):
    """Subtrees ranked by cohort, then age. `member[rank]` is a subtree, and `place` its rank in its cohort.

    `edges_before[rank]` counts the children of all lower ranks.
    """

    dag: Dag
    cohort: Ints
    place: Ints
    member: Ints
    cohort_start: Ints
    edges_before: Ints
    links: Links
    postings: Postings


class ThreadMemory(NamedTuple):
    """One thread's memory. A node's Δ vector starts at `deltas[offset[node]]`.

    `by_edge` is zeros, as many as any cohort has edges, for a kernel to use and clear again.
    """

    order: Ints
    copies: Ints
    offset: Ints
    leader: Ints
    deltas: Floats
    by_edge: Floats


def index_cohorts(dag: Dag, cohort: Ints, skips_children: bool) -> Cohorts:
    """Index the subtrees by the given cohort numbers. Those in NO_COHORT never match."""
    count = int(cohort.max(initial=NO_COHORT)) + 1
    # One spare cohort at the end takes the subtrees that never match.
    keys = np.where(cohort == NO_COHORT, count, cohort)
    member, cohort_start = bucket(keys, count + 1)
    place = np.empty(len(member), np.uint32)
    place[member] = np.arange(len(member)) - cohort_start[keys[member]]
    edges_before = offsets(np.diff(dag.child_start)[member])
    first_edge = edges_before[cohort_start]
    links = _links(dag, keys, place, first_edge, skips_children)
    return Cohorts(
        dag, cohort, place, member, cohort_start, edges_before, links, _postings(dag, keys, place, count)
    )


def _links(dag: Dag, cohort: Ints, place: Ints, first_edge: Ints, skips_children: bool) -> Links:
    """Two edges can match if their parents can, and their children. Without skips, only in one position."""
    parent = owners(dag.child_start)
    position = (np.arange(len(parent)) - dag.child_start[parent]).astype(np.uint32)
    source = cohort[parent] if skips_children else first_edge[cohort[parent]] + position
    group = number_pairs(source, cohort[dag.child])
    order, start = bucket(group, 0)
    return Links(group, start, place[parent[order]], place[dag.child[order]], position[order])


def _postings(dag: Dag, cohort: Ints, place: Ints, count: int) -> Postings:
    copies = np.zeros(len(dag.subtree), np.float32)
    _count_copies(dag, np.full(len(cohort), EMPTY), copies)
    nodes = np.flatnonzero(copies)
    order, start = bucket(cohort[dag.subtree[nodes]], count + 1)
    nodes = nodes[order]
    tree = owners(dag.tree_start)[nodes].view(np.uint32)
    return Postings(start, tree, place[dag.subtree[nodes]], copies[nodes])


@compiled
def _count_copies(dag: Dag, first_node: Ints, copies: Floats) -> None:
    """At the first node of each tree with a given subtree, how many of the tree's nodes have it."""
    for tree in range(len(dag.tree_start) - 1):
        for node in range(dag.tree_start[tree], dag.tree_start[tree + 1]):
            subtree = dag.subtree[node]
            if first_node[subtree] < dag.tree_start[tree]:
                first_node[subtree] = node
            copies[first_node[subtree]] += 1


def memory_needed(cohorts: Cohorts) -> int:
    """The most Δ values that any one tree needs at once."""
    work = thread_memory(cohorts, 0)
    size = _largest_need(cohorts, work)
    if not fits_in_memory(size):
        raise BudgetError(
            "one tree has so many nodes in common with the others that comparing them would not fit in "
            "memory: remove the largest trees, or use Split with more parts"
        )
    return size


def fits_in_memory(deltas: int) -> bool:
    return deltas <= 1 << 24 or deltas * 8 <= available_memory() // 2


def thread_memory(cohorts: Cohorts, size: int) -> ThreadMemory:
    subtrees = len(cohorts.cohort)
    return ThreadMemory(
        order=np.empty(subtrees, np.int32),
        copies=np.zeros(subtrees, np.int32),
        offset=np.empty(subtrees, np.int64),
        leader=np.full(len(cohorts.cohort_start), EMPTY, np.int32),
        deltas=np.empty(size),
        by_edge=np.zeros(np.diff(cohorts.edges_before[cohorts.cohort_start]).max()),
    )


@compiled
def _largest_need(cohorts: Cohorts, work: ThreadMemory) -> int:
    largest = 0
    for tree in range(len(cohorts.dag.tree_start) - 1):
        count, need = plan_row(cohorts, work, tree)
        largest = max(largest, need)
        for node in work.order[:count]:
            work.copies[node] = 0
    return largest


@compiled
def plan_row(cohorts: Cohorts, work: ThreadMemory, tree: int) -> tuple[int, int]:
    """List the tree's distinct matching subtrees, children first, and place their Δ vectors."""
    count = need = 0
    for at in range(cohorts.dag.tree_start[tree + 1] - 1, cohorts.dag.tree_start[tree] - 1, -1):
        node = cohorts.dag.subtree[at]
        cohort = cohorts.cohort[node]
        if cohort == NO_COHORT:
            continue
        if work.copies[node] == 0:
            work.order[count] = node
            work.offset[node] = need
            count += 1
            need += cohorts.cohort_start[cohort + 1] - cohorts.cohort_start[cohort]
        work.copies[node] += 1
    return count, need


@compiled
def count_below(values: Ints, start: int, stop: int, limit: int) -> int:
    """How many of the sorted `values[start:stop]` are below the limit."""
    low, high = start, stop
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < limit:
            low = middle + 1
        else:
            high = middle
    return low - start


@compiled
def scatter_row(cohorts: Cohorts, work: ThreadMemory, count: int, seen: int, row: Floats) -> None:
    """Add the Δ vectors into the row. Those of one cohort are summed in its leader's, and scattered once."""
    cohort_start, postings, deltas = cohorts.cohort_start, cohorts.postings, work.deltas
    for node in work.order[:count]:
        cohort = cohorts.cohort[node]
        copies_to_add = work.copies[node]
        work.copies[node] = 0
        if work.leader[cohort] == EMPTY:
            work.leader[cohort] = node
            copies_to_add -= 1
        if copies_to_add == 0:
            continue
        members = count_below(cohorts.member, cohort_start[cohort], cohort_start[cohort + 1], seen)
        # Unsigned indexes spare Numba's test for negative ones, which would keep a loop from vectorising.
        source = np.uint64(work.offset[node])
        target = np.uint64(work.offset[work.leader[cohort]])
        for member in range(np.uint64(members)):
            deltas[target + member] += copies_to_add * deltas[source + member]
    for node in work.order[:count]:
        cohort = cohorts.cohort[node]
        if work.leader[cohort] != node:
            continue
        work.leader[cohort] = EMPTY
        source = np.uint64(work.offset[node])
        start = postings.start[cohort]
        stop = start + count_below(postings.tree, start, postings.start[cohort + 1], len(row))
        for at in range(np.uint64(start), np.uint64(stop)):
            row[postings.tree[at]] += postings.copies[at] * deltas[source + postings.member[at]]
