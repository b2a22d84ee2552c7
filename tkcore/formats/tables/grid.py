"""Name the cells of each row in a grid by its header."""

from collections import Counter
from collections.abc import Sequence

from tkcore.common.errors import InputError
from tkcore.formats.brackets.one_tree import starts_like_tree
from tkcore.formats.reader import InputFile, quoted
from tkcore.formats.tables.header import find_header, is_running_text
from tkcore.formats.tables.rows import Record, Row

_SAMPLE_ROWS = 200


def name_cells(file: InputFile, grid: Sequence[Row]) -> list[Record]:
    """Blank rows, a title above the header and repeats of the header are passed over."""
    rows = [row for row in grid if any(row.cells)]
    if not rows:
        return []
    at = find_header(rows[:_SAMPLE_ROWS])
    header = rows[at].cells if at is not None else []
    body = [row for row in rows[0 if at is None else at + 1 :] if row.cells != header]
    for line, cells, place in rows[: at or 0]:
        file.warn("text above the header was passed over.", line)
        if any(map(starts_like_tree, cells)):
            file.skip(line, InputError("a tree stands above the header"), place)
    if not body:
        raise InputError("the table has a header but no rows", line=rows[0].line)
    usual = Counter(len(row.cells) for row in body).most_common(1)[0][0]
    # R writes no heading over its row names, which are numbers as a rule.
    is_short = header and usual == len(header) + 1 and len(body) > 1
    if is_short and all(row.cells[0].isdecimal() and row.cells[-1] for row in body[:_SAMPLE_ROWS]):
        header = ["", *header]
    names = distinct_names(header or _invented_names(body, usual))
    needed = min(usual, max(at for at, name in enumerate(header or names) if name) + 1)
    records = []
    for line, cells, place in body:
        if len(cells) < needed or any(cells[len(names) :]):
            file.skip(line, InputError(width_fault(cells, len(names))), place)
        else:
            records.append(Record(line, dict(zip(names, cells, strict=False)), place))
    return records


def width_fault(cells: list[str], width: int) -> str:
    if len(cells) < width:
        return f"a short row: {len(cells)} of {width} columns in {quoted(' '.join(cells))}"
    return f"a long row: {len(cells)} columns, not {width}; a cell that holds the separator needs quotes"


def _invented_names(body: Sequence[Row], width: int) -> list[str]:
    """Without a header, of two columns the shorter is the label, unless it numbers the rows."""
    names = [f"column {at + 1}" for at in range(width)]
    columns = list(zip(*(row.cells for row in body if len(row.cells) == width), strict=True))
    if width != 2:
        return names
    other, main = sorted((0, 1), key=lambda at: sum(map(len, columns[at])))
    has_trees = any(map(starts_like_tree, columns[main]))
    has_sentences = has_trees or any(map(is_running_text, columns[main]))
    if has_sentences and not any(map(starts_like_tree, columns[other])):
        all_differ = len(set(columns[other])) == len(columns[other]) > 3
        names[other], names[main] = "id" if all_differ else "label", "tree" if has_trees else "text"
    return names


def distinct_names(header: list[str]) -> list[str]:
    names: dict[str, None] = {}
    for at, cell in enumerate(header, 1):
        name = " ".join(cell.lstrip("#").split()) or f"column {at}"
        names[name if name not in names else f"{name} (column {at})"] = None
    return list(names)
