"""The memory, cache and cores that this process may use."""

import ctypes
import gc
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from numbers import Integral
from pathlib import Path

import psutil

from tkcore.common.errors import InputError

_CGROUP_ROOT = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
_CACHES = Path("/sys/devices/system/cpu/cpu0/cache")
_USUAL_CACHE = 1 << 20
_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3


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


@cache
def keep_freed_memory() -> None:
    """Dask has glibc hand every freed array back to the system, and fetching them again halves our speed.

    These are the limits that glibc reaches by itself in any other process.
    """
    if platform.libc_ver()[0] == "glibc":
        for option, size in ((_MMAP_THRESHOLD, 32 << 20), (_TRIM_THRESHOLD, 64 << 20)):
            ctypes.CDLL(None).mallopt(option, size)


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
