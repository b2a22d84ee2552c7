"""The fast kernel of Moschitti's slides, taken from pairs of trees to whole rows.

Subtrees that can match (same production, or same label) form a group. For one tree, Δ of each node
against its whole group is a dense vector built from its children's vectors; posting lists then
scatter those vectors into the row. This module holds what every kernel shares: all but Δ itself.
"""

from typing import NamedTuple

import numpy as np

from tkcore.common.errors import BudgetError
from tkcore.common.jit import EMPTY, Floats, Ints, bucket, compiled, offsets, owners
from tkcore.common.resources import available_memory
from tkcore.trees.forest import Dag

NO_GROUP = -1
# Members that a kernel handles at a time, so that its scratch rows stay in the first-level cache.
BATCH = 256


class Shelves(NamedTuple):
    """A group's members with one number of children, whose loops therefore vectorise.

    Shelf s holds ranks `first[s]` to `first[s + 1]`. Its members' children are ranks too, stored
    column by column from `child_rank[cell_start[s]]`.
    """

    first: Ints
    arity: Ints
    cell_start: Ints
    child_rank: Ints


class Postings(NamedTuple):
    """For each group, the trees in which its members occur, in order, and which member it is."""

    start: Ints
    tree: Ints
    member: Ints


class Groups(NamedTuple):
    """Subtrees ranked by group, then shelf, then age. `member` is the inverse of `rank`."""

    dag: Dag
    group: Ints
    rank: Ints
    member: Ints
    group_start: Ints
    shelf_start: Ints
    shelves: Shelves
    postings: Postings


class Workspace(NamedTuple):
    """One thread's memory. A node's Δ vector starts at `deltas[offset[node]]` and ends with a zero."""

    order: Ints
    copies: Ints
    offset: Ints
    leader: Ints
    deltas: Floats
    scratch: Floats


def group_subtrees(dag: Dag, group: Ints) -> Groups:
    """Index the subtrees by the given group numbers. Those in NO_GROUP never match."""
    count = int(group.max(initial=NO_GROUP)) + 1
    arity = np.diff(dag.child_start)
    by_arity = bucket(arity, 0)[0]
    # One spare group at the end takes the subtrees that never match.
    keys = np.where(group == NO_GROUP, count, group)
    by_group, group_start = bucket(keys[by_arity], count + 1)
    member = by_arity[by_group]
    rank = np.empty_like(member)
    rank[member] = np.arange(len(member))

    is_first = np.ones(len(member) + 1, bool)
    is_first[1:-1] = (np.diff(keys[member]) != 0) | (np.diff(arity[member]) != 0)
    first = np.flatnonzero(is_first)
    shelf_arity = arity[member[first[:-1]]]
    cell_start = offsets(shelf_arity * np.diff(first))
    shelves = Shelves(first, shelf_arity, cell_start, np.empty(len(dag.child), np.uint32))
    _fill_shelves(dag, member, rank, shelves)
    shelf_start = offsets(np.bincount(keys[member[first[:-1]]], minlength=count + 1))

    order, posting_start = bucket(keys[dag.subtree], count + 1)
    place = (rank - group_start[keys]).astype(np.uint32)
    postings = Postings(
        posting_start, owners(dag.tree_start)[order].view(np.uint32), place[dag.subtree[order]]
    )
    return Groups(dag, group, rank, member, group_start, shelf_start, shelves, postings)


@compiled
def _fill_shelves(dag: Dag, member: Ints, rank: Ints, shelves: Shelves) -> None:
    cell = 0
    for shelf, arity in enumerate(shelves.arity):
        for position in range(arity):
            for place in range(shelves.first[shelf], shelves.first[shelf + 1]):
                shelves.child_rank[cell] = rank[dag.child[dag.child_start[member[place]] + position]]
                cell += 1


def workspace_size(groups: Groups) -> int:
    """The most Δ values that any one tree needs at once."""
    work = new_workspace(groups, 0)
    size = _largest_need(groups, work)
    if size > 1 << 24 and size * 8 > available_memory() // 2:
        raise BudgetError(
            "one tree has so many nodes in common with the others that comparing them would not fit in "
            "memory: remove the largest trees, or divide the work with more splits"
        )
    return size


def new_workspace(groups: Groups, size: int) -> Workspace:
    subtrees = len(groups.group)
    return Workspace(
        order=np.empty(subtrees, np.int32),
        copies=np.zeros(subtrees, np.int32),
        offset=np.empty(subtrees, np.int64),
        leader=np.full(len(groups.group_start), EMPTY, np.int32),
        deltas=np.empty(size),
        scratch=np.empty((int(groups.shelves.arity.max(initial=0)) + 3, BATCH)),
    )


@compiled
def _largest_need(groups: Groups, work: Workspace) -> int:
    largest = 0
    for tree in range(len(groups.dag.tree_start) - 1):
        count, need = plan_row(groups, work, tree)
        largest = max(largest, need)
        for node in work.order[:count]:
            work.copies[node] = 0
    return largest


@compiled
def plan_row(groups: Groups, work: Workspace, tree: int) -> tuple[int, int]:
    """List the tree's distinct matching subtrees, children first, and place their Δ vectors."""
    count = need = 0
    for at in range(groups.dag.tree_start[tree + 1] - 1, groups.dag.tree_start[tree] - 1, -1):
        node = groups.dag.subtree[at]
        group = groups.group[node]
        if group == NO_GROUP:
            continue
        if work.copies[node] == 0:
            work.order[count], work.offset[node] = node, need
            count += 1
            need += groups.group_start[group + 1] - groups.group_start[group] + 1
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
def scatter_row(groups: Groups, work: Workspace, count: int, seen: int, row: Floats) -> None:
    """Add the Δ vectors into the row. Vectors of one group are summed first, and scattered once."""
    first, postings, deltas = groups.shelves.first, groups.postings, work.deltas
    for node in work.order[:count]:
        group, copies = groups.group[node], work.copies[node]
        work.copies[node] = 0
        leads = work.leader[group] == EMPTY
        if leads:
            work.leader[group] = node
            if copies == 1:
                continue
        for shelf in range(groups.shelf_start[group], groups.shelf_start[group + 1]):
            members = count_below(groups.member, first[shelf], first[shelf + 1], seen)
            place = first[shelf] - groups.group_start[group]
            source = np.uint64(work.offset[node] + place)
            target = np.uint64(work.offset[work.leader[group]] + place)
            for member in range(np.uint64(members)):
                deltas[target + member] += (copies - leads) * deltas[source + member]
    for node in work.order[:count]:
        group = groups.group[node]
        if work.leader[group] != node:
            continue
        work.leader[group] = EMPTY
        start, source = postings.start[group], np.uint64(work.offset[node])
        stop = start + count_below(postings.tree, start, postings.start[group + 1], len(row))
        for at in range(np.uint64(start), np.uint64(stop)):
            row[postings.tree[at]] += deltas[source + postings.member[at]]
