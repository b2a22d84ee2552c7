"""Labels kept in a table of their own, joined to the sentences by id."""

import re
from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from pathlib import Path

from tkcore.common.errors import InputError
from tkcore.formats.documents import written_id
from tkcore.formats.files.sources import Source, Upload
from tkcore.formats.tables.plain_table import read_table
from tkcore.formats.tables.records import column_names, find_column, plain_name
from tkcore.trees.sentence import Sentence

# The names of an id column, the best first, and what each says that the ids are of.
_ID_COLUMNS = {
    **dict.fromkeys(("sentid", "sentenceid"), "sentence"),
    "id": "any",
    "treeid": "sentence",
    **dict.fromkeys(("docid", "documentid", "document"), "document"),
    **dict.fromkeys(("filename", "file"), "file"),
}
# These say the same, but only of a first column, since elsewhere they may hold labels.
_FIRST_COLUMNS = {"sentence": "sentence", "doc": "document", "newdocid": "document", "fileid": "file"}
_TEXTS = ("document", "file")
_RENAME = "rename the column of ids to sent_id, document or file"
_EXTENSIONS = re.compile(r"(?<=.)(\.(?!gz$)[A-Za-z]\w{0,9})?(\.gz)?$", re.IGNORECASE)


@lru_cache(maxsize=1024)
def file_stem(file: str) -> str:
    """A file's name without its folders and its extension."""
    return _EXTENSIONS.sub("", file.rpartition("/")[2], count=1)


def _file_names(sentence: Sentence) -> tuple[str, ...]:
    return sentence.file, sentence.file.rpartition("/")[2], file_stem(sentence.file)


def _document_ids(sentence: Sentence) -> tuple[str, ...]:
    return (sentence.document, written_id(sentence.document)) if sentence.document else ()


_NAMES_OF: dict[str, Callable[[Sentence], tuple[str, ...]]] = {
    "sentence": lambda sentence: (sentence.id,) if sentence.id else (),
    "document": _document_ids,
    "file": _file_names,
}


@dataclass(frozen=True)
class LabelTable:
    """A table of labels: for each column, the value of each id.

    `ids_of` is "sentence", "document" or "file" if the name of the id column says which, and else "any".
    """

    name: str
    columns: Mapping[str, Mapping[str, str]]
    ids_of: str = "any"
    warnings: tuple[str, ...] = ()

    def look_up(self, sentence: Sentence, column: str) -> str:
        values = self.columns[column]
        for unit in self._units(sentence):
            if id := _id_in(values, sentence, unit):
                return values[id]
        return ""

    def check_join(self, sentences: Sequence[Sentence]) -> None:
        """Refuse a table that labels nothing, or whose ids can be read in two ways."""
        if not any(self.look_up(sentence, column) for sentence in sentences for column in self.columns):
            raise InputError(self._no_match(sentences[0]), self.name)
        ids = {id for values in self.columns.values() for id in values}
        if self.ids_of == "any":
            readings = {unit: [_id_in(ids, sentence, unit) for sentence in sentences] for unit in _NAMES_OF}
            self._check_readings_agree(readings)
        elif self.ids_of != "sentence":
            self._check_no_row_is_borrowed(ids, sentences)

    def _units(self, sentence: Sentence) -> tuple[str, ...]:
        """What an id may name, the likeliest first. A file, or a tree in no document, may be a whole text."""
        whole_text = () if sentence.document else ("sentence",)
        if self.ids_of == "document":
            return "document", "file", *whole_text
        if self.ids_of == "file":
            return "file", "document", *whole_text
        return ("sentence",) if self.ids_of == "sentence" else tuple(_NAMES_OF)

    def _no_match(self, sentence: Sentence) -> str:
        if self.ids_of == "any":
            example = sentence.id or sentence.document or file_stem(sentence.file)
            return f"none of its ids is that of a sentence, document or file, such as {example}"
        names = _NAMES_OF[self.ids_of](sentence)
        example = f", such as {names[-1]}" if names else ""
        return f"none of its ids is that of a {self.ids_of}{example}. If they name something else, {_RENAME}"

    def _check_readings_agree(self, readings: Mapping[str, Sequence[str]]) -> None:
        """A table may mix ids of several kinds, so only an id that is of two kinds can mislead."""
        for first, second in combinations(readings, 2):
            shared = set(readings[first]).intersection(readings[second]) - {""}
            for one, other in zip(readings[first], readings[second], strict=True):
                if (one in shared or other in shared) and self._row(one) != self._row(other):
                    raise InputError(
                        f"the id {one if one in shared else other!r} is that of a {first} and of a {second}, "
                        f"and the two readings give different labels. To say which is meant, {_RENAME}",
                        self.name,
                    )

    def _check_no_row_is_borrowed(self, ids: Container[str], sentences: Sequence[Sentence]) -> None:
        """Where the rows are those of files, a file without one must not be labelled by its sentence ids."""
        unlisted = [each for each in sentences if not any(_id_in(ids, each, unit) for unit in _TEXTS)]
        if len(unlisted) == len(sentences):
            return
        for sentence in unlisted:
            if not sentence.document and _id_in(ids, sentence, "sentence"):
                raise InputError(
                    f"it has no row for {sentence.file}, but one for {sentence.id!r}, which is the id of a "
                    f"sentence there. Add a row for that file, or {_RENAME}",
                    self.name,
                )

    def _row(self, id: str) -> list[str]:
        return [values.get(id, "") for values in self.columns.values()]


def _id_in(ids: Container[str], sentence: Sentence, unit: str) -> str:
    return next((name for name in _NAMES_OF[unit](sentence) if name in ids), "")


def read_label_table(source: Source, encoding: str | None = None) -> LabelTable:
    """The ids are in a column named like `id`, `document` or `file`, or else in the first."""
    records, warnings = read_table(source, encoding)
    name = source.name if isinstance(source, Upload) else Path(source).name
    names = column_names(records)
    if len(names) < 2:
        raise InputError("a table of labels needs a column of ids and a column of labels", name)
    if find_column(names, ["dimension1"]):
        raise InputError(
            "this table comes from a map of the texts. Groups that were read off a map differ by design, "
            "so a test on the same texts proves nothing. Test them on other texts, and keep labels that you "
            "knew beforehand in a table of their own",
            name,
        )
    id_column = find_column(names, list(_ID_COLUMNS)) or names[0]
    rows: dict[str, dict[str, str]] = {}
    for line, cells, _ in records:
        if not (id := cells.get(id_column)):
            raise InputError(f"this row has no id in the column {id_column!r}", name, line)
        if rows.setdefault(id, cells) != cells:
            raise InputError(f"the id {id!r} has two different rows", name, line)
    columns = {
        column: {id: row.get(column, "") for id, row in rows.items()}
        for column in names
        if column != id_column
    }
    ids_of = (_ID_COLUMNS | _FIRST_COLUMNS).get(plain_name(id_column), "any")
    return LabelTable(name, columns, ids_of, warnings)


def join_found_table(table: LabelTable, sentences: Sequence[Sentence]) -> None:
    """Add the columns of a table that lay among the trees. Nobody asked for it, so it replaces no value."""
    if {"file", "line", "sentence"} <= set(table.columns):
        raise InputError("it is a table of results, such as this program writes")
    table.check_join(sentences)
    rows = [{column: table.look_up(each, column) for column in table.columns} for each in sentences]
    for sentence, row in zip(sentences, rows, strict=True):
        for column, value in row.items():
            if value and sentence.metadata.get(column, value) != value:
                raise InputError(
                    f"it gives {value!r} for {column}, where {sentence.file}, line {sentence.line} has "
                    f"{sentence.metadata[column]!r}. To prefer the table, give it as the table of labels"
                )
    for sentence, row in zip(sentences, rows, strict=True):
        sentence.metadata = {**sentence.metadata, **{key: value for key, value in row.items() if value}}
