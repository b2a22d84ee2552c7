"""Blocks of a kernel's Gram matrix over one set of examples.

`block([2, 3], 4)` is rows 2 and 3 against the first four examples. A term's raw value is multiplied by the
scales of both trees: 0.96 between trees that each score 1.584 with themselves becomes 0.96 / 1.584.
"""

from functools import cached_property, partial

import numpy as np
from scipy import sparse

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats, Ints, compiled
from tkcore.common.runner import Runner
from tkcore.kernels.cohorts import Cohorts, ThreadMemory, index_cohorts, memory_needed, thread_memory
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.kernels.vectors import unit_vectors
from tkcore.trees.example import Examples
from tkcore.trees.forest import Forest, pack

# Small enough that a batch's tables stay in the processor's cache.
_TREES_AT_ONCE = 1000


def _self_kernels(kernel: TreeKernel, forest: Forest, start: int) -> Floats:
    """K(T, T), not normalised, for a batch of trees."""
    apart = forest.apart(start, min(start + _TREES_AT_ONCE, len(forest)))
    cohorts = index_cohorts(apart.dag, kernel.kind.cohort(apart), kernel.kind.skips_children)
    # A tree now matches only itself, so all rows can share one column.
    cohorts.postings.tree[:] = 0
    values = np.zeros((len(apart), 1))
    work = thread_memory(cohorts, memory_needed(cohorts))
    kernel.kind.rows(cohorts, work, np.arange(len(apart)), len(cohorts.cohort), kernel.decay, values)
    return values[:, 0]


class TreeTerm:
    """One tree kernel over packed trees."""

    def __init__(self, kernel: TreeKernel, examples: Examples, runner: Runner | None = None) -> None:
        self.kernel = kernel
        self.forest = pack(examples, kernel.slot)
        self._names = examples.names
        self._runner = runner.muted() if runner else Runner(1)
        self._idle: list[ThreadMemory] = []

    @cached_property
    def unchecked_own(self) -> Floats:
        """K(T, T), which is not finite where it overflows."""
        starts = range(0, max(1, len(self.forest)), _TREES_AT_ONCE)
        return np.concatenate(self._runner.map(partial(_self_kernels, self.kernel, self.forest), starts))

    @cached_property
    def own(self) -> Floats:
        own = self.unchecked_own
        if not np.isfinite(own).all():
            name = self._names[int(np.argmin(np.isfinite(own)))]
            factor = "λ (lam) or μ (mu)" if self.kernel.kind.uses_mu else "λ (lam)"
            raise InputError(f"tree {name} has so many fragments that its kernel overflows: lower {factor}")
        return own

    @cached_property
    def scale(self) -> Floats:
        """What turns a tree's raw fragment values into its features: √weight / √K(T, T)."""
        length = np.sqrt(self.own) if self.kernel.normalize else np.ones_like(self.own)
        return np.divide(self.kernel.weight**0.5, length, out=np.zeros_like(length), where=length > 0)

    @cached_property
    def cohorts(self) -> tuple[Cohorts, int]:
        """The index of matching subtrees, and the size of thread memory that it needs."""
        kind = self.kernel.kind
        cohorts = index_cohorts(self.forest.dag, kind.cohort(self.forest), kind.skips_children)
        return cohorts, memory_needed(cohorts)

    def block(self, rows: Ints, width: int) -> Floats:
        cohorts, size = self.cohorts
        try:
            work = self._idle.pop()
        except IndexError:
            work = thread_memory(cohorts, size)
        out = np.zeros((len(rows), width))
        seen = int(cohorts.dag.seen[width])
        self.kernel.kind.rows(cohorts, work, rows, seen, self.kernel.decay, out)
        self._idle.append(work)
        _rescale(out, rows, self.scale)
        return out


@compiled
def _rescale(block: Floats, rows: Ints, scale: Floats) -> None:
    for row in range(len(rows)):
        own = scale[rows[row]]
        for column in range(block.shape[1]):
            block[row, column] = block[row, column] * own * scale[column]


class Blocks:
    """A kernel sum over examples. Mining reads the same packed trees and scales."""

    def __init__(self, kernel: KernelSum, examples: Examples, runner: Runner | None = None) -> None:
        self.kernel = kernel
        self.examples = examples
        self.size = len(examples)
        self.terms = [TreeTerm(term, examples, runner) for term in kernel.terms]
        self.vectors, self.feature_names = unit_vectors(examples.features() if kernel.vector else [])

    def prepare(self) -> "Blocks":
        """Build the indexes now, so that threads do not each build their own."""
        for term in self.terms:
            _ = term.scale, term.cohorts
        _ = self._by_feature
        return self

    @cached_property
    def _by_feature(self) -> sparse.csr_matrix:
        return self.vectors.T.tocsr()

    def block(self, rows: Ints, width: int) -> Floats:
        """The kernel between the examples `rows` and the first `width` examples."""
        rows = rows.astype(np.int64)
        parts = [term.block(rows, width) for term in self.terms]
        if self.kernel.vector:
            parts.append(self._of_dots((self.vectors[rows] @ self._by_feature).toarray()[:, :width]))
        return sum(parts[1:], parts[0])

    def diagonal(self) -> Floats:
        parts: list[Floats] = [term.own * term.scale * term.scale for term in self.terms]
        if self.kernel.vector:
            parts.append(self._of_dots(np.asarray(self.vectors.power(2).sum(axis=1)).ravel()))
        return sum(parts[1:], parts[0])

    def _of_dots(self, dots: Floats) -> Floats:
        if self.kernel.vector == "polynomial":
            dots = ((1 + dots) / 2) ** self.kernel.degree
        return self.kernel.vector_weight * dots
