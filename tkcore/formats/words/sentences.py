"""Gather a run of words into sentences."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tkcore.common.errors import InputError
from tkcore.formats.conll.unparsed import without_dummy_heads
from tkcore.formats.reader import InputFile, quoted
from tkcore.formats.tables.records import column_names, plain_name
from tkcore.formats.tables.rows import Record
from tkcore.formats.words.fields import Fields
from tkcore.formats.words.parses import read_parse, whole_number
from tkcore.trees.sentence import Sentence

_RANGE_OR_EMPTY_NODE = re.compile(r"[0-9]+(?:[-–][0-9]+|\.[1-9][0-9]*)|[(\[][0-9]+(?:, ?[0-9]+)+[)\]]")
_OF_WORDS = ("misc", "deps", "entity", "enttype", "entiob", "ner", "spaceafter", "whitespace")


class Word(NamedTuple):
    """A word's record. `after_break` says that a sentence starts here, and a `fault` costs the sentence."""

    record: Record
    after_break: bool = False
    fault: str = ""


def read_words(file: InputFile, words: Sequence[Word], fields: Fields) -> Iterator[Sentence]:
    groups = [part for group in _groups(words, fields) for part in _cut_between_roots(group, fields)]
    shared = _sentence_wide_columns(groups, fields)
    described = _described(file, groups, shared, fields)
    sound = []
    for group, sentence in zip(file.progress.track(groups), described, strict=True):
        records = [word.record for word in group]
        try:
            if faulty := next((word for word in group if word.fault), None):
                raise InputError(faulty.fault, line=faulty.record.line)
            sentence.dependencies = read_parse(file, records, fields)
            sound.append(sentence)
        except InputError as error:
            place = next((record.place for record in records if record.line == error.line), records[0].place)
            file.skip(sentence.line, error, place)
    return without_dummy_heads(file, sound, labelled=bool(fields.relation))


def _groups(words: Sequence[Word], fields: Fields) -> list[list[Word]]:
    """A sentence starts where its id or document changes, where the numbers start again, or at a break."""
    groups: list[list[Word]] = []
    above: dict[str, str] = {}
    last_number, at_break = None, False
    for word in words:
        cells = word.record.cells
        keys = {
            name: cells[name]
            for name in (fields.document, fields.paragraph, fields.sentence)
            if cells.get(name)
        }
        at_break = at_break or word.after_break or not keys.items() <= above.items()
        above |= keys
        if _RANGE_OR_EMPTY_NODE.fullmatch(cells.get(fields.number, "")):
            continue
        number = whole_number(cells.get(fields.number, ""))
        restarts = number is not None and last_number is not None and number <= min(last_number, 1)
        if at_break or restarts or not groups:
            groups.append([])
        groups[-1].append(word._replace(record=word.record._replace(cells=cells | above)))
        last_number, at_break = number, False
    return groups


def _cut_between_roots(group: list[Word], fields: Fields) -> list[list[Word]]:
    """spaCy numbers words through the text. Each root heads itself, and no arc leaves its sentence."""
    offsets = None if fields.sentence else _head_offsets(group, fields)
    if offsets is None:
        return [group]
    arcs_opened: Counter[int] = Counter()
    for position, offset in enumerate(offsets):
        arcs_opened[min(position, position + offset)] += 1
        arcs_opened[max(position, position + offset)] -= 1
    parts: list[list[Word]] = []
    open_arcs = 0
    for position, word in enumerate(group):
        if open_arcs == 0:
            parts.append([])
        parts[-1].append(word)
        open_arcs += arcs_opened[position]
    return parts


def _head_offsets(group: list[Word], fields: Fields) -> list[int] | None:
    """How far from each word its head is. None unless several roots head themselves."""
    offsets, roots = [], 0
    for position, word in enumerate(group):
        cells = word.record.cells
        number = whole_number(cells.get(fields.number, "")) if fields.number else position
        head = whole_number(cells.get(fields.head, ""))
        if number is None or head is None:
            return None
        may_be_root = (
            cells.get(fields.relation, "").lower() == "root" if fields.relation else bool(fields.number)
        )
        roots += head == number and may_be_root
        offsets.append(head - number)
    return offsets if roots > 1 else None


def _sentence_wide_columns(groups: Sequence[list[Word]], fields: Fields) -> list[str]:
    """Columns that vary inside few sentences, if any. They may be blank after a sentence's first row."""
    names = column_names([group[0].record for group in groups])
    varying = Counter(name for group in groups for name in names if len(_values(group, name)) > 1)
    longer = sum(len(group) > 1 for group in groups)
    others = [name for name in names if name not in fields.of_words() and plain_name(name) not in _OF_WORDS]
    return [name for name in others if varying[name] <= longer / 2]


def _values(group: list[Word], name: str) -> set[str]:
    return {word.record.cells.get(name, "") for word in group} - {""}


def _described(
    file: InputFile, groups: Sequence[list[Word]], columns: list[str], fields: Fields
) -> list[Sentence]:
    sentences = []
    for group in groups:
        values = {name: _values(group, name) - {"NA", "_"} for name in columns}
        for name in (name for name, found in values.items() if len(found) > 1):
            file.warn(
                f"{quoted(name)} is left out where a sentence's words differ in it.", group[0].record.line
            )
        metadata = {name: found.pop() for name, found in values.items() if len(found) == 1}
        id, document = metadata.get(fields.sentence), metadata.get(fields.document)
        sentences.append(Sentence(file.name, group[0].record.line, id, document, metadata))
    # Where each document counts its sentences afresh, the number alone names none.
    if len({sentence.id for sentence in sentences}) < len(sentences):
        for sentence in sentences:
            if sentence.id and sentence.document:
                sentence.id = f"{sentence.document}:{sentence.id}"
    return sentences
