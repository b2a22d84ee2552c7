"""Tables as text: CSV, TSV and other separators.

The csv module is not used. Its one quoting rule a file lets a quotation mark at the start of a sentence
swallow the rows after it, and its limit on a cell's size can only be raised for the whole process.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from tkcore.formats.brackets.odd_words import surplus
from tkcore.formats.brackets.one_tree import is_whole_tree, starts_like_tree
from tkcore.formats.reader import Format, InputFile
from tkcore.formats.tables.grid import name_cells
from tkcore.formats.tables.header import is_running_text
from tkcore.formats.tables.records import read_records, with_documents_filled
from tkcore.formats.tables.rows import Record, Row
from tkcore.trees.sentence import Sentence

_SEPARATORS = ("\t", ",", ";", "|", " ")
_SEPARATOR_LINE = re.compile(r"\"?sep=(.)\"?[ \t]*(?=\n)")
_QUOTED_CELL = re.compile(r' *+"((?:[^"]++|"")*+)" *+')
_LABEL_THEN_TREE = re.compile(r"([^\s()]++) ++(\(.*)")
_UNBRACKETED_LINE = re.compile(r"\n[^\S\n]*+[^()\s]")
_CELL_END = {separator: re.compile(rf"[{separator}\n]|\Z") for separator in _SEPARATORS}
_SAMPLE_ROWS = 100
_FEW_LARGE_ROWS = 2_000_000


def recognises(file: InputFile) -> bool:
    """A table of trees. One of raw text is told from prose later, by `is_regular`."""
    return any(_tree_share(file, separator) > 0.3 for separator in _SEPARATORS)


def is_regular(file: InputFile) -> bool:
    """Whether most rows are equally wide, with a header or a column of single words, as prose is not."""
    rows = [row.cells for row in sample(file, _separator(file))]
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 0
    regular = [cells for cells in rows if len(cells) == width]
    if width < 2 or len(regular) <= max(1, 0.6 * len(rows)):
        return False
    has_keys = any(all(cell and " " not in cell for cell in column) for column in zip(*regular, strict=True))
    return has_keys or not any(map(is_running_text, regular[0]))


def records(file: InputFile) -> list[Record]:
    return name_cells(file, grid(file, _separator(file)))


def grid(file: InputFile, separator: str) -> list[Row]:
    """Once a cell runs over several lines, rows are also numbered as a spreadsheet shows them."""
    rows = list(_rows(file.text, separator))
    if not any("\n" in cell for row in rows for cell in row.cells):
        return rows
    first = 0 if _SEPARATOR_LINE.match(file.text) else 1
    return [row._replace(place=f"row {number}") for number, row in enumerate(rows, first)]


def read(file: InputFile) -> Iterator[Sentence]:
    return read_records(file, with_documents_filled(file, records(file)))


def _separator(file: InputFile) -> str:
    declared = _SEPARATOR_LINE.match(file.head)
    if declared and declared[1] in _SEPARATORS:
        return declared[1]

    def merit(separator: str) -> tuple[float, int]:
        widths = Counter(len(row.cells) for row in sample(file, separator) if len(row.cells) > 1)
        return round(_tree_share(file, separator), 1), max(widths.values(), default=0)

    return max(_SEPARATORS, key=merit)


def sample(file: InputFile, separator: str) -> list[Row]:
    rows = islice(_rows(file.head, separator), 5 * _SAMPLE_ROWS)
    first = list(islice((row for row in rows if any(row.cells)), _SAMPLE_ROWS))
    # One very large tree can fill the head.
    if len(first) < 3 and len(file.head) < len(file.text) < _FEW_LARGE_ROWS:
        return [row for row in islice(_rows(file.text, separator), 5) if any(row.cells)]
    return first


def _tree_share(file: InputFile, separator: str) -> float:
    """Of the rows with a bracket, the share that has a tree as one cell and something else beside it."""
    all_quoted = file.head.startswith('"(') or '\n"(' in file.head
    if not all_quoted and not _may_separate(separator, file):
        return 0.0
    rows = [row.cells for row in sample(file, separator)]
    if not rows:
        return 0.0
    headed = len(rows[0]) > 1 and all(cell and "(" not in cell for cell in rows[0])
    bracketed = [cells for cells in rows if any("(" in cell for cell in cells)]
    count = 0
    for cells in (cells for cells in bracketed if len(cells) > 1 or all_quoted):
        beside = any(cell and cell[0] not in "()" and surplus(cell) == 0 for cell in cells)
        fits = beside or all_quoted or (headed and len(cells) == len(rows[0]))
        count += fits and any(map(is_whole_tree, cells))
    return count / max(len(bracketed), 1)


def _may_separate(separator: str, file: InputFile) -> bool:
    """A space only ever follows a label, and so parts no line that starts with a bracket."""
    return separator in file.text and (separator != " " or bool(_UNBRACKETED_LINE.search("\n" + file.head)))


def _rows(text: str, separator: str) -> Iterator[Row]:
    declared = _SEPARATOR_LINE.match(text)
    start, line = declared.end() if declared else 0, 1
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        written = text[start:end]
        if separator == " ":
            pair = _LABEL_THEN_TREE.fullmatch(written.strip())
            cells = list(pair.groups()) if pair else [written]
        elif '"' in written:
            cells, end = _quoted_cells(text, start, separator)
        else:
            cells = written.split(separator)
        if separator in ",;|" and len(cells) > 1:
            cells = _rejoin_trees(cells, separator)
        yield Row(line, [cell.strip() for cell in cells])
        line += text.count("\n", start, end) + 1
        start = end + 1


def _quoted_cells(text: str, start: int, separator: str) -> tuple[list[str], int]:
    """One row and where it ends. Quotes count only if they enclose a whole cell."""
    cells = []
    while True:
        found = _QUOTED_CELL.match(text, start)
        if found and _CELL_END[separator].match(text, found.end()) and not _spans_rows(found[1], separator):
            cell, end = found[1].replace('""', '"'), found.end()
        else:
            stop = _CELL_END[separator].search(text, start)
            end = stop.start() if stop else len(text)
            cell = text[start:end]
        cells.append(cell)
        if not text.startswith(separator, end):
            return cells, end
        start = end + 1


def _spans_rows(inside: str, separator: str) -> bool:
    """Whether two stray quotation marks have paired up across cells or rows."""
    if starts_like_tree(inside):
        return False
    cells = re.split(rf"[{separator}\n]", inside) if separator in inside else []
    return any(starts_like_tree(cell) for cell in cells[1:])


def _rejoin_trees(cells: list[str], separator: str) -> list[str]:
    """Mend a tree that was written without quotes and holds the separator, as in `(, ,)`."""
    joined: list[str] = []
    at = 0
    while at < len(cells):
        end, depth = at + 1, surplus(cells[at]) if starts_like_tree(cells[at]) else 0
        while depth > 0 and end < len(cells):
            depth, end = depth + surplus(cells[end]), end + 1
        if depth > 0:
            return joined + cells[at:]
        joined.append(separator.join(cells[at:end]))
        at = end
    return joined


FORMAT = Format("table", "a table (CSV or TSV)", recognises, read)
TEXT_FORMAT = Format("text-table", "a table of text (CSV or TSV)", is_regular, read)
