"""Find the header in a grid of cells, and name each row's cells by it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from tkcore.common.errors import InputError
from tkcore.formats.brackets import starts_like_tree
from tkcore.formats.reader import InputFile, quoted
from tkcore.formats.records import Record

_SAMPLE_ROWS = 200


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


def _width_fault(cells: list[str], width: int) -> str:
    if len(cells) < width:
        return f"a short row: {len(cells)} of {width} columns in {quoted(' '.join(cells))}"
    return f"a long row: {len(cells)} columns, not {width}; a cell that holds the separator needs quotes"


def _find_header(rows: Sequence[Row]) -> int | None:
    """The fullest row before the first tree, the last of equals unless it looks like data."""
    first_tree = next((at for at, row in enumerate(rows) if any(map(starts_like_tree, row.cells))), None)
    if first_tree is None:
        usual = Counter(_filled(row) for row in rows).most_common(1)[0][0]
        return next(at for at, row in enumerate(rows) if _filled(row) >= usual)
    column = next(at for at, cell in enumerate(rows[first_tree].cells) if starts_like_tree(cell))
    values = {(at, cell) for row in rows[first_tree:] for at, cell in enumerate(row.cells) if cell}
    candidates = [
        at
        for at, row in enumerate(rows[:first_tree])
        if len(row.cells) >= column and (_filled(row) > 1 or _filled(rows[first_tree]) == 1)
        if not any(cell.startswith("(") for cell in row.cells)
    ]

    def merit(at: int) -> tuple[bool, int, bool, int]:
        cells = rows[at].cells
        is_data = not values.isdisjoint(enumerate(cells))
        return not is_data, _filled(rows[at]), not any(map(str.isdecimal, cells)), at

    best = max(candidates, key=merit, default=None)
    # A row that shares a value with those below and has no name for the tree is one whose parse failed.
    if best is not None and not merit(best)[0] and not any(rows[best].cells[column : column + 1]):
        return None
    return best


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _with_row_names(header: list[str], body: Sequence[Row]) -> list[str]:
    """R writes no heading over its row names, which are numbers as a rule."""
    if all(row.cells[0].isdecimal() for row in body[:_SAMPLE_ROWS]):
        return ["", *header]
    return header


def _invented_names(body: Sequence[Row], width: int) -> list[str]:
    """Without a header, the one column beside the trees is the label, unless it numbers the rows."""
    names = [f"column {at + 1}" for at in range(width)]
    rows = [row.cells for row in body if len(row.cells) == width]
    others = [at for at in range(width) if not any(starts_like_tree(cells[at]) for cells in rows)]
    if len(others) == 1 and width == 2:
        values = [cells[others[0]] for cells in rows]
        all_differ = len(set(values)) == len(values) > 3
        names[others[0]], names[1 - others[0]] = "id" if all_differ else "label", "tree"
    return names


def _distinct(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for at, cell in enumerate(header, 1):
        name = " ".join(cell.lstrip("#").split()) or f"column {at}"
        names[name if name not in names else f"{name} (column {at})"] = None
    return list(names)
