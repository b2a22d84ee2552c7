"""Number the labels in some bytes, in compiled code.

After `N a N b` has been read, the `spelling` is `N a b `, and the labels have had the numbers 0 1 0 2.
"""

from typing import NamedTuple

import numpy as np

from tkcore.common.jit import EMPTY, Ints, PairTable, compiled, compiled_step, find_slot, pair_table

OPEN, CLOSE, BACKSLASH, SPACE, _TAB, _RETURN = b"()\\ \t\r"


class Lexicon(NamedTuple):
    """Label n begins at `starts[n]` in the `spelling`, and ends with a space. `size[0]` counts them."""

    table: PairTable
    spelling: Ints
    starts: Ints
    size: Ints

    @classmethod
    def with_room(cls, labels: int, letters: int) -> "Lexicon":
        starts = np.empty(labels + 1, np.int64)
        starts[0] = 0
        return cls(pair_table(labels), np.empty(letters + 1, np.uint8), starts, np.zeros(1, np.int64))

    def texts(self) -> list[str]:
        return (
            self.spelling[: self.starts[self.size[0]]]
            .tobytes()
            .decode("utf-8", "surrogatepass")
            .split(" ")[:-1]
        )


@compiled_step
def separates(byte: int) -> bool:
    return (byte == SPACE) | (byte == OPEN) | (byte == CLOSE) | ((byte >= _TAB) & (byte <= _RETURN))


@compiled
def count_labels(data: Ints) -> int:
    count = np.int64(len(data) > 0 and not separates(data[0]))
    for at in range(len(data) - 1):
        count += separates(data[np.uint64(at)]) > separates(data[np.uint64(at + 1)])
    return int(count)


@compiled_step
def read_label(data: Ints, at: int, end: int, lexicon: Lexicon) -> tuple[int, int]:
    """The number of the label that begins here, and where it ends."""
    (keys, values), spelling, starts, size = lexicon
    # The label is copied to the end of the spelling, and stays there only if it is new.
    start = stop = starts[size[0]]
    key = 0
    while at < end and not separates(data[np.uint64(at)]):
        spelling[np.uint64(stop)] = data[np.uint64(at)]
        key = (key * 257 + data[np.uint64(at)] + 1) & 0xFFFFFFFFFFFF
        stop, at = stop + 1, at + 1
    spelling[stop] = SPACE
    # The key of a short label is the label itself. Those of the others lie above them, and may coincide.
    is_short = stop - start <= 5
    key = key if is_short else key | 1 << 48
    slot = find_slot(keys, key)
    while keys[slot] != EMPTY and not (is_short or _same(spelling, starts[values[slot]], start, stop)):
        key += 1
        slot = find_slot(keys, key)
    if keys[slot] == EMPTY:
        keys[slot], values[slot] = key, size[0]
        size[0] += 1
        starts[size[0]] = stop + 1
    return values[slot], at


@compiled_step
def _same(spelling: Ints, known: int, start: int, stop: int) -> bool:
    at = start
    while at <= stop and spelling[np.uint64(known + at - start)] == spelling[np.uint64(at)]:
        at += 1
    return at > stop
