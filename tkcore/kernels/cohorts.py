"""The fast kernel of Moschitti's slides, taken from pairs of trees to whole rows.

Subtrees that can match (same production, or same label) form a cohort. For one tree, Δ of each node
against its whole cohort is a dense vector built from its children's vectors; posting lists then
scatter those vectors into the row. This module holds what every kernel shares: all but Δ itself.
"""

from typing import NamedTuple

import numpy as np

from tkcore.common.errors import BudgetError
from tkcore.common.jit import EMPTY, Floats, Ints, bucket, compiled, offsets, owners
from tkcore.common.resources import available_memory
from tkcore.trees.forest import Dag

NO_COHORT = -1
# Members that a kernel handles at a time, so that its scratch rows stay in the first-level cache.
BATCH = 256


class Tiers(NamedTuple):
    """A cohort's members with one number of children, whose loops therefore vectorise.

    Tier s holds ranks `first[s]` to `first[s + 1]`. Its members' children are ranks too, stored
    column by column from `child_rank[cell_start[s]]`.
    """

    first: Ints
    arity: Ints
    cell_start: Ints
    child_rank: Ints


class Postings(NamedTuple):
    """For each cohort, the trees in which its members occur, in order, and which member it is."""

    start: Ints
    tree: Ints
    member: Ints


class Cohorts(NamedTuple):
    """Subtrees ranked by cohort, then tier, then age. `member` is the inverse of `rank`."""

    dag: Dag
    cohort: Ints
    rank: Ints
    member: Ints
    cohort_start: Ints
    tier_start: Ints
    tiers: Tiers
    postings: Postings


class ThreadMemory(NamedTuple):
    """One thread's memory. A node's Δ vector starts at `deltas[offset[node]]` and ends with a zero."""

    order: Ints
    copies: Ints
    offset: Ints
    leader: Ints
    deltas: Floats
    scratch: Floats


def index_cohorts(dag: Dag, cohort: Ints) -> Cohorts:
    """Index the subtrees by the given cohort numbers. Those in NO_COHORT never match."""
    count = int(cohort.max(initial=NO_COHORT)) + 1
    arity = np.diff(dag.child_start)
    by_arity = bucket(arity, 0)[0]
    # One spare cohort at the end takes the subtrees that never match.
    keys = np.where(cohort == NO_COHORT, count, cohort)
    by_cohort, cohort_start = bucket(keys[by_arity], count + 1)
    member = by_arity[by_cohort]
    rank = np.empty_like(member)
    rank[member] = np.arange(len(member))

    is_first = np.ones(len(member) + 1, bool)
    is_first[1:-1] = (np.diff(keys[member]) != 0) | (np.diff(arity[member]) != 0)
    first = np.flatnonzero(is_first)
    tier_arity = arity[member[first[:-1]]]
    cell_start = offsets(tier_arity * np.diff(first))
    tiers = Tiers(first, tier_arity, cell_start, np.empty(len(dag.child), np.uint32))
    _fill_tiers(dag, member, rank, tiers)
    tier_start = offsets(np.bincount(keys[member[first[:-1]]], minlength=count + 1))

    order, posting_start = bucket(keys[dag.subtree], count + 1)
    place = (rank - cohort_start[keys]).astype(np.uint32)
    postings = Postings(
        posting_start, owners(dag.tree_start)[order].view(np.uint32), place[dag.subtree[order]]
    )
    return Cohorts(dag, cohort, rank, member, cohort_start, tier_start, tiers, postings)


@compiled
def _fill_tiers(dag: Dag, member: Ints, rank: Ints, tiers: Tiers) -> None:
    cell = 0
    for tier, arity in enumerate(tiers.arity):
        for position in range(arity):
            for place in range(tiers.first[tier], tiers.first[tier + 1]):
                tiers.child_rank[cell] = rank[dag.child[dag.child_start[member[place]] + position]]
                cell += 1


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
        scratch=np.empty((int(cohorts.tiers.arity.max(initial=0)) + 3, BATCH)),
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
            work.order[count], work.offset[node] = node, need
            count += 1
            need += cohorts.cohort_start[cohort + 1] - cohorts.cohort_start[cohort] + 1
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
    """Add the Δ vectors into the row. Vectors of one cohort are summed first, and scattered once."""
    first, postings, deltas = cohorts.tiers.first, cohorts.postings, work.deltas
    for node in work.order[:count]:
        cohort, copies = cohorts.cohort[node], work.copies[node]
        work.copies[node] = 0
        leads = work.leader[cohort] == EMPTY
        if leads:
            work.leader[cohort] = node
            if copies == 1:
                continue
        for tier in range(cohorts.tier_start[cohort], cohorts.tier_start[cohort + 1]):
            members = count_below(cohorts.member, first[tier], first[tier + 1], seen)
            place = first[tier] - cohorts.cohort_start[cohort]
            source = np.uint64(work.offset[node] + place)
            target = np.uint64(work.offset[work.leader[cohort]] + place)
            for member in range(np.uint64(members)):
                deltas[target + member] += (copies - leads) * deltas[source + member]
    for node in work.order[:count]:
        cohort = cohorts.cohort[node]
        if work.leader[cohort] != node:
            continue
        work.leader[cohort] = EMPTY
        start, source = postings.start[cohort], np.uint64(work.offset[node])
        stop = start + count_below(postings.tree, start, postings.start[cohort + 1], len(row))
        for at in range(np.uint64(start), np.uint64(stop)):
            row[postings.tree[at]] += deltas[source + postings.member[at]]
