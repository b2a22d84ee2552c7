"""Turn a user's table, marks and rules into sheets."""

import re
from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tkcore.analysis.checking.hits import Hits
from tkcore.analysis.checking.sheet import KEEP, RIGHT, WRONG, Cells, Rule, Sheet, Sheets, with_sheets
from tkcore.analysis.checking.sites import Sites, valid_names
from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.formats.reader import some_of
from tkcore.formats.tables.plain_table import read_table
from tkcore.labels.numbers import written
from tkcore.patterns.counting.ids import recognised

# Excel writes TRUE and FALSE in the language of its menus.
_TRUE = "true wahr vrai verdadero vero verdadeiro waar sant prawda истина"
_FALSE = "false falsch faux falso onwaar falskt usann fałsz ложь"
_TRUTHS = dict.fromkeys(_TRUE.split(), "1") | dict.fromkeys(_FALSE.split(), "0")
_MARKS = dict.fromkeys(f"yes y right t 1 {_TRUE}".split(), RIGHT)
_MARKS |= dict.fromkeys(f"no n wrong f 0 {_FALSE}".split(), WRONG)
_CONTEXT = ("before", "left", "match", "right", "after")
_GUARD = re.compile(r"\A'(?=[-=+@\d\s]|[TF]\Z)")
_UNNAMED = re.compile(r"|Unnamed: \d+")
_MOST_CODES, _LONGEST_NAME, _LONGEST_VALUE = 100, 60, 2000


def with_table(hits: Hits, table: Any) -> tuple[Sheets, list[str]]:
    """The sheets with a table's marks and codes, and notes for its maker. A blank changes nothing."""
    rows, file, notes = _rows(table)
    if not rows or "id" not in rows[0][1]:
        raise InputError("the table needs some rows, and the column id as it was exported", file)
    meant = recognised((row["id"] for _, row in rows), set(hits.ids))
    if not meant:
        first = f", such as {hits.ids[0]}" if len(hits) else ""
        raise InputError(f"none of the table's ids is that of one of these hits{first}", file)
    sites, names = Sites(hits), [name for name in rows[0][1] if name != "id" and not _UNNAMED.fullmatch(name)]
    own = [name for name in names if name != KEEP and name not in hits.coded and _is_own(name, sites)]
    cells: dict[str, dict[str, str]] = {_code_name(name, hits): {} for name in names if name not in own}
    for line, row in rows:
        for name in (name for name in names if name not in own and row.get(name)):
            id, value = meant.get(row["id"], row["id"]), _value(name, row[name], file, line)
            if not id:
                raise InputError(f"this row has a value for {name}, but no id", file, line)
            if cells[_code_name(name, hits)].setdefault(id, value) != value:
                raise InputError(f"the id {id} has two different values for {name}", file, line)
    for name, column in cells.items():
        if {text.casefold() for text in column.values()} <= set(_TRUTHS):
            cells[name] = {id: _TRUTHS[text.casefold()] for id, text in column.items()}
    # A guessed encoding matters only if it touches what is taken.
    taken = "".join([*cells, *(text for column in cells.values() for text in column.values())])
    if all(row["id"] in meant for _, row in rows) and taken.isascii():
        notes = [each for each in notes if "encoding" not in each]
    notes = [each.replace("name the right encoding", "save the table as .xlsx") for each in notes]
    if lost := [row["id"] for _, row in rows if row["id"] and row["id"] not in meant]:
        notes.append(f"Rows that match no hit: {len(lost):,} ({some_of(lost)}). Their codes are kept aside.")
    if edited := _edited(own, [row for _, row in rows], meant, sites):
        notes.append(
            f"These columns are the study's own, so changes in them are not taken: {some_of(edited)}. "
            "To keep it, give the column another name."
        )
    return with_cells(hits, cells), notes


def with_cells(hits: Hits, cells: Cells) -> Sheets:
    """A value goes to the sheet of its hit, or else to the first. One that a rule gives is not stored."""
    names = [name for name in cells if name != KEEP and name not in hits.coded]
    _check_names(names, hits)
    placed, changed = set(hits.ids), []
    for number, (sheet, every, chosen) in enumerate(hits.sides):
        own, taken = {every.ids[at] for at in chosen}, {}
        usual = {rule.name: dict(zip(every.ids, every.filled(rule), strict=True)) for rule in sheet.rules}
        for name, values in cells.items():
            mine = {id: text for id, text in values.items() if id in own or not (number or id in placed)}
            taken[name] = {id: text * (text != usual.get(name, {}).get(id)) for id, text in mine.items()}
        changed.append(sheet.with_cells(taken))
    return with_sheets(hits.sheets, changed)


def with_rule(hits: Hits, rule: Rule) -> Sheets:
    _check_names([rule.name] * (rule.name not in hits.coded or rule.name == KEEP), hits)
    for side in hits.sides:
        side.every.filled(rule)
    return with_sheets(hits.sheets, (side.sheet.with_rule(rule) for side in hits.sides))


def without_code(hits: Hits, name: str) -> Sheets:
    return with_sheets(hits.sheets, (side.sheet.without(name) for side in hits.sides))


def new_in(sheet: Sheet, hits: Hits) -> Cells:
    """What another query's or study's sheet says of these hits, where nothing is recorded yet."""
    meant, cells = recognised(sheet.ids, set(hits.ids)), {}
    for name, values in sheet.cells.items():
        recorded = {id for side in hits.sides for id in side.sheet.cells.get(name, ())}
        if own := {
            meant[id]: text for id, text in values.items() if id in meant and meant[id] not in recorded
        }:
            cells[name] = own
    return cells


def _rows(table: Any) -> tuple[list[tuple[int, dict[str, str]]], str | None, list[str]]:
    """Each row with its line, the file's name, and what was doubtful in reading it."""
    if isinstance(table, pd.DataFrame | Mapping | list):
        frame = pd.DataFrame(table, dtype=object)
        frame = frame.reset_index() if "id" not in frame and frame.index.name == "id" else frame
        given, file, notes = list(enumerate(frame.to_dict("records"), 2)), None, tuple[str, ...]()
    else:
        records, notes = read_table(table)
        given, file = [(line, cells) for line, cells, _ in records], str(getattr(table, "name", table))
    names = {
        name: plain.lower() if (plain := composed(str(name)).strip()).lower() in ("id", KEEP) else plain
        for _, row in given
        for name in row
    }
    rows = [(line, {plain: _text(row.get(name)) for name, plain in names.items()}) for line, row in given]
    return rows, file, list(notes)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return _GUARD.sub("", composed(cell).strip())
    if cell is None or (np.ndim(cell) == 0 and pd.isna(cell)):
        return ""
    return written(float(cell)) if isinstance(cell, int | float | np.number | np.bool_) else str(cell)


def _value(name: str, text: str, file: str | None, line: int) -> str:
    if len(text) > _LONGEST_VALUE:
        raise InputError(f"a value of {name} is longer than {_LONGEST_VALUE:,} characters", file, line)
    if name == KEEP and text.casefold() not in _MARKS:
        raise InputError(f"{KEEP} must be yes, no or empty, and not {text!r}", file, line)
    return _MARKS[text.casefold()] if name == KEEP else text


def _code_name(name: str, hits: Hits) -> str:
    """The table for R spells a code's name in its own way."""
    return (
        name
        if name in hits.coded
        else dict(zip(valid_names(hits.coded), hits.coded, strict=True)).get(name, name)
    )


def _is_own(name: str, sites: Sites) -> bool:
    hits = sites.hits
    if _code_name(name, hits) in hits.coded:
        return False
    return name in (*_CONTEXT, *hits.bank.keys) or name.endswith(" (metadata)") or sites.has_column(name)


def _edited(own: list[str], rows: list[dict[str, str]], meant: Mapping[str, str], sites: Sites) -> list[str]:
    """Only words are compared, since a spreadsheet rewrites numbers and dates unasked."""
    table = sites.table.drop_duplicates("id").set_index("id")

    def differs(name: str, column: str) -> bool:
        was = table[column].to_dict()
        pairs = ((row[name], _text(was[id])) for row in rows if (id := meant.get(row["id"])) in was)
        return any(new.isalpha() and new.casefold() != old.casefold() for new, old in pairs)

    columns = {name: valid_names([name])[0] for name in own if name not in (*_CONTEXT, "file", "document")}
    return [name for name, column in columns.items() if column in table and differs(name, column)]


def _check_names(names: Collection[str], hits: Hits) -> None:
    if not names:
        return
    sites = Sites(hits)
    if len(hits.coded.columns) + len(names) > _MOST_CODES:
        raise InputError(f"there can be at most {_MOST_CODES} columns of codes")
    for name in names:
        if not 0 < len(name.strip()) <= _LONGEST_NAME:
            raise InputError(f"a column needs a name of up to {_LONGEST_NAME} characters")
        if name in (KEEP, "length") or _is_own(name, sites):
            raise InputError(f"the study has a column {name!r} of its own, so choose another name")
