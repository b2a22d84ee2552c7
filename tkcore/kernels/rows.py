"""Kernel rows for the solver: the whole Gram matrix, or rows on demand behind a bounded cache."""

from typing import NamedTuple

import numpy as np

from tkcore.common.jit import EMPTY, Floats, Ints
from tkcore.common.progress import Progress
from tkcore.common.resources import run_parallel, thread_count
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.gram import fill_symmetric

# Single precision halves the memory and is far finer than the solver's tolerance.
VALUE = np.dtype(np.float32)


class Store(NamedTuple):
    """Example i's row is `matrix[slot[i]]`, unless its slot is EMPTY.

    A reader stamps `last_used[slot]` with the advancing `clock[0]`; a whole matrix has no stamps.
    """

    matrix: Floats
    slot: Ints
    diagonal: Floats
    last_used: Ints
    clock: Ints


class KernelRows:
    """Holds `capacity` rows. If that is not all of them, it keeps those used most recently."""

    def __init__(self, blocks: Blocks, capacity: int, n_jobs: int | None, progress: Progress) -> None:
        self._blocks, self._threads = blocks.prepare(), thread_count(n_jobs)
        self.is_whole = capacity >= blocks.size
        matrix = np.empty((min(capacity, blocks.size), blocks.size), VALUE)
        if self.is_whole:
            fill_symmetric(blocks, matrix, n_jobs, progress)
            slot, last_used = np.arange(blocks.size), np.arange(0)
        else:
            slot, last_used = np.full(blocks.size, EMPTY, np.int64), np.arange(-capacity, 0)
        self._holder = np.full(len(last_used), EMPTY, np.int64)
        self.store = Store(matrix, slot, blocks.diagonal().astype(VALUE), last_used, np.zeros(1, np.int64))

    def fetch(self, examples: Ints) -> None:
        """Compute rows that are missing, in place of the stalest."""
        store = self.store
        freed = np.argpartition(store.last_used, len(examples) - 1)[: len(examples)]
        evicted = self._holder[freed]
        store.slot[evicted[evicted != EMPTY]] = EMPTY
        store.slot[examples], self._holder[freed], store.last_used[freed] = freed, examples, store.clock[0]
        run_parallel(
            self._compute, np.array_split(examples, min(self._threads, len(examples))), self._threads
        )

    def _compute(self, examples: Ints) -> None:
        # One at a time, so that a long row is still in the processor's cache when it is stored.
        for place, example in enumerate(examples):
            row = self._blocks.block(examples[place : place + 1], self._blocks.size)
            self.store.matrix[self.store.slot[example]] = row[0]
