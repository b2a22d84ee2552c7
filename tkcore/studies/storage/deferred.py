"""A list that is read from its file only if it is used."""

from collections import UserList
from collections.abc import Callable
from functools import cached_property
from typing import Any


class Deferred(UserList[Any]):
    """`UserList` does everything by way of `data`."""

    def __init__(self, read: Callable[[], list[Any]]) -> None:
        self._read = read

    @cached_property
    def data(self) -> list[Any]:  # type: ignore[override]
        return self._read()

    # `UserList` would make what these two give by calling this class with a list.
    def __getitem__(self, place: Any) -> Any:
        return self.data[place]

    def __add__(self, other: Any) -> Any:
        return [*self, *other]
