"""Kernel rows for the solver: the whole Gram matrix, or rows on demand behind a bounded cache."""

from typing import Protocol

import numpy as np

from tkcore.common.jit import EMPTY, Floats, Ints
from tkcore.common.progress import Progress
from tkcore.common.resources import run_parallel, thread_count
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.gram import fill_symmetric

# Single precision halves the memory and is far finer than the solver's tolerance.
VALUE = np.dtype(np.float32)


class KernelRows(Protocol):
    matrix: Floats
    shareable: bool  # Whether several solvers may use it at once.

    def fetch(self, examples: Ints) -> Ints:
        """Where these examples' rows are in `matrix`, until the next call."""


class WholeMatrix:
    shareable = True

    def __init__(self, blocks: Blocks, n_jobs: int | None, progress: Progress) -> None:
        self.matrix: Floats = np.empty((blocks.size, blocks.size), VALUE)
        fill_symmetric(blocks, self.matrix, n_jobs, progress)

    def fetch(self, examples: Ints) -> Ints:
        return examples


class RowCache:
    """Keeps the rows used most recently. Classes take turns, so each finds the rows of those before."""

    shareable = False

    def __init__(self, blocks: Blocks, capacity: int, n_jobs: int | None) -> None:
        self.matrix: Floats = np.empty((capacity, blocks.size), VALUE)
        self._blocks = blocks.prepare()
        self._threads = thread_count(n_jobs)
        self._slot = np.full(blocks.size, EMPTY, np.int64)
        self._holder = np.full(capacity, EMPTY, np.int64)
        self._last_used = np.arange(-capacity, 0)
        self._clock = 0

    def fetch(self, examples: Ints) -> Ints:
        self._clock += 1
        slots = self._slot[examples]
        self._last_used[slots[slots != EMPTY]] = self._clock
        missing = examples[slots == EMPTY]
        if len(missing):
            freed = np.argpartition(self._last_used, len(missing) - 1)[: len(missing)]
            evicted = self._holder[freed]
            self._slot[evicted[evicted != EMPTY]] = EMPTY
            self._slot[missing], self._holder[freed], self._last_used[freed] = freed, missing, self._clock
            run_parallel(
                self._compute, np.array_split(missing, min(self._threads, len(missing))), self._threads
            )
        return self._slot[examples]

    def _compute(self, examples: Ints) -> None:
        # One at a time, so that a long row is still in the processor's cache when it is stored.
        for place in range(len(examples)):
            row = self._blocks.block(examples[place : place + 1], self._blocks.size)
            self.matrix[self._slot[examples[place]]] = row[0]
