"""One sentence's dependencies from its words, however they are numbered."""

import re
from collections.abc import Sequence

from tkcore.common.errors import InputError
from tkcore.formats.heads import checked, without_white_space
from tkcore.formats.reader import InputFile, quoted
from tkcore.formats.tables.rows import Record
from tkcore.formats.words.fields import Fields
from tkcore.trees.sentence import Dependencies

_WHOLE_NUMBER = re.compile(r"(-?[0-9]{1,9})(?:\.0)?")
_MISSING = ("", "_", "NA")


def whole_number(cell: str) -> int | None:
    found = _WHOLE_NUMBER.fullmatch(cell)
    return int(found[1]) if found else None


def read_parse(file: InputFile, words: Sequence[Record], fields: Fields) -> Dependencies:
    forms = tuple(word.cells.get(fields.form) or "_" for word in words)

    def column(name: str) -> tuple[str, ...]:
        cells = (word.cells.get(name, "") for word in words)
        pairs = zip(cells, forms, strict=True)
        return tuple("" if cell in _MISSING and not cell == form == "NA" else cell for cell, form in pairs)

    relations = column(fields.relation)
    heads = _heads(words, fields, relations)
    described = map(column, (fields.lemma, fields.upos, fields.xpos, fields.features))
    parse = Dependencies._make((forms, *described, heads, relations, ("",) * len(forms)))
    line = words[0].line
    parse = without_white_space(file, checked(file, parse, line, [word.line for word in words]), line)
    if parse.forms.count("_") > sum(word.cells.get(fields.form) == "_" for word in words):
        file.warn("a word that is blank was read as _.", line)
    return parse


def _heads(words: Sequence[Record], fields: Fields, relations: Sequence[str]) -> tuple[int, ...]:
    """A root's head is itself, or 0 or -1 where no word has that number, or blank."""
    written = [whole_number(word.cells.get(fields.head, "")) for word in words]
    first = _first_number(words, fields) if fields.number else _implied_first_number(written, relations)
    heads = []
    for position, (word, head, relation) in enumerate(zip(words, written, relations, strict=True)):
        cell = word.cells.get(fields.head, "")
        called_root = relation.lower() == "root"
        if head is not None and first <= head < first + len(words):
            is_root = head - first == position and (called_root or not relation)
            heads.append(0 if is_root else head - first + 1)
        elif head in (0, -1) or (called_root and cell in _MISSING):
            heads.append(0)
        else:
            form = quoted(word.cells.get(fields.form, ""))
            reason = f"the head of {form} is {quoted(cell)}, not the number of a word of its sentence"
            raise InputError(f"{form} has no head" if cell in _MISSING else reason, line=word.line)
    return tuple(heads)


def _first_number(words: Sequence[Record], fields: Fields) -> int:
    """Words may be counted from 0 or 1, and through the sentence or the whole text."""
    first = whole_number(words[0].cells.get(fields.number, "")) or 0
    for due, word in enumerate(words, first):
        cell = word.cells.get(fields.number, "")
        if whole_number(cell) != due:
            raise InputError(f"word {due} is missing: the row is numbered {quoted(cell)}", line=word.line)
    return first


def _implied_first_number(heads: Sequence[int | None], relations: Sequence[str]) -> int:
    """Where words have no numbers, the root's head shows how they are counted."""
    roots = [at for at, relation in enumerate(relations) if relation.lower() == "root"]
    head = heads[roots[0]] if roots else None
    if head == -1 or -1 in heads:
        return 0
    if head is None:
        return 1
    if head == 0:
        # At the first word, 0 may also be the root's own number. Counted from 1, no other word would have it.
        return 0 if heads.count(0) > len(roots) else 1
    return head - roots[0]
