"""The subset tree kernel of Collins and Duffy (the thesis's STK), with and without lone leaves.

Δ is 0 for nodes with different productions, and otherwise λ Π (1 + Δ of their children, pair by pair).
Between (NP (D a) (N cat)) and (NP (D a) (N dog)), it is λ for the Ds, 0 for the Ns, and λ (1 + λ) for the
NPs, which share (NP (D) (N)) and (NP (D a) (N)).
"""

from dataclasses import replace

import numpy as np

from tkcore.common.jit import Floats, Ints, compiled
from tkcore.kernels.cohorts import Cohorts, ThreadMemory, count_below, plan_row, scatter_row
from tkcore.kernels.kind import Decay, KernelKind, Shape
from tkcore.trees.forest import NO_PRODUCTION, Forest


@compiled
def _fill(cohorts: Cohorts, work: ThreadMemory, count: int, seen: int, decay: Decay) -> None:
    dag, links, deltas = cohorts.dag, cohorts.links, work.deltas
    for node in work.order[:count]:
        cohort = cohorts.cohort[node]
        members = count_below(
            cohorts.member, cohorts.cohort_start[cohort], cohorts.cohort_start[cohort + 1], seen
        )
        own = np.uint64(work.offset[node])
        for member in range(np.uint64(members)):
            deltas[own + member] = decay.unit**2
        for edge in range(dag.child_start[node], dag.child_start[node + 1]):
            child = dag.child[edge]
            if dag.child_start[child] == dag.child_start[child + 1]:
                continue
            below = np.uint64(work.offset[child])
            start = links.start[links.group[edge]]
            stop = start + count_below(links.parent, start, links.start[links.group[edge] + 1], members)
            for link in range(np.uint64(start), np.uint64(stop)):
                deltas[own + links.parent[link]] *= 1.0 + deltas[below + links.child[link]]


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
