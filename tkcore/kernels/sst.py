"""The subset tree kernel of Collins and Duffy (the thesis's STK), with and without lone leaves."""

from dataclasses import replace

import numpy as np

from tkcore.common.jit import Floats, Ints, compiled
from tkcore.kernels.cohorts import Cohorts, ThreadMemory, count_below, plan_row, scatter_row
from tkcore.kernels.kind import Decay, KernelKind, Shape
from tkcore.trees.forest import NO_PRODUCTION, Forest


@compiled
def _fill(cohorts: Cohorts, work: ThreadMemory, count: int, seen: int, decay: Decay) -> None:
    """Δ = λ Π (1 + Δ of the children). Equal productions have equal arity, so a cohort is one tier."""
    dag, deltas, child_rank = cohorts.dag, work.deltas, cohorts.tiers.child_rank
    for node in work.order[:count]:
        cohort = cohorts.cohort[node]
        start, stop = cohorts.cohort_start[cohort], cohorts.cohort_start[cohort + 1]
        members = np.uint64(count_below(cohorts.member, start, stop, seen))
        own = np.uint64(work.offset[node])
        deltas[work.offset[node] + stop - start] = 0.0
        for member in range(members):
            deltas[own + member] = decay.unit**2
        cells = cohorts.tiers.cell_start[cohorts.tier_start[cohort]]
        for position, child in enumerate(dag.child[dag.child_start[node] : dag.child_start[node + 1]]):
            if dag.child_start[child] == dag.child_start[child + 1]:
                continue
            column = np.uint64(cells + position * (stop - start))
            below = np.uint64(work.offset[child])
            lowest = np.uint64(cohorts.cohort_start[cohorts.cohort[child]])
            size = np.uint64(cohorts.cohort_start[cohorts.cohort[child] + 1]) - lowest
            for member in range(members):
                # A rank outside the child's cohort wraps round or overshoots, and reads the final zero.
                deltas[own + member] *= 1.0 + deltas[below + min(child_rank[column + member] - lowest, size)]


@compiled
def _rows(cohorts: Cohorts, work: ThreadMemory, trees: Ints, seen: int, decay: Decay, out: Floats) -> None:
    for row, tree in enumerate(trees):
        count = plan_row(cohorts, work, tree)[0]
        _fill(cohorts, work, count, seen, decay)
        scatter_row(cohorts, work, count, seen, out[row])


def _productions_and_leaves(forest: Forest) -> Ints:
    return np.where(forest.productions == NO_PRODUCTION, forest.dag.label, forest.productions)


SST = KernelKind(
    title="Subset trees",
    description="Fragments keep all of a node's children or none. Suits constituency trees.",
    shape=Shape.PRODUCTIONS,
    decay=lambda lam, mu, gaps: Decay(lam**0.5),
    cohort=lambda forest: forest.productions,
    fill=_fill,
    rows=_rows,
)
SST_LEAVES = replace(
    SST,
    title="Subset trees and words",
    description="Subset trees, and each word also counts on its own, whatever its tag.",
    cohort=_productions_and_leaves,
)
