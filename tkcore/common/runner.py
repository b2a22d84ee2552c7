"""Where independent pieces of work run: on this machine's threads, or on a Dask cluster."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from tkcore.common.cluster import map_on_cluster
from tkcore.common.progress import Progress
from tkcore.common.resources import run_parallel, thread_count

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Workers:
    n_jobs: int | None = -1
    client: Any = None

    @property
    def threads(self) -> int:
        return thread_count(self.n_jobs)

    def map(
        self, function: Callable[[Item], Result], items: Sequence[Item], progress: Progress
    ) -> list[Result]:
        """In order. With a cluster, the function and the items must be picklable."""
        if self.client is None:
            return run_parallel(function, items, self.n_jobs, progress)
        return map_on_cluster(self.client, function, items, progress)
