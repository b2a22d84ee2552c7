"""From a file's bytes straight to the arrays of a table, with no Python object for each word.

Only plain entries go this way. Any other is left to the reader that goes word by word and names faults.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tkcore.trees.columns import Column, Ints, Lists
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import Sentences

Bytes = NDArray[np.uint8]

# A smaller file is read word by word, which is done before the arrays would have been set up.
LEAST_BYTES = 4000
# So much is scanned at once, which bounds the memory and keeps the work in the processor's cache.
STRETCH_BYTES = 1 << 21
_EVERY_OTHER = bytes([0b01010101])


def stretches(data: bytes, gap: bytes) -> list[tuple[int, int]]:
    """The start and the end of each stretch of the data. All but the last end with the gap."""
    bounds = [0]
    while bounds[-1] < len(data):
        found = data.find(gap, bounds[-1] + STRETCH_BYTES)
        bounds.append(len(data) if found < 0 else found + len(gap))
    return list(pairwise(bounds))


def interleaved(starts: Ints, ends: Ints) -> Ints:
    edges = np.empty(2 * len(starts), np.int64)
    edges[::2], edges[1::2] = starts, ends
    return edges


def coded(data: Bytes, edges: Ints) -> Column:
    """The texts of UTF-8 data from the first edge to the second, from the third to the fourth, and so on."""
    encoded = _between(data, edges).dictionary_encode()
    codes = np.frombuffer(encoded.indices.buffers()[1] or b"", np.int32, len(encoded))[::2].copy()
    return Column(encoded.dictionary.to_numpy(zero_copy_only=False), codes)


def listed(data: Bytes, edges: Ints) -> list[str]:
    """As `coded`, for texts that seldom recur."""
    return _between(data, edges).to_numpy(zero_copy_only=False)[::2].tolist()


def with_arrays(sentences: list[Sentence], part: str, scanned: Sequence[Lists]) -> Sequence[Sentence]:
    """A sentence that has a `row` takes this part from that row of the `scanned`. Others keep their own."""
    if not scanned or not sentences:
        return sentences
    table = Sentences.at_once(sentences)
    rows = np.array([each.row for each in sentences], np.intp)
    parts = [*scanned, getattr(table, part)] if (rows < 0).any() else scanned
    whole = Lists.chained(parts)
    own_rows = np.arange(len(whole.size) - len(rows), len(whole.size))
    taken: dict[str, Any] = {part: whole.take(np.where(rows < 0, own_rows, rows))}
    return replace(table, **taken)


def _between(data: Bytes, edges: Ints) -> Any:
    import pyarrow as pa  # A corpus that is in the cache needs none.

    # The gaps are entries of this array too, but missing ones. So nothing is copied.
    offsets = edges.astype(np.int64, copy=False) if len(edges) else np.zeros(1, np.int64)
    buffers = [_EVERY_OTHER * (len(edges) // 8 + 1), offsets, data]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, list(map(pa.py_buffer, buffers)))
