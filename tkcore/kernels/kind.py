"""What a tree kernel must say about itself to be computed, mined and decoded."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from tkcore.common.jit import Floats, Ints
from tkcore.kernels.cohorts import Cohorts, ThreadMemory
from tkcore.trees.forest import Forest


class Shape(IntEnum):
    """How much of a node's children a fragment takes."""

    SUBTREES = 0  # Everything below it.
    PRODUCTIONS = 1  # All its children or none.
    SUBSEQUENCES = 2  # Any of its children, in order.


class Decay(NamedTuple):
    """The factors of an occurrence's value.

    `unit` counts once for each production (for each node, with subsequences), `tip` for each leaf of
    the fragment, `step` for each child taken and `gap` for each child skipped between two others.
    """

    unit: float
    tip: float = 1.0
    step: float = 1.0
    gap: float = 1.0


@dataclass(frozen=True)
class KernelKind:
    """A kind of tree kernel, apart from its parameters.

    `decay` takes λ, μ and the gap convention. `cohort` numbers the subtrees that can match. `fill(cohorts,
    work, count, seen, decay)` writes the Δ vectors of the nodes that `plan_row` listed, against the subtrees
    below `seen`, and `rows(cohorts, work, trees, seen, decay, out)` loops over it. The loop is repeated in
    each kernel's file because Numba cannot cache code that takes a function.
    """

    title: str
    description: str
    shape: Shape
    decay: Callable[[float, float, str], Decay]
    cohort: Callable[[Forest], Ints]
    fill: Callable[[Cohorts, ThreadMemory, int, int, Decay], None]
    rows: Callable[[Cohorts, ThreadMemory, Ints, int, Decay, Floats], None]

    @property
    def skips_children(self) -> bool:
        return self.shape == Shape.SUBSEQUENCES

    @property
    def uses_lam(self) -> bool:
        return self.decay(0.25, 0.5, "skipped") != self.decay(0.5, 0.5, "skipped")

    @property
    def uses_gaps(self) -> bool:
        return self.decay(0.5, 0.5, "skipped") != self.decay(0.5, 0.5, "span")

    @property
    def uses_mu(self) -> bool:
        return self.decay(0.5, 0.25, "skipped") != self.decay(0.5, 1.0, "skipped")
