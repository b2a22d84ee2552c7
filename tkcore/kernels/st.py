"""The subtree kernel of Vishwanathan and Smola: only complete subtrees match.

(NP (D a) (N cat)) has three productions, so its Δ with itself is λ³. With (NP (D a) (N dog)) it shares only
(D a), and their kernel is λ.
"""

import numpy as np

from tkcore.common.jit import Floats, Ints, compiled
from tkcore.kernels.cohorts import NO_COHORT, Cohorts, ThreadMemory, plan_row, scatter_row
from tkcore.kernels.kind import Decay, KernelKind, Shape
from tkcore.trees.forest import NO_PRODUCTION, Forest


@compiled
def _fill(cohorts: Cohorts, work: ThreadMemory, count: int, seen: int, decay: Decay) -> None:
    """Δ = λ to the number of productions. Each subtree is alone in its cohort."""
    dag = cohorts.dag
    for node in work.order[:count]:
        delta = decay.unit**2
        for child in dag.child[dag.child_start[node] : dag.child_start[node + 1]]:
            if cohorts.cohort[child] != NO_COHORT:
                delta *= work.deltas[work.offset[child]]
        work.deltas[work.offset[node]] = delta


@compiled
def _rows(cohorts: Cohorts, work: ThreadMemory, trees: Ints, seen: int, decay: Decay, out: Floats) -> None:
    for row, tree in enumerate(trees):
        count = plan_row(cohorts, work, tree)[0]
        _fill(cohorts, work, count, seen, decay)
        scatter_row(cohorts, work, count, seen, out[row])


def _complete_subtrees(forest: Forest) -> Ints:
    subtrees = np.arange(len(forest.productions), dtype=np.int32)
    return np.where(forest.productions == NO_PRODUCTION, NO_COHORT, subtrees)


ST = KernelKind(
    title="Complete subtrees",
    description="Fragments are whole phrases, down to their words. The strictest choice.",
    shape=Shape.SUBTREES,
    decay=lambda lam, mu, gaps: Decay(lam**0.5),
    cohort=_complete_subtrees,
    fill=_fill,
    rows=_rows,
)
