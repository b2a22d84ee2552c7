"""Excel workbooks (.xlsx). A row's number stands for its line."""

import datetime
import io
import warnings
from collections.abc import Iterator

from tkcore.common.errors import InputError
from tkcore.formats.brackets.one_tree import starts_like_tree
from tkcore.formats.reader import Format, InputFile, quoted
from tkcore.formats.tables.grid import Row, name_cells
from tkcore.formats.tables.records import Record, read_records
from tkcore.trees.sentence import Sentence


def recognises(file: InputFile) -> bool:
    return file.data.startswith(b"PK") and b"xl/workbook" in file.data


def records(file: InputFile) -> list[Record]:
    """The rows of every sheet with trees, or else of the longest. With several, "sheet" is a column."""
    sheets = {name: rows for name, rows in _sheets(file).items() if rows}
    if not sheets:
        raise InputError("the workbook is empty")
    chosen = [
        name for name, rows in sheets.items() if any(any(map(starts_like_tree, row.cells)) for row in rows)
    ]
    chosen = chosen or [max(sheets, key=lambda name: len(sheets[name]))]
    found = []
    for name, rows in sheets.items():
        if name not in chosen:
            file.warn(f"the sheet {quoted(name)} was not read, as it holds no trees.")
            continue
        width = max(len(row.cells) for row in rows)
        padded = [Row(line, cells + [""] * (width - len(cells))) for line, cells in rows]
        sheet = {"sheet": name} if len(chosen) > 1 else {}
        found += [Record(line, sheet | cells) for line, cells in name_cells(file, padded)]
    return found


def read(file: InputFile) -> Iterator[Sentence]:
    return read_records(file, records(file))


def _sheets(file: InputFile) -> dict[str, list[Row]]:
    import openpyxl  # Slow to import, and seldom needed. With defusedxml it expands no entities.

    sheets: dict[str, list[Row]] = {}
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            workbook = openpyxl.load_workbook(io.BytesIO(file.data), read_only=True, data_only=True)
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # Some programs write a wrong size, which would cut rows off.
                rows = (Row(line, list(map(_text, row))) for line, row in enumerate(sheet.values, 1))
                sheets[sheet.title] = [row for row in rows if any(row.cells)]
    except Exception as error:  # A damaged workbook fails in openpyxl with errors of many kinds.
        raise InputError("the workbook is damaged; save it again as .xlsx or as CSV") from error
    return sheets


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    elif isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    return "" if value is None else str(value).replace("_x000D_", "").strip()


FORMAT = Format("excel", "an Excel workbook", recognises, read)
