"""Choose each example's document, which is the independent unit of splits and tests."""

from collections.abc import Mapping, Sequence
from typing import Any

from tkcore.labels.documents import files_are_documents, named_documents
from tkcore.labels.metadata import Metadata
from tkcore.reading.options import ReadOptions
from tkcore.tasks.registry import VARIANTS

# Fewer files are likely to be a corpus's training and test parts, and not one text each.
_FILES_OF_TEXTS = 10


def documents_of(
    metadata: Metadata,
    rows: Sequence[int],
    labels: Sequence[Any] | None,
    units: Sequence[str] | None,
    short: Mapping[str, str],
    options: ReadOptions,
) -> list[str] | None:
    """An example without a document is filed under its sentence if it was cut from one, or else its file.

    `rows` are the examples' sentences in `metadata`, and `units` their names if a task cut the examples
    out of them. `short` has the short name of each file that holds the right kind of tree.
    """
    by_sentence = named_documents(metadata, options.document)
    documents = [by_sentence[row] for row in rows]
    files = [short[metadata.files[row]] for row in rows]
    if any(documents):
        return [document or other for document, other in zip(documents, units or files, strict=True)]
    if options.task == VARIANTS and len(short) >= _FILES_OF_TEXTS:
        return files
    if options.numeric and labels and len(set(zip(files, labels, strict=True))) == len(set(files)) > 1:
        return files  # Each file has one number, as a text has its year.
    return files if not units and files_are_documents(files, labels) else None


def undocumented_note(metadata: Metadata, kept: Sequence[int], key: str | None) -> list[str]:
    if key is None:
        return []
    column = metadata.values(key)
    missing = sum(not column[row] for row in kept)
    note = f"{missing:,} sentences have no value for {key}, so their own document or file stands in for it."
    return [note] if missing else []
