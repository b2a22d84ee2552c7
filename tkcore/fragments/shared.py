"""Two trees under one kernel, laid open: the Δ of every pair of nodes, and the fragments in common."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.common.errors import BudgetError
from tkcore.common.jit import Floats
from tkcore.common.progress import Progress
from tkcore.fragments.index import build_index
from tkcore.fragments.search import Search
from tkcore.fragments.space import fragment_space
from tkcore.fragments.spelling import words_of
from tkcore.kernels.blocks import TreeTerm
from tkcore.kernels.cohorts import NO_COHORT, plan_row, thread_memory
from tkcore.kernels.kernel import TreeKernel
from tkcore.trees.example import Examples
from tkcore.trees.tree import Tree


class Comparison(NamedTuple):
    """The kernel of two trees. The `deltas` add up to its `value`, and so do the `shared` fragments."""

    value: float
    normalised: float
    deltas: Floats
    shared: pd.DataFrame


def _pair(first: Tree | str, second: Tree | str, kernel: TreeKernel) -> TreeTerm:
    term = TreeTerm(replace(kernel, tree=0, weight=1.0, normalize=True), Examples.of([first, second]))
    _ = term.own  # Refuses a tree that overflows.
    return term


def delta_table(first: Tree | str, second: Tree | str, kernel: TreeKernel) -> Floats:
    """The first tree's nodes by the second's, both in preorder."""
    cohorts, size = _pair(first, second, kernel).cohorts
    work = thread_memory(cohorts, size)
    kernel.kind.fill(cohorts, work, plan_row(cohorts, work, 0)[0], len(cohorts.cohort), kernel.decay)
    own, other = np.split(cohorts.dag.subtree, [cohorts.dag.tree_start[1]])
    rows, columns = np.nonzero(
        (cohorts.cohort[own, None] == cohorts.cohort[other]) & (cohorts.cohort[other] != NO_COHORT)
    )
    place = cohorts.place[other[columns]]
    table = np.zeros((len(own), len(other)))
    table[rows, columns] = work.deltas[work.offset[own[rows]] + place]
    return table


def compare_trees(first: Tree | str, second: Tree | str, kernel: TreeKernel | str = "sst") -> Comparison:
    """The kernel of two trees, with the Δ of their nodes in preorder and the fragments that they share."""
    kernel = kernel if isinstance(kernel, TreeKernel) else TreeKernel(kernel)
    term, deltas = _pair(first, second, kernel), delta_table(first, second, kernel)
    search = Search(
        term.forest, kernel.kind.shape, fragment_space(kernel, term.forest), np.ones(2), Progress()
    )
    try:
        found = search.grow(threshold=0.0, min_frequency=2)
    except BudgetError:
        raise BudgetError("these trees share too many fragments to list: try smaller trees") from None
    table = search.describe(found, np.flatnonzero(found["kept"]))
    index = build_index(table["fragment"].tolist(), kernel)
    table["first"], table["second"] = index.decode(term.forest).toarray()
    table = table[index.count(term.forest).toarray().all(axis=0)]
    shared = table.assign(
        words=[
            words_of(name, count) for name, count in zip(table["fragment"], table["word_count"], strict=True)
        ],
        contribution=table["first"] * table["second"],
    )[["fragment", "words", "first", "second", "contribution"]]
    shared = shared.sort_values("contribution", ascending=False, kind="stable", ignore_index=True)
    return Comparison(float(deltas.sum()), float(deltas.sum() * term.scale.prod()), deltas, shared)
