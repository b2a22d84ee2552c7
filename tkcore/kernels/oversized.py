"""Find the few trees that are too large for a kernel, before they can stop a training."""

import numpy as np

from tkcore.kernels.blocks import TreeTerm
from tkcore.kernels.cohorts import NO_COHORT, fits_in_memory
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.trees.example import Examples
from tkcore.trees.forest import pack

# A tree of n nodes has under 4^n pairs of fragments, and a float holds 4^512.
_NODES_TO_OVERFLOW = 500
# If a smaller tree does not fit in memory, it is the corpus that is too large.
_NODES_TO_FILL_MEMORY = 2000
TOO_LARGE = "this tree is too large"


def node_count(brackets: str) -> int:
    return brackets.count(" ") + 1


def oversized_trees(kernel: KernelSum, examples: Examples, parts: int = 1) -> dict[int, str]:
    """Why, by position. The examples are to be compared in this many `parts`."""
    found: dict[int, str] = {}
    for term in kernel.terms:
        sizes = np.array(list(map(node_count, examples.column(term.slot))))
        unfit = _filling_memory(term, examples, sizes, parts)
        large = [int(at) for at in np.flatnonzero(sizes >= _NODES_TO_OVERFLOW) if at not in unfit]
        own = TreeTerm(term, examples.take(large)).unchecked_own if large else np.zeros(0)
        overflowing = [at for at, value in zip(large, own, strict=True) if not np.isfinite(value)]
        found |= {at: f"its {sizes[at]:,} nodes take more memory than is free" for at in unfit}
        found |= {at: f"its {sizes[at]:,} nodes make the kernel overflow" for at in overflowing}
    return dict(sorted(found.items()))


def _filling_memory(term: TreeKernel, examples: Examples, sizes: np.ndarray, parts: int) -> list[int]:
    """A tree needs a Δ value for each of its subtrees with each subtree that could match it."""
    total, suspects = int(sizes.sum()), np.flatnonzero(sizes >= _NODES_TO_FILL_MEMORY).tolist()
    large = [at for at in suspects if not fits_in_memory(int(sizes[at]) * total)]
    if not large:
        return []
    compared = list(dict.fromkeys([*large, *range(0, len(examples), parts)]))
    forest = pack(examples.take(compared), term.slot)
    cohort, dag = term.kind.cohort(forest), forest.dag
    members = np.bincount(cohort[cohort != NO_COHORT])

    def need(tree: int) -> int:
        own = cohort[np.unique(dag.subtree[dag.tree_start[tree] : dag.tree_start[tree + 1]])]
        return int(members[own[own != NO_COHORT]].sum())

    return [position for tree, position in enumerate(large) if not fits_in_memory(need(tree))]
