"""How long a search may take and how much it may hold."""

import time
from dataclasses import dataclass

from tkcore.common.errors import BudgetError
from tkcore.common.progress import Progress
from tkcore.common.rules import POSITIVE, enforce, whole


@dataclass(frozen=True)
class Limits:
    """The bounds of a search. In the result's `nodes`, a match has its top node and one for each name."""

    seconds: float = 20.0
    nodes: int = 10_000_000

    def __post_init__(self) -> None:
        enforce(self, seconds=POSITIVE, nodes=whole(1))


class Budget:
    """The limits of one search, counted from now."""

    def __init__(self, limits: Limits | None, progress: Progress | None) -> None:
        self.limits = limits or Limits()
        self.progress = progress or Progress()
        self._deadline = time.monotonic() + self.limits.seconds

    def check(self) -> None:
        self.progress.check()
        if time.monotonic() > self._deadline:
            raise BudgetError(
                f"the search was stopped after {self.limits.seconds:g} seconds. Give each node a label, "
                "tie it closely to another node, and keep regular expressions simple"
            )

    def check_size(self, matches: int, nodes_in_each: int) -> None:
        allowed = self.limits.nodes // nodes_in_each
        if matches > allowed:
            raise BudgetError(
                f"the query has more than {allowed:,} matches, which is too many to hold. "
                "Give each node a label, or name fewer nodes"
            )
