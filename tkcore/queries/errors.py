"""An error that points at its place in a query."""

from typing import Any

from tkcore.common.errors import InputError

_SHOWN_EITHER_SIDE = 40


class QueryError(InputError):
    """A mistake in a `query`, after `offset` characters. `problem` is the reason without that place."""

    def __init__(self, problem: str, query: str, offset: int) -> None:
        line = query.count("\n", 0, offset) + 1
        column = offset - query.rfind("\n", 0, offset)
        place = f"line {line}, character {column}" if "\n" in query.strip() else f"character {offset + 1}"
        super().__init__(f"at {place} of the query: {problem}")
        self.problem = problem
        self.query = query
        self.offset = offset

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.problem, self.query, self.offset)

    def pointer(self) -> str:
        """Two lines for a fixed-width font: the query around the place, and a caret under it."""
        before = self.query[: self.offset].rpartition("\n")[2][-_SHOWN_EITHER_SIDE:]
        after = self.query[self.offset :].partition("\n")[0][:_SHOWN_EITHER_SIDE]
        return f"{before}{after}\n{' ' * len(before)}^".replace("\t", " ")
