"""Find the header in a grid of cells, and name each row's cells by it."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tkcore.common.errors import InputError
from tkcore.formats.brackets.one_tree import starts_like_tree
from tkcore.formats.reader import InputFile, quoted
from tkcore.formats.tables.records import Record

_SAMPLE_ROWS = 200
_TREE_NAME = re.compile(r"\w*(tree|parse|constituen\w+|syntax|brackets)", re.IGNORECASE)
_NO_PARSE = re.compile(r"(parse.?)?(fail\w*|error)|no.?parse|none|null|nan|#?n/?a|-+", re.IGNORECASE)


class Row(NamedTuple):
    line: int
    cells: list[str]


def name_cells(file: InputFile, grid: Sequence[Row]) -> list[Record]:
    """Blank rows, a title above the header and repeats of the header are passed over."""
    rows = [row for row in grid if any(row.cells)]
    if not rows:
        return []
    at = _find_header(rows[:_SAMPLE_ROWS])
    header = rows[at].cells if at is not None else []
    body = [row for row in rows[0 if at is None else at + 1 :] if row.cells != header]
    for line, cells in rows[: at or 0]:
        file.warn("text above the header was passed over.", line)
        if any(map(starts_like_tree, cells)):
            file.skip(line, InputError("a tree stands above the header"))
    if not body:
        raise InputError("the table has a header but no rows", line=rows[0].line)
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    if (
        header
        and usual == len(header) + 1
        and all(row.cells[-1] for row in body[:_SAMPLE_ROWS])
        and len(body) > 1
    ):
        header = _with_row_names(header, body)
    names = _distinct(header or _invented_names(body, usual))
    needed = min(usual, max(at for at, name in enumerate(header or names) if name) + 1)
    records = []
    for line, cells in body:
        if len(cells) < needed or any(cells[len(names) :]):
            file.skip(line, InputError(_width_fault(cells, len(names))))
        else:
            records.append(Record(line, dict(zip(names, cells, strict=False))))
    return records


def is_running_text(cell: str) -> bool:
    """Whether a cell reads as a sentence, and so is not the name of a column."""
    words = len(cell.split())
    return words > 5 or (words > 1 and cell.endswith((".", "?", "!")))


def _width_fault(cells: list[str], width: int) -> str:
    if len(cells) < width:
        return f"a short row: {len(cells)} of {width} columns in {quoted(' '.join(cells))}"
    return f"a long row: {len(cells)} columns, not {width}; a cell that holds the separator needs quotes"


def _find_header(rows: Sequence[Row]) -> int | None:
    """The row before the first tree that is most like a header, and not a title or a failed parse."""
    first_tree = next((at for at, row in enumerate(rows) if any(map(starts_like_tree, row.cells))), None)
    if first_tree is None:
        usual = Counter(map(_filled, rows)).most_common(1)[0][0]
        at = next(at for at, row in enumerate(rows) if _filled(row) >= usual)
        return None if _shares_a_value(rows, at) or any(map(is_running_text, rows[at].cells)) else at
    column = next(at for at, cell in enumerate(rows[first_tree].cells) if starts_like_tree(cell))
    fewest = min(2, _filled(rows[first_tree]))
    names = {at: "".join(row.cells[column : column + 1]) for at, row in enumerate(rows[:first_tree])}
    candidates = [
        at
        for at, name in names.items()
        if _filled(rows[at]) >= fewest and not name.startswith(("(", '"(')) and len(rows[at].cells) >= column
        if (name or not _shares_a_value(rows, at)) and not _NO_PARSE.fullmatch(name)
    ]

    def merit(at: int) -> tuple[bool, int, bool, bool, int]:
        row = rows[at]
        numbers = any(map(str.isdecimal, row.cells))
        return (
            not _shares_a_value(rows, at),
            _filled(row),
            bool(_TREE_NAME.fullmatch(names[at])),
            not numbers,
            at,
        )

    return max(candidates, key=merit, default=None)


def _shares_a_value(rows: Sequence[Row], at: int) -> bool:
    """Whether a cell of the row comes again in its column, as a label does and a column's name does not."""
    cells = rows[at].cells
    others = (row.cells for row in rows[at + 1 :] if row.cells != cells)
    return any(cell and cell == other for row in others for cell, other in zip(cells, row, strict=False))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _with_row_names(header: list[str], body: Sequence[Row]) -> list[str]:
    """R writes no heading over its row names, which are numbers as a rule."""
    if all(row.cells[0].isdecimal() for row in body[:_SAMPLE_ROWS]):
        return ["", *header]
    return header


def _invented_names(body: Sequence[Row], width: int) -> list[str]:
    """Without a header, of two columns the shorter is the label, unless it numbers the rows."""
    names = [f"column {at + 1}" for at in range(width)]
    columns = list(zip(*(row.cells for row in body if len(row.cells) == width), strict=True))
    if width != 2:
        return names
    other, main = sorted((0, 1), key=lambda at: sum(map(len, columns[at])))
    has_trees = any(map(starts_like_tree, columns[main]))
    if (has_trees or any(map(is_running_text, columns[main]))) and not any(
        map(starts_like_tree, columns[other])
    ):
        all_differ = len(set(columns[other])) == len(columns[other]) > 3
        names[other], names[main] = "id" if all_differ else "label", "tree" if has_trees else "text"
    return names


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for at, cell in enumerate(header, 1):
        name = " ".join(cell.lstrip("#").split()) or f"column {at}"
        names[name if name not in names else f"{name} (column {at})"] = None
    return list(names)
