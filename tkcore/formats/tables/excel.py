"""Excel workbooks (.xlsx). A row's number stands for its line."""

import datetime
import io
import re
import warnings
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.formats.brackets.one_tree import starts_like_tree
from tkcore.formats.reader import InputFile, quoted
from tkcore.formats.tables.grid import name_cells
from tkcore.formats.tables.rows import Record, Row

_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]+[0-9]+:[A-Z]+[0-9]+)")


def recognises(file: InputFile) -> bool:
    return file.data.startswith(b"PK") and b"xl/workbook" in file.data


def records(file: InputFile) -> list[Record]:
    return [record for sheet in named_rows(file, read_sheets(file)) for record in sheet]


def named_rows(file: InputFile, sheets: dict[str, list[Row]]) -> Iterator[list[Record]]:
    """The rows of each sheet with trees, or else of the longest."""
    names = [name for name in sheets if any(any(map(starts_like_tree, row.cells)) for row in sheets[name])]
    for rows, sheet in chosen(file, sheets, names or [max(sheets, key=lambda name: len(sheets[name]))]):
        yield [record._replace(cells=sheet | record.cells) for record in name_cells(file, rows)]


def chosen(
    file: InputFile, sheets: dict[str, list[Row]], names: list[str]
) -> Iterator[tuple[list[Row], dict[str, str]]]:
    """Each named sheet's rows, and the cells that they all get. With several, "sheet" is a column."""
    for name, rows in sheets.items():
        if name in names:
            yield rows, {"sheet": name} if len(names) > 1 else {}
        else:
            file.warn(f"the sheet {quoted(name)} was not read, as it holds no trees.")


def read_sheets(file: InputFile) -> dict[str, list[Row]]:
    """The sheets that hold anything, without their blank rows."""
    import openpyxl  # Slow to import, and seldom needed. With defusedxml it expands no entities.

    sheets: dict[str, list[Row]] = {}
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            workbook = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
            for sheet in workbook.worksheets:
                if rows := _rows(sheet):
                    sheets[sheet.title] = rows
    except Exception as error:  # A damaged workbook fails in openpyxl with errors of many kinds.
        raise InputError("the workbook is damaged; save it again as .xlsx or as CSV") from error
    if not sheets:
        raise InputError("the workbook is empty")
    if len(sheets) == 1:
        return sheets
    return {
        name: [row._replace(place=f"sheet {quoted(name)}, row {row.line}") for row in rows]
        for name, rows in sheets.items()
    }


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
    written = (Row(line, list(map(_text, row))) for line, row in enumerate(sheet.values, 1))
    rows = [row for row in written if any(row.cells)]
    width = max((len(row.cells) for row in rows), default=0)
    for row in rows:
        row.cells.extend([""] * (width - len(row.cells)))
    _fill_merged_cells(sheet, rows)
    return rows


def _fill_merged_cells(sheet: Any, rows: list[Row]) -> None:
    """A merged cell holds for all its rows. It stays in one column, or a title would pass for a header."""
    from openpyxl.utils import range_boundaries

    # openpyxl lists merged cells only when it loads every cell as an object, which is slow for large tables.
    with sheet._get_source() as source:
        merged = _MERGED.findall(source.read())
    lines = [row.line for row in rows]
    for reference in merged:
        column, top, _, bottom = range_boundaries(reference.decode())
        covered = rows[bisect_left(lines, top) : bisect_right(lines, bottom)]
        if covered and covered[0].line == top and column <= len(covered[0].cells):
            for row in covered[1:]:
                row.cells[column - 1] = covered[0].cells[column - 1]


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else composed(str(value)).replace("_x000D_", "").strip()
