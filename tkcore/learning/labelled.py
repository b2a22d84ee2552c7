"""From a treebank to what the learners take."""

from typing import Any, NamedTuple

from numpy.typing import NDArray

from tkcore.common.errors import InputError
from tkcore.common.jit import Ints
from tkcore.kernels.kernel import KernelSum
from tkcore.labels.outcomes import Classes, Numbers, Outcome
from tkcore.learning.folds import ranges_of
from tkcore.reading.treebank import Treebank
from tkcore.reading.warnings import check_test_classes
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


def outcome_of(bank: Treebank, test: Treebank | None) -> Outcome:
    """What the training trees' labels make. Test trees that could not be scored are refused."""
    for side, name in ((bank, "trees"), (test, "test trees")):
        if side is not None and (side.labels is None or not len(side)):
            file = side.contexts[0].file if side.contexts else None
            raise InputError(f"the {name} have no classes: say where the label is", file)
    if test is not None and test.numeric != bank.numeric:
        raise InputError("the training and the test trees must both be read with numeric=True, or neither")
    try:
        if bank.numeric:
            return Numbers.of(bank.labels or ())
        outcome = Classes.of(bank.labels or (), bank.background)
    except InputError as error:
        raise InputError(error.reason, bank.contexts[0].file) from None
    if test is not None:
        check_test_classes(bank, test)
    return outcome


def examples_for(bank: Treebank, kernel: KernelSum) -> Examples:
    """Only what the kernel reads: most kernels need just the first tree."""
    kernel.check_slots(len(bank.source_names))
    is_plain = kernel.vector is None and not any(term.slot for term in kernel.terms)
    return Examples.of(bank.trees if is_plain else bank.examples(), bank.ids)
