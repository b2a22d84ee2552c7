"""Work on a Dask cluster. Dask is an optional extra."""

import pickle
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from typing import Any, TypeVar

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.common.resources import keep_freed_memory

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")

CONNECT_SECONDS = 10
NO_WORKER_SECONDS = 60
_POLL_SECONDS, _CENSUS_SECONDS = 0.02, 1
# Tasks that are under way for each thread: enough that none waits, and few enough to bound the memory.
_AHEAD = 3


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


def stream_on_cluster(
    client: Any,
    function: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Sequence[Item],
    progress: Progress,
) -> Iterator[Result]:
    """Inputs travel inside the tasks, not scattered, so Dask can redo the work of a worker that dies."""
    from distributed import KilledWorker

    futures, workers = deque[Any](), _Workers(client)
    try:
        common = _submit(client, pickle.loads, (function, shared))
        for done in range(len(items)):
            while not (futures and futures[0].done()):
                progress.update(done / len(items))
                room = _AHEAD * workers.threads() - len(futures)
                if room > 0 and (next_item := done + len(futures)) < len(items):
                    futures.append(_submit(client, _call, items[next_item], common))
                else:
                    time.sleep(_POLL_SECONDS)
            yield futures.popleft().result()
        progress.update(1.0)
    except KilledWorker as error:
        raise InputError(
            "Dask workers keep dying on one part, probably out of memory: give each more, or raise splits"
        ) from error
    except (OSError, CancelledError) as error:
        raise InputError("the connection to the Dask scheduler was lost") from error
    finally:
        for future in futures:
            future.release()


def _submit(client: Any, function: Callable[..., Any], argument: Any, *others: Any) -> Any:
    """The argument goes as bytes, which the scheduler passes on without unpacking them."""
    import cloudpickle

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(function, cloudpickle.dumps(argument), *others, pure=False)


def _call(item: bytes, common: tuple[Callable[[Any, Any], Any], Any]) -> Any:
    function, shared = common
    keep_freed_memory()
    return function(shared, pickle.loads(item))


class _Workers:
    """The workers of a cluster, which may come and go."""

    def __init__(self, client: Any) -> None:
        self._client, self._threads = client, 0
        self._last_seen, self._last_asked = time.monotonic(), -float("inf")

    def threads(self) -> int:
        now = time.monotonic()
        if now - self._last_asked > _CENSUS_SECONDS:
            self._threads, self._last_asked = sum(self._client.nthreads().values()), now
        if self._threads:
            self._last_seen = now
        elif now - self._last_seen > NO_WORKER_SECONDS:
            raise InputError("the Dask cluster has no workers: start some with `dask worker ADDRESS`")
        return self._threads
