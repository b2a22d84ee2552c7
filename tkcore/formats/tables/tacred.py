"""JSON records with a list of words: TACRED's relations, OpenNRE's, and plain dependency parses."""

import re
from collections.abc import Iterator
from typing import Any

from tkcore.common.errors import InputError
from tkcore.formats.heads import checked
from tkcore.formats.reader import Format, InputFile, Passage, RawText, quoted
from tkcore.formats.tables import json_lines
from tkcore.formats.tables.json_lines import cell_text
from tkcore.formats.tables.records import add_trees, described, tree_columns
from tkcore.trees.sentence import Dependencies, Relation, Sentence, Span

_WORDS = ("token", "tokens", "words")
_HEADS = ("stanford_head", "head", "heads")
_RELATIONS = ("stanford_deprel", "deprel", "deprels", "dep", "deps")
_TAGS = ("stanford_pos", "xpos", "pos", "tags")
_ENTITIES = (("subj", "h"), ("obj", "t"))
_OFFSETS = ("subj_start", "subj_end", "obj_start", "obj_end")
_HAS_WORDS = re.compile(r'"(?:tokens?|words)"\s*:\s*\[')
_HAS_STRUCTURE = re.compile(r'"(?:stanford_head|heads?)"\s*:\s*\[|"subj_start"|"h"\s*:\s*\{')


def recognises(file: InputFile) -> bool:
    return bool(
        json_lines.recognises(file) and _HAS_WORDS.search(file.head) and _HAS_STRUCTURE.search(file.head)
    )


def read(file: InputFile) -> Iterator[Sentence]:
    values = list(json_lines.objects(file))
    records = [json_lines.flatten(line, value) for line, value in values]
    columns = tree_columns(records)
    parsed = bool(columns) or any(_list(value, _HEADS) for _, value in values)
    has_entities = any("subj_start" in value or "h" in value for _, value in values)
    for sentence, (line, value) in zip(described(file, records), file.progress.track(values), strict=True):
        written = {name: sentence.metadata.get(name, "") for name in columns}
        sentence.metadata = {
            name: cell for name, cell in sentence.metadata.items() if name not in (*columns, *_OFFSETS)
        }
        try:
            words = tuple(cell_text(word) or "_" for word in _list(value, _WORDS))
            if not words:
                raise InputError('the record has no list of words ("token")')
            if has_entities:
                sentence.relation = _relation(value, len(words))
            add_trees(file, sentence, written)
            if parsed and (not columns or _list(value, _HEADS)):
                sentence.dependencies = checked(file, _dependencies(value, words), line)
        except InputError as error:
            named = f"{error.reason} (record {sentence.id})" if sentence.id else error.reason
            file.skip(line, InputError(named))
            continue
        if parsed:
            yield sentence
        else:
            written_words = "\t".join(word.replace("\t", " ") for word in words)
            file.texts.append(RawText(sentence, [Passage(line, written_words)], kind="words"))


def _list(value: dict[str, Any], names: tuple[str, ...]) -> list[Any]:
    return next((value[name] for name in names if isinstance(value.get(name), list)), [])


def _whole_number(value: object, what: str) -> int:
    text = cell_text(value).removesuffix(".0")
    if not re.fullmatch(r"-?[0-9]{1,9}", text):
        raise InputError(f"{what} is {quoted(text)}, not a whole number" if text else f"{what} is missing")
    return int(text)


def _dependencies(value: dict[str, Any], words: tuple[str, ...]) -> Dependencies:
    def column(names: tuple[str, ...]) -> tuple[str, ...]:
        items = _list(value, names)
        if not items:
            return ("",) * len(words)
        if len(items) != len(words):
            raise InputError(f"the record has {len(words)} words but {len(items)} values of {names[0]}")
        return tuple(map(cell_text, items))

    heads = tuple(
        int(head) if head.isdecimal() and len(head) < 10 else _whole_number(head, "a word's head")
        for head in column(_HEADS)
    )
    lemmas, upos, features = column(("lemma", "lemmas")), column(("upos",)), column(("feats",))
    return Dependencies(
        words, lemmas, upos, column(_TAGS), features, heads, column(_RELATIONS), column(("misc",))
    )


def _relation(value: dict[str, Any], length: int) -> Relation:
    first, second = (_entity(value, long, short, length) for long, short in _ENTITIES)
    return Relation(cell_text(value.get("relation", value.get("label"))), first, second)


def _entity(value: dict[str, Any], name: str, short_name: str, length: int) -> Span:
    """TACRED's spans include their end, and OpenNRE's do not."""
    entity = value.get(short_name)
    if isinstance(entity, dict) and len(offsets := _list(entity, ("pos",))) == 2:
        start, end = (_whole_number(offset, f"{short_name}.pos") for offset in offsets)
        kind = entity.get("type")
    else:
        start = _whole_number(value.get(f"{name}_start"), f"{name}_start")
        end = _whole_number(value.get(f"{name}_end"), f"{name}_end") + 1
        kind = value.get(f"{name}_type")
    if not 0 <= start < end <= length:
        where = "ends before it starts" if end <= start else f"lies outside its sentence of {length} words"
        raise InputError(f"the span of {name}, words {start} to {end - 1}, {where}")
    return Span(cell_text(kind), start, end)


FORMAT = Format("tacred", "TACRED-style JSON", recognises, read)
