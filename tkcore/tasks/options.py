"""The choices that shape a task's examples."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TaskOptions:
    """For roles and boundaries.

    `adjuncts` adds every role beyond ARG0 to ARG5. `flat_features` gives each example Gildea and
    Jurafsky's features. `nearby_candidates` keeps only the boundary candidates that are children of the
    predicate's ancestors, which is where nearly all arguments are.
    """

    adjuncts: bool = False
    flat_features: bool = False
    nearby_candidates: bool = False
