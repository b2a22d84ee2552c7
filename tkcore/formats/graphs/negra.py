"""The NEGRA export format, versions 3 and 4."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tkcore.common.errors import InputError
from tkcore.formats.conll.columns import split_at_spaces
from tkcore.formats.graphs.discontinuous import Node, continuous_tree
from tkcore.formats.reader import Format, InputFile, quoted
from tkcore.trees.sentence import Sentence

_START = re.compile(r"\n#(?:BOS[ \t]|FORMAT[ \t]+[34]\s)")
_PHRASE = re.compile(r"#([5-9][0-9]{2}|[0-9]{4,})")
_REMARK = re.compile(r"(?:^|\s)%%.*")
# The parent's column: version 4 has a lemma after the word.
_PARENT_COLUMNS = (4, 5)


@dataclass
class _Entry:
    line: int
    opening: list[str]
    rows: list[tuple[int, list[str]]] = field(default_factory=list)
    closed: bool = False


def recognises(file: InputFile) -> bool:
    return bool(_START.search("\n" + file.head))


def read(file: InputFile) -> Iterator[Sentence]:
    entries, origins = _entries(file)
    sample = [row for entry in entries[:200] for _, row in entry.rows]
    column = max(_PARENT_COLUMNS, key=lambda at: sum(len(row) > at and row[at].isdecimal() for row in sample))
    for entry in file.progress.track(entries):
        with file.skipping(entry.line):
            if not entry.closed:
                raise InputError("the sentence is cut short: #BOS has no #EOS")
            if not entry.opening:
                raise InputError("the sentence has no #BOS")
            tree = continuous_tree(_nodes(entry, column), file, entry.line)
            _, id, _, _, origin = [*entry.opening, "", "", "", ""][:5]
            document = origins.get(origin) if len(origins) > 1 else None
            metadata = {"origin": document} if document else {}
            yield Sentence(file.name, entry.line, id or None, document, metadata, {"tree": tree})


def _entries(file: InputFile) -> tuple[list[_Entry], dict[str, str]]:
    """The sentences, and the table of the texts that they come from."""
    entries: list[_Entry] = []
    origins, table = {}, None
    for number, line in enumerate(file.text.split("\n"), 1):
        row = _cells(line)
        if not row or row[0] == "#FORMAT":
            continue
        if row[0] == "#BOS":
            entries.append(_Entry(number, split_at_spaces(_REMARK.sub("", line))))
            table = None
        elif row[0] in ("#BOT", "#EOT"):
            table = row[-1] if row[0] == "#BOT" else None
        elif table:
            if table == "ORIGIN":
                origins[row[0]] = " ".join(row[1:]) or row[0]
        else:
            if not entries or entries[-1].closed:
                entries.append(_Entry(number, []))
            if row[0] == "#EOS":
                entries[-1].closed = True
            else:
                entries[-1].rows.append((number, row))
    return entries, origins


def _cells(line: str) -> list[str]:
    """Tabs align the columns in runs. A word may hold a space only where tabs are used."""
    line = _REMARK.sub("", line) if "%%" in line else line
    cells = [cell.strip(" ") for cell in line.split("\t") if cell.strip()]
    return (
        cells if len(cells) >= 5 and not line.startswith("#B") else list(filter(None, split_at_spaces(line)))
    )


def _nodes(entry: _Entry, column: int) -> list[Node]:
    parents = {row[column] for _, row in entry.rows if len(row) > column}
    return [_node(row, line, column, parents) for line, row in entry.rows]


def _node(row: list[str], line: int, column: int, parents: set[str]) -> Node:
    if len(row) <= column:
        raise InputError(f"a short row: {len(row)} of {column + 1} columns", line=line)
    if not row[column].isdecimal():
        raise InputError(f"the parent of {quoted(row[0])} is {quoted(row[column])}, not a number", line=line)
    phrase = _PHRASE.fullmatch(row[0])
    # Phrases are numbered from 500, so a childless #2020 is a hashtag.
    if phrase and len(phrase[1]) > 3 and phrase[1] not in parents:
        phrase = None
    parent = row[column] if row[column] != "0" else None
    return Node(
        phrase[1] if phrase else "", row[column - 3], row[column - 1], parent, None if phrase else row[0]
    )


FORMAT = Format("negra", "NEGRA export", recognises, read)
