"""A table's rows, before and after their cells are named.

`place` names the sheet or the row, where the line alone would not lead a user to it.
"""

from typing import NamedTuple


class Row(NamedTuple):
    line: int
    cells: list[str]
    place: str = ""


class Record(NamedTuple):
    line: int
    cells: dict[str, str]
    place: str = ""
