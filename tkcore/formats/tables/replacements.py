"""Read a table of replacements for tags and words."""

from dataclasses import replace
from pathlib import Path

from tkcore.common.errors import InputError
from tkcore.formats.files.sources import Source, Upload
from tkcore.formats.tables.plain_table import read_table
from tkcore.formats.tables.records import column_names, find_column
from tkcore.views.replacements import Replacement, ReplacementTable
from tkcore.views.view import View

_COLUMNS = ("kind", "pattern", "replacement")


def with_replacements(view: View, source: Source | None, encoding: str | None) -> View:
    return view if source is None else replace(view, replacements=read_replacements(source, encoding))


def read_replacements(source: Source, encoding: str | None = None) -> ReplacementTable:
    """Other columns, such as one of comments, are the user's own."""
    records, warnings = read_table(source, encoding)
    name = source.name if isinstance(source, Upload) else Path(source).name
    columns = [find_column(column_names(records), [wanted]) for wanted in _COLUMNS]
    if None in columns:
        raise InputError(
            f"a table of replacements needs a header that names the columns {', '.join(_COLUMNS)}", name, 1
        )
    rows = []
    for line, cells, _ in records:
        kind, pattern, replacement = (cells.get(column or "", "") for column in columns)
        rows.append(Replacement(kind.lower(), pattern, replacement, line))
    return ReplacementTable(name, tuple(rows), warnings)
