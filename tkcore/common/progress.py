"""The one way that long work reports how far it is and learns that it should stop."""

from collections.abc import Callable, Iterator, Sequence
from copy import copy
from itertools import accumulate, pairwise
from typing import TypeVar

Item = TypeVar("Item")
Listener = Callable[[str, float], None]


class Cancelled(Exception):
    """Raised inside the work once `Progress.cancel` has been called."""


class Progress:
    """A stretch of a job. The listener hears the stage's name and the share of the whole job done."""

    def __init__(self, listener: Listener | None = None) -> None:
        self._listener = listener
        self._stage, self._takes_names = "", True
        self._start, self._width = 0.0, 1.0
        # A shared buffer rather than an Event, because compiled loops poll it without the GIL.
        self.stop = bytearray(1)

    def part(self, start: float, end: float, stage: str | None = None) -> "Progress":
        """The stretch between two shares of this one, announced at once if it has a name."""
        part = copy(self)
        part._start, part._width = self._start + start * self._width, (end - start) * self._width
        if stage is not None and self._takes_names:
            part._stage = stage
            part.update(0.0)
        return part

    def shares(self, sizes: Sequence[int]) -> list["Progress"]:
        """A stretch for each of some pieces of work, as long as its size asks."""
        ends = [0, *accumulate(sizes)]
        return [self.part(start / (ends[-1] or 1), end / (ends[-1] or 1)) for start, end in pairwise(ends)]

    def equal_parts(self, count: int) -> list["Progress"]:
        return self.shares([1] * count)

    def unnamed(self) -> "Progress":
        """For work whose own stage names would mislead here: this stretch's name stays."""
        unnamed = copy(self)
        unnamed._takes_names = False
        return unnamed

    def muted(self) -> "Progress":
        """For work that runs beside other work: it can be cancelled but reports nothing."""
        muted = copy(self)
        muted._listener = None
        return muted

    def update(self, share: float) -> None:
        """Report the share of this stretch that is done. Raises `Cancelled` if the job was."""
        self.check()
        if self._listener is not None:
            self._listener(self._stage, self._start + min(max(share, 0.0), 1.0) * self._width)

    def track(self, items: Sequence[Item]) -> Iterator[Item]:
        """Iterate, reporting about a hundred times."""
        stride = max(1, len(items) // 100)
        for done, item in enumerate(items):
            if done % stride == 0:
                self.update(done / len(items))
            yield item

    def check(self) -> None:
        if self.stop[0]:
            raise Cancelled

    def cancel(self) -> None:
        """Ask the work to stop. Safe from any thread."""
        self.stop[0] = 1
