"""An example with more to it than one tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from tkcore.trees.tree import Tree


@dataclass(frozen=True, slots=True)
class Example:
    """Several trees and a vector of named features, for a `KernelSum`. None is a missing tree."""

    trees: Sequence[Tree | str | None]
    vector: Mapping[str, float] = field(default_factory=dict)
