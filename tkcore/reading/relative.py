"""Take the maker's folders out of what goes into a study, which may be shared."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tkcore.labels.documents import short_names
from tkcore.reading.treebank import Treebank
from tkcore.trees.columns import Column

# The archive that a path leads into, such as gum.zip in /data/gum.zip/const/news.ptb.
_ARCHIVE = re.compile(r"[^/]+\.(?:zip|tar(?:\.\w+)?|t[gbx]z2?)(?=/)", re.IGNORECASE)


def on_disk(file: str) -> str:
    """The file itself, or the archive that it lies in."""
    archive = _ARCHIVE.search(file)
    return file[: archive.end()] if archive else file


def _with_archive(file: str, short: str) -> str:
    archive = _ARCHIVE.search(file)
    return max(short, file[archive.start() :], key=len) if archive else short


class RelativePaths:
    """Writes the files of these banks from their corpus's folder or archive down, wherever they are named."""

    def __init__(self, *banks: Treebank | None) -> None:
        tables = ((bank.whole or bank).sentences for bank in filter(None, banks))
        files = (file for table in tables for file in table.column("file").texts)
        self._short = {file: _with_archive(file, short) for file, short in short_names(files).items()}
        folders = {file.removesuffix(short) for file, short in self._short.items()} - {""}
        longest_first = sorted(folders, key=len, reverse=True)
        self._folders = (
            re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, longest_first))})") if folders else None
        )

    def message(self, text: str) -> str:
        return self._folders.sub("", text) if self._folders else text

    def bank(self, bank: Treebank) -> Treebank:
        if self._folders is None:
            return bank
        files = [context.file for context in bank.contexts]
        own_files = bank.sentences.column("file")
        documents = map(self._name, bank.sentences.column("document").tolist(), own_files.tolist())

        def column(names: Sequence[str]) -> list[str]:
            return list(map(self._name, names, files))

        return replace(
            bank,
            groups=bank.groups and column(bank.groups),
            ids=column(bank.ids),
            units=bank.units and column(bank.units),
            contexts=[each._replace(file=self._name(each.file, each.file)) for each in bank.contexts],
            sentences=bank.sentences.with_columns(
                file=own_files.derived(self._short.get), document=Column.of(documents)
            ),
            skipped=[
                replace(each, file=self.message(each.file), reason=self.message(each.reason))
                for each in bank.skipped
            ],
            whole=bank.whole and self.bank(bank.whole),
            warnings=list(map(self.message, bank.warnings)),
        )

    def _name(self, name: str, file: str) -> str:
        """An id or a document may be named after its file."""
        is_named_after = isinstance(name, str) and name.startswith(file)
        return self._short.get(file, file) + name[len(file) :] if is_named_after else name
