"""An archive's members with some of them replaced, which is what a migration gives."""

from collections.abc import Callable, Collection
from typing import Any

from tkcore.studies.storage.archive import Members, encode

Json = dict[str, Any]
Makers = dict[str, Callable[[], Any]]


class Rewritten:
    """Older members, less those that are `gone`, and with those that `makers` give in their place."""

    def __init__(self, older: Members, makers: Makers, gone: Collection[str] = ()) -> None:
        self._older, self._makers = older, makers
        self.names = [name for name in dict.fromkeys([*older.names, *makers]) if name not in gone]

    def raw(self, name: str) -> bytes:
        return encode(name, self.value(name)) if name in self._makers else self._older.raw(name)

    def value(self, name: str) -> Any:
        return self._makers[name]() if name in self._makers else self._older.value(name)
