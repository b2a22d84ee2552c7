"""Moschitti's partial tree kernel, and the labelled ordered tree kernel that is its case λ = 1.

Two nodes with one label have Δ = μ (λ² + Σ S). S(i, j) sums the pairs of subsequences of their children
that end at children i and j. A pair either starts there, or goes on from an earlier one at λ for each child
skipped:

    S(i, j) = Δ(i, j) (1 + Σ S(k, l) λ^(i - k - 1) λ^(j - l - 1))    over k < i and l < j

Between (S a b) and (S a c b), with d = μ λ² for two equal leaves, S(a, a) = d and S(b, b) = d (1 + d λ).
Every other S is 0 because the labels differ. That is so of nine pairs in ten, and those are never visited.
"""

from dataclasses import replace

import numpy as np

from tkcore.common.jit import Floats, Ints, compiled
from tkcore.kernels.cohorts import Cohorts, ThreadMemory, count_below, plan_row, scatter_row
from tkcore.kernels.kind import Decay, KernelKind, Shape

# Dividing by a fade much smaller than this could overflow.
_FAINTEST = 1e-9
_ONE = np.uint64(1)  # Adding a plain 1 would make an unsigned index a float.


@compiled
def _fill(cohorts: Cohorts, work: ThreadMemory, count: int, seen: int, decay: Decay) -> None:
    """For child l of a member, `fade * earlier[l]` is Σ S(k, l) λ^(i - k - 1) over k < i.

    The next i thus changes only `fade`, and the entries that it matches.
    """
    dag, links, edges_before = cohorts.dag, cohorts.links, cohorts.edges_before
    deltas, earlier = work.deltas, work.by_edge
    mu = decay.unit**2
    gap = decay.gap
    step = decay.step**2
    for node in work.order[:count]:
        cohort = cohorts.cohort[node]
        first_rank = cohorts.cohort_start[cohort]
        members = count_below(cohorts.member, first_rank, cohorts.cohort_start[cohort + 1], seen)
        own = np.uint64(work.offset[node])
        for member in range(np.uint64(members)):
            deltas[own + member] = mu * decay.tip**2

        first, last = dag.child_start[node], dag.child_start[node + 1] - 1
        base = edges_before[first_rank]
        used = np.uint64(edges_before[first_rank + members] - base if last > first else 0)
        fade = 1.0
        for edge in range(first, last + 1):
            if fade < _FAINTEST:
                for entry in range(used):
                    earlier[entry] *= fade
                fade = 1.0
            next_fade = fade * gap if edge > first else 1.0
            unfade = 1.0 / next_fade
            below = np.uint64(work.offset[dag.child[edge]])
            start = links.start[links.group[edge]]
            stop = start + count_below(links.parent, start, links.start[links.group[edge] + 1], members)
            link = np.uint64(start)
            end = np.uint64(stop)
            while link < end:
                member = links.parent[link]
                eldest = np.uint64(edges_before[np.uint64(first_rank) + member] - base)
                # `leftward` sums the member's entries before `sister`, at λ for each child between.
                leftward = 0.0
                sister = eldest
                while link < end and links.parent[link] == member:
                    entry = eldest + links.position[link]
                    ending = step * deltas[below + links.child[link]]
                    if edge > first:
                        while sister < entry:
                            leftward = leftward * gap + earlier[sister]
                            sister += _ONE
                        ending *= 1.0 + fade * leftward
                        leftward = leftward * gap + earlier[entry]
                        sister += _ONE
                    deltas[own + member] += mu * ending
                    if edge < last:
                        earlier[entry] += ending * unfade
                    link += _ONE
            fade = next_fade
        for entry in range(used):
            earlier[entry] = 0.0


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
