"""What findings will cost, so that a job that cannot fit is refused before it starts.

The figures were measured on varied GUM (`benchmarks.scale`), and are rough for any other corpus.
"""

import shutil
import tempfile
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from tkcore.analysis.findings.counting.counts import MOST_SHARDS_AT_ONCE
from tkcore.common.resources import available_memory, thread_count
from tkcore.common.units import GIGABYTE
from tkcore.patterns.matcher import SAMPLE, SHARD
from tkcore.reading.tables import numbered
from tkcore.reading.treebank import Treebank

# For each word of the sample in which candidates are chosen, of the shards at work, and of the corpus.
_SAMPLE_SECONDS, _CORPUS_SECONDS = 17e-6, 13e-6
_SAMPLE_BYTES, _SHARD_BYTES, _CORPUS_BYTES = 1000, 600, 55
_DISK_BYTES = 80
_FIXED_SECONDS = 1


class Cost(NamedTuple):
    """Seconds on the clock and bytes of memory. If the job cannot fit, the `refusal` says what would."""

    seconds: float
    memory: float
    refusal: str | None


def cost(bank: Treebank, n_jobs: int | None = -1) -> Cost:
    threads = min(thread_count(n_jobs), MOST_SHARDS_AT_ONCE)
    length = float(np.mean(bank.lengths())) if len(bank) else 0.0
    free = np.array([available_memory(), shutil.disk_usage(tempfile.gettempdir()).free])
    seconds, *room = _needs(len(bank), length, threads)
    if (room <= free).all():
        return Cost(seconds, room[0], None)
    short = int(np.argmax(room > free))
    sizes = np.bincount(numbered(bank.groups)) if bank.groups else np.array([len(bank)])

    def is_too_large(cap: int) -> bool:
        return bool((_needs(int(sizes.clip(max=cap).sum()), length, threads)[1:] > free).any())

    cap = bisect_left(range(1, sizes.max() + 1), True, key=is_too_large)
    advice = (
        f"A sample of at most {cap:,} trees a document would fit (max_per_document={cap})"
        if cap
        else "Close other programs, or keep fewer documents with a filter"
    )
    what = ("memory", "disk for temporary files")[short]
    needed = f"about {room[short] / GIGABYTE:.2g} GB of {what}, and {free[short] / GIGABYTE:.2g} GB are free"
    return Cost(seconds, room[0], f"findings for {len(bank):,} trees need {needed}. {advice}")


def _needs(examples: int, length: float, threads: int) -> tuple[float, float, float]:
    """Seconds, and bytes of memory and of disk."""
    sampled, sharded = length * min(examples, SAMPLE), length * examples * (examples > SAMPLE)
    at_work = min(sharded, length * SHARD * threads)
    return (
        _FIXED_SECONDS + _SAMPLE_SECONDS * sampled + _CORPUS_SECONDS * sharded / threads**0.5,
        _SAMPLE_BYTES * sampled + _SHARD_BYTES * at_work + _CORPUS_BYTES * sharded,
        _DISK_BYTES * sharded,
    )
