"""Notice, from a sample of the trees alone, a kernel under which each is like nothing but itself.

A tree's fragments multiply with its size. In a whole document or a program the large ones, which no other
tree has, then outweigh all that trees share, unless the decay is stronger than suits sentences.
"""

import random
from dataclasses import dataclass, replace

import numpy as np

from tkcore.common.errors import BudgetError
from tkcore.kernels.blocks import TreeTerm
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.kernels.oversized import node_count
from tkcore.trees.example import Examples

# Sentences score from about 0.05 to 0.5.
_DEGENERATE_BELOW = 1e-3
_SOUND_FROM = 0.1
_DECAYS_TRIED = (0.2, 0.1, 0.05, 0.02, 0.01, 0.005, 0.002, 0.001)
_MOST_TREES, _FEWEST_TREES, _MOST_NODES = 40, 5, 30_000
_LETTERS = {"lam": "λ", "mu": "μ"}


@dataclass(frozen=True)
class Degeneracy:
    """A term that finds no two trees alike. With `parameter` at `value`, its `likeness` becomes `mended`."""

    slot: int
    likeness: float
    parameter: str
    value: float
    mended: float

    @property
    def remedy(self) -> str:
        return f"{_LETTERS[self.parameter]} = {self.value:g}"

    def __str__(self) -> str:
        return (
            "These trees are so large that the kernel finds each one like nothing but itself: two of them "
            f"typically score {self.likeness:.1g} out of 1, so little can be learnt and the weights will be "
            f"near zero. Train with {self.remedy} ({self.parameter}), under which they score "
            f"{self.mended:.2f}."
        )


def degeneracies(kernel: KernelSum, examples: Examples) -> list[Degeneracy]:
    found = (_degeneracy(term, _sample(examples.column(term.slot))) for term in kernel.terms)
    return [each for each in found if each is not None]


def _sample(trees: list[str]) -> Examples:
    distinct = list(filter(None, dict.fromkeys(trees)))
    chosen = random.Random(0).sample(distinct, min(_MOST_TREES, len(distinct)))
    affordable = np.count_nonzero(np.cumsum(list(map(node_count, chosen))) <= _MOST_NODES)
    return Examples.of(chosen[: max(_FEWEST_TREES, int(affordable))])


def _degeneracy(term: TreeKernel, sample: Examples) -> Degeneracy | None:
    """None unless a stronger decay is the cure, which it is not for small trees that share nothing."""
    if len(sample) < _FEWEST_TREES:
        return None
    parameter = "mu" if term.kind.uses_mu else "lam"
    try:
        if (likeness := typical_likeness(term, sample)) >= _DEGENERATE_BELOW:
            return None
        for value in (value for value in _DECAYS_TRIED if value < getattr(term, parameter)):
            lowered = replace(term, mu=value) if parameter == "mu" else replace(term, lam=value)
            if (mended := typical_likeness(lowered, sample)) >= _SOUND_FROM:
                return Degeneracy(term.slot, likeness, parameter, value, mended)
    except BudgetError:
        pass  # The trees that do not fit in memory are named by `oversized_trees`.
    return None


def typical_likeness(term: TreeKernel, sample: Examples) -> float:
    """The median over the trees of their mean normalised kernel with the others. An overflow scores 0."""
    plain = replace(term, tree=0, weight=1.0, normalize=True)
    sound = np.flatnonzero(np.isfinite(TreeTerm(plain, sample).unchecked_own))
    means = np.zeros(len(sample))
    if len(sound) > 1:
        values = TreeTerm(plain, sample.take(sound)).block(np.arange(len(sound)), len(sound))
        np.fill_diagonal(values, 0)
        means[sound] = values.sum(axis=1) / (len(sound) - 1)
    return float(np.median(means))
