"""The outcome: what a study explains, and how its values become the numbers that the learners take.

The learners fit one function for each of an outcome's `names`. They leave it to the outcome to say what
each function should aim at, and what the functions' values predict.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkcore.common.errors import InputError

SMALL_CLASS = 5
MAX_CLASSES = 500


@dataclass(frozen=True)
class Classes:
    """Unordered classes. `background` is the one that micro-F1 leaves out, such as "no relation"."""

    names: tuple[Any, ...]
    background: str | None = None

    @classmethod
    def of(cls, labels: Iterable[Any], background: str | None = None) -> "Classes":
        """The classes among these labels, in order. Refuses those that cannot be compared."""
        names = sorted(set(labels))
        if len(names) < 2:
            found = f"only one class, {names[0]}" if names else "no trees"
            raise InputError(
                f"there is nothing to compare: found {found}, and at least two classes are needed"
            )
        if len(names) > MAX_CLASSES:
            raise InputError(
                f"there are {len(names):,} classes and at most {MAX_CLASSES} can be compared: "
                "choose another label, or merge or bin the classes"
            )
        return cls(tuple(names), background)

    def __len__(self) -> int:
        return len(self.names)

    def number(self, name: str) -> int:
        if name not in self.names:
            raise InputError(f"there is no class {name!r}; the classes are {', '.join(map(str, self.names))}")
        return self.names.index(name)

    def encode(self, labels: Iterable[Any]) -> NDArray[np.int64]:
        """Each label's number. One that is not among the classes gets the number after the last."""
        numbers = {name: number for number, name in enumerate(self.names)}
        return np.fromiter((numbers.get(label, len(numbers)) for label in labels), np.int64)

    def decode(self, y: NDArray[Any]) -> list[Any]:
        return [self.names[number] for number in y.tolist()]

    def targets(self, y: NDArray[Any]) -> NDArray[np.int8]:
        """Functions by examples: 1 for the class's own examples, and -1 for all others."""
        return np.where(y == np.arange(len(self))[:, None], np.int8(1), np.int8(-1))

    def predict(self, decisions: NDArray[Any]) -> NDArray[np.integer[Any]]:
        """From the functions' values, examples by functions, to what `encode` would give."""
        return decisions.argmax(axis=1)

    def merit(self, y: NDArray[Any], predicted: NDArray[Any]) -> float:
        """How good predictions are, for choosing between models: here the accuracy."""
        return float(np.mean(y == predicted))


Outcome = Classes


def small_classes_note(labels: Sequence[Any]) -> list[str]:
    sizes: Mapping[Any, int] = Counter(labels)
    small = [f"{label} ({size})" for label, size in sorted(sizes.items()) if size < SMALL_CLASS]
    return [f"Very small classes, whose fragments and scores mean little: {', '.join(small)}."] * bool(small)
