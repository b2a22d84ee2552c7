"""The memory, cache and cores that this process may use, and a thread pool over them."""

import gc
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import TypeVar

import psutil

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress

Item = TypeVar("Item")
Result = TypeVar("Result")

_CGROUP_ROOT = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
_CACHES = Path("/sys/devices/system/cpu/cpu0/cache")
_USUAL_CACHE = 1 << 20


def available_memory() -> int:
    """Bytes that can still be allocated, within a container's limit if there is one."""
    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available, *(limit - used.rss for limit in _cgroup_limits())]
    if hasattr(psutil, "RLIMIT_AS") and (limit := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        room.append(limit - used.vms)
    return max(0, min(room))


def _cgroup_limits() -> list[int]:
    try:
        own = [line.split(":", 2)[2].lstrip("/") for line in _OWN_CGROUPS.read_text().splitlines()]
    except OSError:
        return []
    limits = []
    for group in {folder for name in own for folder in (Path(name), *Path(name).parents)}:
        for file in (group / "memory.max", "memory" / group / "memory.limit_in_bytes"):
            try:
                limits.append(int((_CGROUP_ROOT / file).read_text()))
            except (OSError, ValueError):
                continue  # Absent, or "max".
    return limits


@cache
def cache_bytes() -> int:
    """The size of one core's second-level cache, or a usual one where the system does not say."""
    for folder in _CACHES.glob("index*"):
        try:
            if int((folder / "level").read_text()) == 2:
                return int((folder / "size").read_text().strip().removesuffix("K")) * 1024 or _USUAL_CACHE
        except (OSError, ValueError):
            continue
    return _USUAL_CACHE


def thread_count(n_jobs: int | None) -> int:
    """Read `n_jobs` as scikit-learn does: None is one thread, -1 every core, -2 all but one."""
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise InputError(f"n_jobs must be a whole number other than 0, not {n_jobs!r}")
    if n_jobs > 0:
        return n_jobs
    import joblib  # Slow to import. It knows a container's share of the cores.

    return max(1, joblib.cpu_count() + 1 + n_jobs)


def run_parallel(
    function: Callable[[Item], Result],
    items: Sequence[Item],
    n_jobs: int | None,
    progress: Progress | None = None,
) -> list[Result]:
    """Map on threads, in order. The function should spend its time in code that releases the GIL."""
    progress = progress or Progress()
    threads = min(thread_count(n_jobs), len(items))
    if threads <= 1:
        results = [function(item) for item in progress.track(items)]
        progress.update(1.0)
        return results
    failed = threading.Event()

    def attempt(item: Item) -> Result | None:
        progress.check()
        return None if failed.is_set() else function(item)

    with ThreadPoolExecutor(threads) as pool:
        futures = [pool.submit(attempt, item) for item in items]
        try:
            for done, future in enumerate(as_completed(futures), 1):
                future.result()
                progress.update(done / len(items))
        except KeyboardInterrupt:
            progress.cancel()
            raise
        finally:
            failed.set()
    return [future.result() for future in futures]  # type: ignore[misc]


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and no cycles. The search for those took 70% of loading a treebank."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
