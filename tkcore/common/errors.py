"""The errors that a user can cause and mend. Anything else is a bug."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass


def _with_place(reason: str, file: str | None, line: int | None) -> str:
    place = ", ".join(part for part in (file, f"line {line}" if line else None) if part)
    return f"{place}: {reason}" if place else reason


class InputError(ValueError):
    """Bad data or a bad setting. `file` and `line` say where, when known, and `reason` says why.

    `setting` names the argument of `read` that may mend it, if there is one.
    """

    def __init__(
        self, reason: str, file: str | None = None, line: int | None = None, *, setting: str | None = None
    ) -> None:
        super().__init__(reason, file, line)
        self.reason = reason
        self.file = file
        self.line = line
        self.setting = setting

    def __str__(self) -> str:
        return _with_place(self.reason, self.file, self.line)


class BudgetError(InputError):
    """Work that would not fit in memory or finish. The message says which setting to change."""


@dataclass(frozen=True, slots=True)
class Skipped:
    """Something in a file that could not be used, and why."""

    file: str
    line: int
    reason: str

    def __str__(self) -> str:
        return _with_place(self.reason, self.file, self.line)


@contextmanager
def located(file: str, line: int | None = None) -> Iterator[None]:
    """Give any `InputError` of the block this file, and this line unless it has one of its own."""
    try:
        yield
    except InputError as error:
        raise type(error)(error.reason, file, error.line or line, setting=error.setting) from None
