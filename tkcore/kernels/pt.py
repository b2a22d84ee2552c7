"""Moschitti's partial tree kernel, and the labelled ordered tree kernel that is its case λ = 1.

One pass over the grid of two nodes' children sums the subsequences of every length. With S(i, j) the
sum over the pairs of subsequences that end at children i and j,

    S(i, j) = Δ(i, j) (1 + D(i - 1, j - 1))
    R(i, j) = S(i, j) + λ R(i, j - 1)
    D(i, j) = R(i, j) + λ D(i - 1, j)

This is the slides' recursion for D, without its subtraction and the rounding error that brings.
"""

from dataclasses import replace

import numpy as np

from tkcore.common.jit import Floats, Ints, compiled
from tkcore.kernels.cohorts import BATCH, Cohorts, ThreadMemory, count_below, plan_row, scatter_row
from tkcore.kernels.kind import Decay, KernelKind, Shape


@compiled
def _fill(cohorts: Cohorts, work: ThreadMemory, count: int, seen: int, decay: Decay) -> None:
    """Δ = μ (λ² + Σ S), for a batch of one tier's members at a time."""
    dag, tiers, deltas, scratch = cohorts.dag, cohorts.tiers, work.deltas, work.scratch
    matched, across, diagonal = scratch[-1], scratch[-2], scratch[-3]
    mu, gap, step = decay.unit**2, decay.gap, decay.step**2
    for node in work.order[:count]:
        cohort = cohorts.cohort[node]
        start = cohorts.cohort_start[cohort]
        deltas[work.offset[node] + cohorts.cohort_start[cohort + 1] - start] = 0.0
        for tier in range(cohorts.tier_start[cohort], cohorts.tier_start[cohort + 1]):
            first, stop, arity = tiers.first[tier], tiers.first[tier + 1], tiers.arity[tier]
            members = count_below(cohorts.member, first, stop, seen)
            for done in range(0, members, BATCH):
                batch = np.uint64(min(BATCH, members - done))
                own = np.uint64(work.offset[node] + first - start + done)
                for member in range(batch):
                    deltas[own + member] = mu * decay.tip**2
                for position in range(arity):
                    for member in range(batch):
                        scratch[position, member] = 0.0
                for edge in range(dag.child_start[node], dag.child_start[node + 1]):
                    child = dag.child[edge]
                    below = np.uint64(work.offset[child])
                    lowest = np.uint64(cohorts.cohort_start[cohorts.cohort[child]])
                    size = np.uint64(cohorts.cohort_start[cohorts.cohort[child] + 1]) - lowest
                    for member in range(batch):
                        across[member] = diagonal[member] = 0.0
                    for position in range(arity):
                        column = np.uint64(tiers.cell_start[tier] + position * (stop - first) + done)
                        for member in range(batch):
                            # A rank outside the child's cohort reads the final zero.
                            place = min(tiers.child_rank[column + member] - lowest, size)
                            matched[member] = deltas[below + place]
                        for member in range(batch):
                            ending = step * matched[member] * (1.0 + diagonal[member])
                            deltas[own + member] += mu * ending
                            across[member] = ending + gap * across[member]
                            diagonal[member] = scratch[position, member]
                            scratch[position, member] = across[member] + gap * diagonal[member]


@compiled
def _rows(cohorts: Cohorts, work: ThreadMemory, trees: Ints, seen: int, decay: Decay, out: Floats) -> None:
    for row, tree in enumerate(trees):
        count = plan_row(cohorts, work, tree)[0]
        _fill(cohorts, work, count, seen, decay)
        scatter_row(cohorts, work, count, seen, out[row])


PT = KernelKind(
    title="Partial trees",
    description="Fragments may skip some of a node's children. Suits dependency trees.",
    shape=Shape.SUBSEQUENCES,
    decay=lambda lam, mu, gaps: Decay(mu**0.5, tip=lam, step=lam if gaps == "span" else 1.0, gap=lam),
    cohort=lambda forest: forest.dag.label,
    fill=_fill,
    rows=_rows,
)
LOT = replace(
    PT,
    title="Labelled ordered trees",
    description="Partial trees with no penalty for skipped children, so λ plays no part.",
    decay=lambda lam, mu, gaps: Decay(mu**0.5),
)
