"""How code is compiled, and the array primitives that compiled code shares.

Compiled functions release the GIL and run on a thread pool: Numba's own `parallel=True` aborts the
process when several threads use it under the threading layer that Macs get.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from tkcore.common.jit.cache import KeyedCache

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Function = TypeVar("Function", bound=Callable[..., Any])

EMPTY = -1
# A counter that starts as a plain 0 has each function that it is passed to compiled twice.
NOUGHT = cast(int, np.int64(0))
COMPILED: list[Any] = []


def compiled(function: Function) -> Function:
    """Annotate its named tuples by their classes: the cache's key finds them that way."""
    return _compiled(function)


def compiled_step(function: Function) -> Function:
    """For one that is called in a tight loop, and neither makes nor returns an array.

    To call it and to count the references to its arrays would take longer than its work.
    """
    return _compiled(function, _nrt=False, forceinline=True)


def _compiled(function: Function, **options: Any) -> Function:
    dispatcher: Any = numba.njit(nogil=True, error_model="numpy", **options)(function)
    if dispatcher is not function:  # NUMBA_DISABLE_JIT leaves it as it is.
        with suppress(RuntimeError):  # No folder can be written to, so compile at every start.
            dispatcher._cache = KeyedCache(dispatcher)
        COMPILED.append(dispatcher)
    return cast(Function, dispatcher)


def is_ready(dispatcher: Any) -> bool:
    """Whether a function has been compiled as it now stands, by this process or an earlier one."""
    cache = dispatcher._cache
    return bool(dispatcher.signatures) or (isinstance(cache, KeyedCache) and cache.is_filled())


class Runs(NamedTuple):
    """A list of numbers for each row: row r has `numbers[starts[r]:starts[r + 1]]`."""

    starts: Ints
    numbers: Ints

    def take(self, rows: Ints) -> "Runs":
        starts = offsets(self.starts[rows + 1] - self.starts[rows])
        return Runs(starts, copied_runs(self.numbers, self.starts[rows], starts))


def copied_runs(source: Ints, firsts: Ints, starts: Ints) -> Ints:
    """The runs that begin at the `firsts` in the source, put at the `starts`."""
    target = np.empty(starts[-1], source.dtype)
    _copy_runs(unchangeable(source), firsts, starts, target)
    return target


@compiled
def _copy_runs(source: Ints, firsts: Ints, starts: Ints, target: Ints) -> None:
    for run, first in enumerate(firsts):
        own = target[starts[run] : starts[run + 1]]
        original = source[first : first + len(own)]
        for at in range(len(own)):
            own[at] = original[at]


def unchangeable(numbers: Ints) -> Ints:
    """As a mapped or a received array is. Numba would compile for each kind."""
    view = np.ascontiguousarray(numbers).view()
    view.flags.writeable = False
    return view


@compiled
def with_room(values: np.ndarray, filled: int, more: int) -> np.ndarray:
    """An array that begins as this one does, and is long enough for so many more."""
    if filled + more <= len(values):
        return values
    longer = np.empty(2 * (filled + more), values.dtype)
    for at in range(filled):
        longer[at] = values[at]
    return longer


class PairTable(NamedTuple):
    """An open-addressing map from pairs of integers, several times faster than `numba.typed.Dict`."""

    keys: Ints
    values: Ints


def pair_table(capacity: int) -> PairTable:
    size = 1 << (capacity * 3 // 2 + 1).bit_length()
    return PairTable(np.full(size, EMPTY, np.int64), np.empty(size, np.int32))


@compiled
def pair_key(first: int, second: int) -> int:
    return (int(first) << 32) | int(second)


@compiled_step
def find_slot(keys: Ints, key: int) -> int:
    """The slot that holds the key, or the empty one where it belongs."""
    mask = len(keys) - 1
    slot = ((key * 0x5851F42D4C957F2D) >> 33) & mask
    while keys[slot] != key and keys[slot] != EMPTY:
        slot = (slot + 1) & mask
    return slot


def number_pairs(first: Ints, second: Ints) -> Ints:
    """Give equal pairs equal numbers, counting from 0 in order of appearance."""
    numbers = np.empty(len(first), np.int32)
    _number_keys((first.astype(np.int64) << 32) | second, pair_table(len(first)), numbers)
    return numbers


@compiled
def _number_keys(keys: Ints, table: PairTable, numbers: Ints) -> None:
    count = 0
    for position, key in enumerate(keys):
        slot = find_slot(table.keys, key)
        if table.keys[slot] == EMPTY:
            table.keys[slot], table.values[slot] = key, count
            count += 1
        numbers[position] = table.values[slot]


def bucket(keys: Ints, count: int) -> tuple[Ints, Ints]:
    """A stable counting sort: the order, and where each of `count` keys starts in it."""
    starts = offsets(np.bincount(keys, minlength=count))
    order = np.empty(len(keys), np.int32)
    _deal(keys.astype(np.int32, copy=False), starts.copy(), order)
    return order, starts


@compiled
def _deal(keys: Ints, cursors: Ints, order: Ints) -> None:
    for position, key in enumerate(keys):
        order[cursors[key]] = position
        cursors[key] += 1


def offsets(lengths: Ints) -> Ints:
    """Where each of some consecutive runs starts, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def owners(starts: Ints) -> Ints:
    """The inverse of `offsets`: the run that each element belongs to."""
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int32), np.diff(starts))
