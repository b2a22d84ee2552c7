"""From a treebank to what the learners take."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from tkcore.common.jit import Ints
from tkcore.kernels.kernel import KernelSum
from tkcore.labels.outcomes import Classes, Outcome
from tkcore.learning.folds import ranges_of
from tkcore.reading.treebank import Treebank
from tkcore.trees.example import Examples


class Labelled(NamedTuple):
    """Examples with `y` as the `outcome` encodes it. Those with one number in `together` are never parted."""

    examples: Examples
    y: NDArray[Any]
    outcome: Outcome
    together: Ints

    @property
    def strata(self) -> Ints:
        """What folds and parts share out evenly: the classes, or ranges of the numbers."""
        return self.y if isinstance(self.outcome, Classes) else ranges_of(self.y, self.together)

    def take(self, positions: Ints) -> "Labelled":
        return Labelled(
            self.examples.take(positions), self.y[positions], self.outcome, self.together[positions]
        )


def examples_for(bank: Treebank, kernel: KernelSum) -> Examples:
    """Only what the kernel reads: most kernels need just the first tree."""
    kernel.check_slots(len(bank.source_names))
    is_plain = kernel.vector is None and not any(term.slot for term in kernel.terms)
    return Examples.of(bank.trees if is_plain else bank.examples(), bank.ids)
