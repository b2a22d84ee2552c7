"""Sentences with two entities marked inline, as in SemEval-2010 Task 8, parsed with spaCy.

A sentence is a line, perhaps after an id and in quotes. Its relation is on the same line, across a tab,
or on the next.
"""

import re
from collections.abc import Iterator

from tkcore.common.errors import InputError
from tkcore.formats.reader import Format, InputFile, quoted
from tkcore.formats.tables import delimited
from tkcore.formats.text.cells import add_texts
from tkcore.trees.sentence import Sentence

_MARK = re.compile(r"</?e[12]>", re.IGNORECASE)
_ID_THEN_QUOTE = re.compile(r'([0-9]+)\s+"(.*)"')


def recognises(file: InputFile) -> bool:
    """A table with a header, or with commas, is left to the table reader, which finds the marks too."""
    if len(_MARK.findall(file.head)) < 4:
        return False
    first = file.head.lstrip().partition("\n")[0]
    return bool(_MARK.search(first) and "\t" in first) or not delimited.is_regular(file)


def read(file: InputFile) -> Iterator[Sentence]:
    texts: list[tuple[Sentence, str, str]] = []
    metadata: dict[str, str] = {}
    for number, written in enumerate(file.text.split("\n"), 1):
        line = written.strip()
        if not line:
            continue
        if line.lower().startswith("comment:"):
            metadata["comment"] = line.partition(":")[2].strip()
        elif _MARK.search(line) or _ID_THEN_QUOTE.fullmatch(line):
            id, text, metadata = _split_line(line)
            texts.append((Sentence(file.name, number, id, metadata=metadata), text, ""))
        elif texts and "relation" not in metadata and len(line.split()) <= 4:
            metadata["relation"] = line
        else:
            file.skip(number, InputError(f"the line marks no entities with <e1> and <e2>: {quoted(line)}"))
    add_texts(file, texts)
    return iter(())


def _split_line(line: str) -> tuple[str | None, str, dict[str, str]]:
    if found := _ID_THEN_QUOTE.fullmatch(line):
        return found[1], found[2], {}
    cells = [cell.strip() for cell in line.split("\t") if cell.strip()]
    text = next(cell for cell in cells if _MARK.search(cell))
    others = [cell for cell in cells if cell is not text]
    id = others.pop(0) if len(others) > 1 or (others and cells[0].isdecimal()) else None
    unquoted = text[1:-1] if text.startswith('"') and text.endswith('"') else text
    return id, unquoted, {"relation": others[-1]} if others else {}


FORMAT = Format("marked", "text with entity marks", recognises, read)
