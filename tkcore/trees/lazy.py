"""A sequence whose items are made when they are read."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

Item = TypeVar("Item")


class Lazy(Sequence[Item]):
    """A sequence whose item at a position is `make(position)`. Nothing is kept."""

    def __init__(self, length: int, make: Callable[[int], Item]) -> None:
        self._positions, self._make = range(length), make

    def __len__(self) -> int:
        return len(self._positions)

    def __getitem__(self, place: Any) -> Any:
        chosen = self._positions[place]
        return list(map(self._make, chosen)) if isinstance(chosen, range) else self._make(chosen)
