"""Give a document to the rows whose cell for it is blank, so that they do not all fall into one."""

from collections.abc import Sequence
from itertools import pairwise

from tkcore.formats.reader import InputFile
from tkcore.formats.tables.rows import Record
from tkcore.trees.sentence import Sentence


def filled_down(file: InputFile, records: Sequence[Record], column: str) -> list[Record]:
    """People write an id once, on a document's first row. Where ids repeat from row to row, they do not."""
    ids = [record.cells.get(column, "") for record in records]
    if all(ids) or any(id and id == following for id, following in pairwise(ids)):
        return list(records)
    filled, above = [], ""
    for record, id in zip(records, ids, strict=True):
        if above and not id:
            file.warn("a blank document cell was taken to continue the document above it.", record.line)
            record = record._replace(cells=record.cells | {column: above})
        above = id or above
        filled.append(record)
    return filled


def set_apart(file: InputFile, sentences: Sequence[Sentence]) -> None:
    """Where others have a document, a row without one is its own."""
    if not any(sentence.document for sentence in sentences):
        return
    for position, sentence in enumerate(sentences, 1):
        if not sentence.document:
            sentence.document = f"{file.name}, row {position}"
            file.warn("a row that names no document was taken for a document of its own.", sentence.line)
