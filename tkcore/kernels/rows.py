"""Kernel rows for the solver: the whole Gram matrix, or rows on demand behind a bounded cache."""

import numpy as np

from tkcore.common.errors import InputError
from tkcore.common.jit import EMPTY, Ints
from tkcore.common.runner import Runner
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.gram import fill_symmetric, row_blocks

# Single precision halves the memory and is far finer than the solver's tolerance.
VALUE = np.dtype(np.float32)
_LARGEST = 1e30


class KernelRows:
    """A store of `capacity` rows. If that is not all of them, it keeps those used most recently."""

    def __init__(self, blocks: Blocks, capacity: int, runner: Runner) -> None:
        self._blocks = blocks.prepare()
        diagonal = blocks.diagonal()
        if diagonal.max() > _LARGEST:
            name = blocks.examples.names[int(diagonal.argmax())]
            raise InputError(
                f"tree {name} has too large a kernel value: normalise the kernel, or lower λ (lam)"
            )
        self.is_whole = capacity >= blocks.size
        self.matrix = np.empty((min(capacity, blocks.size), blocks.size), VALUE)
        if self.is_whole:
            fill_symmetric(blocks, self.matrix, runner)
        self._slot = np.full(blocks.size, EMPTY)
        self._holder = np.full(len(self.matrix), EMPTY)
        self._last_used = np.zeros(len(self.matrix), np.int64)
        self._clock = 0

    def slots(self, examples: Ints, runner: Runner) -> Ints:
        """Where in `matrix` the rows of some distinct examples are, until the next call.

        Those that are missing are computed on all the threads, in place of the stalest.
        """
        if self.is_whole:
            return examples
        self._clock += 1
        is_held = self._slot[examples] != EMPTY
        self._last_used[self._slot[examples[is_held]]] = self._clock
        missing = examples[~is_held]
        if len(missing):
            self._compute(missing, np.argsort(self._last_used, kind="stable")[: len(missing)], runner)
        return self._slot[examples]

    def _compute(self, examples: Ints, slots: Ints, runner: Runner) -> None:
        evicted = self._holder[slots]
        self._slot[evicted[evicted != EMPTY]] = EMPTY

        def fill(chosen: Ints) -> None:
            self.matrix[slots[chosen]] = self._blocks.block(examples[chosen], self._blocks.size)

        runner.muted().map(fill, row_blocks(len(examples), self._blocks.size))
        self._slot[examples] = slots
        self._holder[slots] = examples
        self._last_used[slots] = self._clock
