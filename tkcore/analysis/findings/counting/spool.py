"""The counts of a corpus, which are written by shard and read by column."""

import mmap
import tempfile
import threading
import weakref
from collections.abc import Iterator
from typing import IO, NamedTuple

import numpy as np

from tkcore.analysis.findings.counting.packed import Packed
from tkcore.common.errors import InputError
from tkcore.common.jit import Ints, copied_runs, offsets

_ENTRY_BYTES = 2


class _Written(NamedTuple):
    """A shard in the file. Its entries begin at `place`, from which its `starts` count."""

    place: int
    starts: Ints
    first: int


class Spool:
    """Shards in a temporary file, which has no name and goes when this does. A lone one stays in memory."""

    def __init__(self) -> None:
        self._lone: Packed | None = None
        self._file: IO[bytes] | None = None
        self._shards: list[_Written] = []
        self._reading = threading.Lock()

    def add(self, shard: Packed) -> None:
        if self._lone is None and not self._shards:
            self._lone = shard
            return
        try:
            for each in [shard] if self._lone is None else [self._lone, shard]:
                self._write(each)
        except OSError as error:
            raise InputError(
                f"the counts could not be written to the folder for temporary files ({error.strerror}). "
                "Free some space there, or name another folder in TMPDIR"
            ) from error
        self._lone = None

    def take(self, columns: Ints) -> Packed:
        if self._lone is not None:
            return self._lone.take(columns)
        entries, starts = zip(*self._taken(columns), strict=True)
        shifts = offsets(np.array(list(map(len, entries))))[:-1, None]
        return Packed(
            np.concatenate(entries), starts + shifts, np.array([each.first for each in self._shards])
        )

    def examples(self, column: int) -> Ints:
        """In order, each as often as it is counted."""
        if self._lone is not None:
            own = self._lone.between(column, column + 1)
            return own.entries[slice(*own.starts[0])] + np.int32(own.firsts[0])
        assert self._file is not None
        runs = []
        with self._reading:
            for place, starts, _ in self._shards:
                start, stop = starts[column : column + 2].tolist()
                self._file.seek(_ENTRY_BYTES * (place + start))
                runs.append(self._file.read(_ENTRY_BYTES * (stop - start)))
        firsts = np.array([each.first for each in self._shards], np.int32)
        return np.frombuffer(b"".join(runs), np.uint16) + firsts.repeat(
            [len(each) // _ENTRY_BYTES for each in runs]
        )

    def _write(self, shard: Packed) -> None:
        if self._file is None:
            self._file = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._file.close)
            self._file.write(bytes(_ENTRY_BYTES))  # An empty file cannot be mapped.
        place = self._file.tell() // _ENTRY_BYTES
        self._shards.append(_Written(place, shard.starts[0].astype(np.uint32), int(shard.firsts[0])))
        self._file.write(shard.entries.data)
        self._file.flush()

    def _taken(self, columns: Ints) -> Iterator[tuple[Ints, Ints]]:
        """The system maps far more than is read, so each shard has a map of its own, which soon goes."""
        assert self._file is not None
        for place, starts, _ in self._shards:
            mapped = np.frombuffer(mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ), np.uint16)
            edges = offsets(starts[columns + 1] - starts[columns])
            yield copied_runs(mapped, starts[columns] + np.int64(place), edges), edges
