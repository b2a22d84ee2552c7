"""JSON lines, or one JSON list, with a record a sentence."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.formats.brackets.one_tree import starts_like_tree
from tkcore.formats.reader import Format, InputFile
from tkcore.formats.tables.records import read_records
from tkcore.formats.tables.rows import Record
from tkcore.trees.sentence import Sentence

_REMARK = r"(?:#|//|```)[^\n]*+"
_START = re.compile(rf'(?:\s++|{_REMARK})*+(?:(?:\[\s*+)*+\{{\s*+"|\[\s*+"\()')
_BETWEEN = re.compile(rf"(?:[\s,\[\]]++|{_REMARK})*+")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_TREE_FIELD = re.compile(
    r"(?<![a-z])(?:tree|parse|constituen|dependenc|gold|pred|grct|lo?ct|label)\D*$", re.IGNORECASE
)
_DECODER = json.JSONDecoder(strict=False)
_FIRST_WINDOW = 4096


def recognises(file: InputFile) -> bool:
    return bool(_START.match(file.head)) or file.head.count('\n{"') > file.head.count("\n") / 2


def objects(file: InputFile) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each record and its line. After a broken one, reading goes on at the next that is indented alike."""
    text, position, line, counted = file.text, 0, 1, 0
    first = _skip_between(text, 0)
    while (position := _skip_between(text, position)) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            value, position = _decode(text, position)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deeply nested").removesuffix(" at")
            file.skip(line, InputError(f"the record is not valid JSON ({cause})"))
            position = _next_record(text, position)
            continue
        if _is_tree(value):
            value = {"tree": value}
        if not isinstance(value, dict):
            file.skip(line, InputError("this is not a record with named fields"))
        elif counted == first and _skip_between(text, position) == len(text) and (inner := _wrapped(value)):
            yield from ((line, record) for record in inner)
        else:
            yield line, value


def _decode(text: str, start: int) -> tuple[Any, int]:
    """Decode from a growing window, as a failure takes time in step with the text before it."""
    size = _FIRST_WINDOW
    while True:
        window = text[start : start + size]
        try:
            value, length = _DECODER.raw_decode(window)
        except json.JSONDecodeError as error:
            cut_by_window = error.pos > size - 20 or error.msg.startswith("Unterminated")
            if start + size >= len(text) or not cut_by_window:
                raise
            size *= 8
        else:
            return value, start + length


def _skip_between(text: str, position: int) -> int:
    found = _BETWEEN.match(text, position)
    return found.end() if found else position


def _next_record(text: str, position: int) -> int:
    indent = text[text.rfind("\n", 0, position) + 1 : position]
    found = text.find("\n" + (indent if indent.isspace() else "") + "{", position)
    return found if found >= 0 else len(text)


def listed_words(value: dict[str, Any]) -> list[dict[str, Any]]:
    """The words of a record that lists them as records with heads."""
    for words in (value.get("tokens"), value.get("words")):
        are_records = isinstance(words, list) and all(isinstance(word, dict) for word in words)
        if words and are_records and any("head" in word for word in words):
            return words
    return []


def _wrapped(value: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The records of a file that is one object: under a key, by id, by column, or by class."""
    if listed_words(value):
        return None
    lists = {key: inner for key, inner in value.items() if isinstance(inner, list) and inner}
    if {"columns", "data"} <= set(lists) and all(isinstance(row, list) for row in lists["data"]):
        return [dict(zip(map(str, lists["columns"]), row, strict=False)) for row in lists["data"]]
    if len(lists) == 1 and all(isinstance(record, dict) for inner in lists.values() for record in inner):
        return next(iter(lists.values()))
    if len(by_id := _trees_by_id(value)) > 1:
        return by_id
    if not value or not all(inner and isinstance(inner, list | dict) for inner in value.values()):
        return None
    columns = {key: dict(enumerate(inner)) if key in lists else inner for key, inner in value.items()}
    of_trees = [key for key, column in columns.items() if _mostly_trees(list(column.values()))]
    if len(of_trees) == len(lists) == len(value):
        return [{"label": key, "tree": tree} for key, trees in lists.items() for tree in trees]
    if of_trees and len({tuple(column) for column in columns.values()}) == 1 and len(of_trees) < len(value):
        return [{key: column[row] for key, column in columns.items()} for row in columns[of_trees[0]]]
    is_flat = lists or (len(value) > 1 and _names_trees(value))
    texts = {} if is_flat else {key: _trees_by_id(inner) for key, inner in value.items()}
    if all(texts.values()) and any(len(rows) > 1 for rows in texts.values()):
        return [{"document": key} | row if len(texts) > 1 else row for key in texts for row in texts[key]]
    if not lists and all(any(map(_is_tree, record.values())) for record in value.values()):
        return [{"id": key, **record} for key, record in value.items()]
    return None


def _trees_by_id(value: dict[str, Any]) -> list[dict[str, Any]]:
    """An object of trees is one sentence only if its keys name kinds of tree."""
    if _mostly_trees(list(value.values())) and not _names_trees(value):
        return [{"id": key, "tree": tree} for key, tree in value.items()]
    return []


def _names_trees(value: dict[str, Any]) -> bool:
    return any(map(_TREE_FIELD.search, value))


def _is_tree(value: object) -> bool:
    return isinstance(value, str) and starts_like_tree(value)


def _mostly_trees(values: list[object]) -> bool:
    return sum(map(_is_tree, values)) > len(values) / 2


def cell_text(value: object) -> str:
    # pandas writes a missing value as NaN, and the whole numbers in its column as 1.0.
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return (text if text.isascii() else composed(_LONE_SURROGATE.sub("\ufffd", text))).strip()


def flatten(line: int, value: dict[str, Any]) -> Record:
    """A field inside a field is named `outer.inner`. A list counts if it holds one value, or trees."""
    cells = {}
    for key, item in value.items():
        fields = {key: item}
        if isinstance(item, dict):
            fields = {f"{key}.{name}": inner for name, inner in item.items()}
        for name, field in fields.items():
            if isinstance(field, list) and len(field) == 1:
                field = field[0]
            elif isinstance(field, list) and field and all(map(_is_tree, field)):
                field = " ".join(field)
            if not isinstance(field, list | dict):
                cells[cell_text(name)] = cell_text(field)
    return Record(line, cells)


def records(file: InputFile) -> list[Record]:
    return [flatten(line, value) for line, value in objects(file)]


def read(file: InputFile) -> Iterator[Sentence]:
    return read_records(file, records(file))


FORMAT = Format("json", "JSON records", recognises, read)
