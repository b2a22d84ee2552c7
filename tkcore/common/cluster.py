"""The Dask variant of Split's training, mining and decoding. Dask is an optional extra."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
_POLL_SECONDS = 0.1


def connect(address: str) -> Any:
    """A `distributed.Client` for the scheduler at this address."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('a cluster needs Dask: run pip install ".[dask]" in the project\'s folder') from None
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}: check the address, and that `dask scheduler` is running"
        ) from error


def map_on_cluster(
    client: Any, function: Callable[[Item], Result], items: Sequence[Item], progress: Progress
) -> list[Result]:
    """Inputs travel inside the tasks, not scattered, so Dask can redo the work of a worker that dies."""
    from distributed import KilledWorker

    futures = {place: client.submit(function, item, pure=False) for place, item in enumerate(items)}
    results: dict[int, Result] = {}
    last_worker_seen = time.monotonic()
    try:
        while futures:
            for place in [place for place, future in futures.items() if future.done()]:
                results[place] = futures.pop(place).result()
            progress.update(len(results) / len(items))
            if client.nthreads():
                last_worker_seen = time.monotonic()
            elif time.monotonic() - last_worker_seen > NO_WORKER_SECONDS:
                raise InputError("the Dask cluster has no workers: start some with `dask worker ADDRESS`")
            time.sleep(_POLL_SECONDS if futures else 0)
    except KilledWorker as error:
        raise InputError(
            "Dask workers keep dying on one part, probably out of memory: raise splits"
        ) from error
    except (OSError, CancelledError) as error:
        raise InputError("the connection to the Dask scheduler was lost") from error
    finally:
        for future in futures.values():
            future.release()
    return [results[place] for place in range(len(items))]
