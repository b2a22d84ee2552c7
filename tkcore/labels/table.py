"""Labels kept in a table of their own, joined to the sentences by id."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from tkcore.common.errors import InputError
from tkcore.formats.files.sources import Source, Upload
from tkcore.formats.tables.plain_table import read_table
from tkcore.formats.tables.records import column_names, find_column
from tkcore.trees.sentence import Sentence

_ID_COLUMNS = ("sentid", "sentenceid", "id", "treeid", "docid", "documentid", "document", "filename", "file")
_EXTENSIONS = re.compile(r"(?<=.)(\.(?!gz$)[A-Za-z]\w{0,9})?(\.gz)?$", re.IGNORECASE)


def file_stem(file: str) -> str:
    """A file's name without its folders and its extension."""
    return _EXTENSIONS.sub("", file.rpartition("/")[2], count=1)


@dataclass(frozen=True)
class LabelTable:
    """For each column, the value of each id."""

    name: str
    columns: Mapping[str, Mapping[str, str]]

    def look_up(self, sentence: Sentence, column: str) -> str:
        """By the sentence's id, or else by its document's id or its file's name."""
        values = self.columns[column]
        for key in (sentence.id, sentence.document, sentence.file, sentence.file.rpartition("/")[2]):
            if key and key in values:
                return values[key]
        return values.get(file_stem(sentence.file), "")

    def check_join(self, sentences: Sequence[Sentence]) -> None:
        if not any(self.look_up(sentence, column) for sentence in sentences for column in self.columns):
            example = sentences[0].id or sentences[0].document or file_stem(sentences[0].file)
            raise InputError(
                f"none of its ids is that of a sentence, document or file, such as {example}", self.name
            )


def read_label_table(source: Source, encoding: str | None = None) -> LabelTable:
    """The ids are in a column named like `id`, `document` or `file`, or else in the first."""
    records = read_table(source, encoding)
    name = source.name if isinstance(source, Upload) else Path(source).name
    names = column_names(records)
    if len(names) < 2:
        raise InputError("a table of labels needs a column of ids and a column of labels", name)
    id_column = find_column(names, _ID_COLUMNS) or names[0]
    rows: dict[str, dict[str, str]] = {}
    for line, cells in records:
        if not (id := cells.get(id_column)):
            raise InputError(f"this row has no id in the column {id_column!r}", name, line)
        if rows.setdefault(id, cells) != cells:
            raise InputError(f"the id {id!r} has two different rows", name, line)
    columns = [column for column in names if column != id_column]
    return LabelTable(
        name, {column: {id: row.get(column, "") for id, row in rows.items()} for column in columns}
    )
