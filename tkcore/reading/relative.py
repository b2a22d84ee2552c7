"""Take the maker's folders out of what goes into a study, which may be shared."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from tkcore.common.errors import Skipped
from tkcore.labels.documents import short_names
from tkcore.reading.treebank import Treebank
from tkcore.trees.columns import Column
from tkcore.views.shown.coding import decided

# The archive that a path leads into, such as gum.zip in /data/gum.zip/const/news.ptb.
_ARCHIVE = re.compile(r"[^/]+\.(?:zip|tar(?:\.\w+)?|t[gbx]z2?)(?=/)", re.IGNORECASE)


def on_disk(file: str) -> str:
    """The file itself, or the archive that it lies in."""
    archive = _ARCHIVE.search(file)
    return file[: archive.end()] if archive else file


def _with_archive(file: str, short: str) -> str:
    archive = _ARCHIVE.search(file)
    return max(short, file[archive.start() :], key=len) if archive else short


def with_relative_paths(bank: Treebank) -> Treebank:
    """With the files written from their corpus's folder or archive down, wherever they are named."""
    files = bank.sentences.column("file")
    short = {file: _with_archive(file, name) for file, name in short_names(files.texts).items()}
    folders = sorted({file.removesuffix(name) for file, name in short.items()} - {""}, key=len, reverse=True)
    if not folders:
        return bank
    shortened = partial(re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, folders))})").sub, "")

    def renamed(name: Any, file: str) -> Any:
        """An id or a document may be named after its file."""
        return short[file] + name[len(file) :] if isinstance(name, str) and name.startswith(file) else name

    own_files = bank.files().tolist()
    documents = Column.joined([decided(renamed, bank.sentences.entries["document"], files)])
    return replace(
        bank,
        groups=bank.groups and list(map(renamed, bank.groups, own_files)),
        ids=list(map(renamed, bank.ids, own_files)),
        units=bank.units and list(map(renamed, bank.units, own_files)),
        sentences=bank.sentences.with_columns(
            file=Column.joined([files.derived(short.get)]), document=documents
        ),
        skipped=[Skipped(shortened(each.file), each.line, shortened(each.reason)) for each in bank.skipped],
        warnings=list(map(shortened, bank.warnings)),
    )
