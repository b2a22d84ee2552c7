"""Find the header among a table's first rows, and tell it from a title or a row whose parse failed."""

import re
from collections import Counter
from collections.abc import Sequence

from tkcore.formats.brackets.odd_words import surplus
from tkcore.formats.brackets.one_tree import starts_like_tree
from tkcore.formats.tables.rows import Row

_TREE_NAME = re.compile(r"\w*(tree|parse|constituen\w+|syntax|brackets)", re.IGNORECASE)
_ABOUT_TREES = re.compile(r"tree|constituen|syntax|bracket", re.IGNORECASE)
_NO_PARSE = re.compile(r"(parse.?)?(fail\w*|error)|no.?(parse|tree)|none|null|nan|#?n/?a|\W+", re.IGNORECASE)
_COMPLAINT = re.compile(
    r"fail|error(?!s)|exception|timed?.?out|skipped|unpars|missing|too.long|(not|unable.to).pars|^#[a-z]+[!?]$",
    re.IGNORECASE,
)


def is_running_text(cell: str) -> bool:
    """Whether a cell reads as a sentence, and so is not the name of a column."""
    words = len(cell.split())
    return words > 5 or (words > 1 and cell.endswith((".", "?", "!")))


def find_header(rows: Sequence[Row]) -> int | None:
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
        if _filled(rows[at]) >= fewest
        and len(rows[at].cells) >= column
        and not _is_failed_row(rows, at, name)
    ]

    def merit(at: int) -> tuple[bool, int, bool, bool, int]:
        row, is_named = rows[at], bool(_TREE_NAME.fullmatch(names[at]))
        numbers = any(map(str.isdecimal, row.cells))
        return not _shares_a_value(rows, at), _filled(row), is_named, not numbers, at

    return max(candidates, key=merit, default=None)


def _is_failed_row(rows: Sequence[Row], at: int, cell: str) -> bool:
    """Whether a row is data, though `cell` stands where its tree should."""
    if cell.startswith(("(", '"(')) or surplus(cell) or "))" in cell or _NO_PARSE.fullmatch(cell):
        return True
    if _ABOUT_TREES.search(cell) or _numbers_the_columns(rows[at]):
        return False
    if _COMPLAINT.search(cell) or is_running_text(cell):
        return True
    return not _TREE_NAME.fullmatch(cell) and (_shares_a_value(rows, at) or _starts_the_count(rows, at))


def _numbers_the_columns(row: Row) -> bool:
    """pandas heads columns that have no names with 0, 1 and so on."""
    cells = list(filter(None, row.cells))
    return len(cells) > 1 and cells == [str(number) for number in range(len(cells))]


def _starts_the_count(rows: Sequence[Row], at: int) -> bool:
    first, second = rows[at].cells[0], rows[at + 1].cells[0]
    return first in ("0", "1") and second == str(int(first) + 1)


def _shares_a_value(rows: Sequence[Row], at: int) -> bool:
    """Whether a cell of the row comes again in its column, as a label does and a column's name does not."""
    cells = rows[at].cells
    others = (row.cells for row in rows[at + 1 :] if row.cells != cells)
    return any(cell and cell == other for row in others for cell, other in zip(cells, row, strict=False))


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))
