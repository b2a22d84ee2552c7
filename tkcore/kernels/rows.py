"""Kernel rows for the solver: the whole Gram matrix, or rows on demand behind a bounded cache."""

from typing import NamedTuple

import numpy as np

from tkcore.common.errors import InputError
from tkcore.common.jit import EMPTY, Floats, Ints
from tkcore.common.runner import Runner
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.gram import fill_symmetric

# Single precision halves the memory and is far finer than the solver's tolerance.
VALUE = np.dtype(np.float32)
_LARGEST = 1e30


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

    def __init__(self, blocks: Blocks, capacity: int, runner: Runner) -> None:
        self._blocks = blocks.prepare()
        diagonal = blocks.diagonal()
        if diagonal.max() > _LARGEST:
            name = blocks.examples.names[int(diagonal.argmax())]
            raise InputError(
                f"tree {name} has too large a kernel value: normalise the kernel, or lower λ (lam)"
            )
        self.is_whole = capacity >= blocks.size
        matrix = np.empty((min(capacity, blocks.size), blocks.size), VALUE)
        if self.is_whole:
            fill_symmetric(blocks, matrix, runner)
            slot, last_used = np.arange(blocks.size), np.arange(0)
        else:
            slot, last_used = np.full(blocks.size, EMPTY, np.int64), np.arange(-capacity, 0)
        self._holder = np.full(len(last_used), EMPTY, np.int64)
        self.store = Store(matrix, slot, diagonal.astype(VALUE), last_used, np.zeros(1, np.int64))

    def fetch(self, example: int) -> None:
        """Compute a missing row in place of the stalest.

        One at a time: guessing the next rows, to compute them on threads, cost more than it saved.
        """
        store, slot = self.store, self.store.last_used.argmin()
        if self._holder[slot] != EMPTY:
            store.slot[self._holder[slot]] = EMPTY
        store.slot[example], self._holder[slot], store.last_used[slot] = slot, example, store.clock[0]
        store.matrix[slot] = self._blocks.block(np.array([example]), self._blocks.size)[0]
