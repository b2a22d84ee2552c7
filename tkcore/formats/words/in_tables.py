"""Tables with a word and its head on each row, as UDPipe, spacyr and pandas write them."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from tkcore.common.errors import InputError
from tkcore.formats.brackets.one_tree import starts_like_tree
from tkcore.formats.reader import Format, InputFile
from tkcore.formats.tables import delimited, excel
from tkcore.formats.tables.grid import distinct_names, width_fault
from tkcore.formats.tables.records import read_records, with_documents_filled
from tkcore.formats.tables.rows import Record, Row
from tkcore.formats.words.fields import Fields, find_fields
from tkcore.formats.words.parses import whole_number
from tkcore.formats.words.sentences import Word, read_words
from tkcore.trees.sentence import Sentence

_SEPARATORS = "\t,;|"
_TITLE_ROWS = 10
_SAMPLE_ROWS = 50
_START_CHARACTERS = 5000
_NAMES_A_HEAD = re.compile(r"head|gov|parent|tid_source")
_CONLL_COMMENT = re.compile(r"^# ?[\w. ]+ ?=", re.MULTILINE)


def recognises(file: InputFile) -> bool:
    start = file.head[:_START_CHARACTERS]
    first_lines = islice(filter(str.strip, start.split("\n")), _TITLE_ROWS)
    named = any(_NAMES_A_HEAD.search(line.lower()) for line in first_lines if "))" not in line)
    return named and not _CONLL_COMMENT.search(start) and bool(_separator(file))


def read(file: InputFile) -> Iterator[Sentence]:
    rows = delimited.grid(file, _separator(file) or _SEPARATORS[0])
    return _read_rows(file, [row for row in rows if any(row.cells)], {})


def read_workbook(file: InputFile) -> Iterator[Sentence]:
    """The sheets of words, unless the workbook has none or has bracketed trees."""
    sheets = excel.read_sheets(file)
    of_words = [name for name, rows in sheets.items() if _find_header(rows)]
    if not of_words or any(map(_has_trees, sheets.values())):
        filled = (with_documents_filled(file, sheet) for sheet in excel.named_rows(file, sheets))
        return read_records(file, list(chain.from_iterable(filled)))
    return chain.from_iterable(_read_rows(file, *sheet) for sheet in excel.chosen(file, sheets, of_words))


def _separator(file: InputFile) -> str | None:
    return next((each for each in _SEPARATORS if _find_header(delimited.sample(file, each))), None)


def _has_trees(rows: Sequence[Row]) -> bool:
    sample = rows[:_SAMPLE_ROWS]
    return sum(any(map(starts_like_tree, row.cells)) for row in sample) >= len(sample) / 2


def _find_header(rows: Sequence[Row]) -> tuple[int, list[str], Fields] | None:
    """Its place and names. A table of posts may have a `text` and a `parent` too, but not one word a row."""
    for at, row in enumerate(rows[:_TITLE_ROWS]):
        below = rows[at + 1 : at + _SAMPLE_ROWS]
        if not below or find_fields(row.cells) is None or _has_trees(below):
            continue
        has_row_names = all(len(each.cells) == len(row.cells) + 1 and each.cells[-1] for each in below)
        names = distinct_names([""] * has_row_names + row.cells)
        fields = find_fields(names)
        if fields and _are_words([dict(zip(names, each.cells, strict=False)) for each in below], fields):
            return at, names, fields
    return None


def _are_words(rows: Sequence[dict[str, str]], fields: Fields) -> bool:
    single = sum(" " not in row.get(fields.form, " ") for row in rows)
    headed = sum(whole_number(row.get(fields.head, "")) is not None for row in rows)
    return single > len(rows) / 2 and (headed >= len(rows) / 2 or bool(fields.relation))


def _read_rows(file: InputFile, rows: list[Row], extra: dict[str, str]) -> Iterator[Sentence]:
    found = _find_header(rows)
    if found is None:
        raise InputError("there is no header that names a column of words and one of heads")
    at, names, fields = found
    for title in rows[:at]:
        file.warn("text above the header was passed over.", title.line)
    needed = max(names.index(name) for name in (fields.form, fields.head, fields.relation) if name) + 1
    # Where ids or numbers tell sentences apart, a blank row is only untidiness.
    blank_rows_part = not fields.sentence and not fields.number
    words, next_line = [], 0
    for line, cells, place in rows[at + 1 :]:
        if cells == rows[at].cells:
            continue
        fault = width_fault(cells, len(names)) if len(cells) < needed or any(cells[len(names) :]) else ""
        record = Record(line, extra | dict(zip(names, cells, strict=False)), place)
        words.append(Word(record, blank_rows_part and line > next_line, fault))
        next_line = line + 1 + sum(cell.count("\n") for cell in cells)
    return read_words(file, words, fields)


FORMAT = Format("word-table", "a table with a word a row", recognises, read)
WORKBOOK = Format("excel", "an Excel workbook", excel.recognises, read_workbook)
