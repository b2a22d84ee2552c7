"""The table of sentences as annotated, column by column, and back."""

from collections.abc import Mapping, Sequence
from typing import Any

from tkcore.common.errors import InputError
from tkcore.studies.storage.trees import checked_trees
from tkcore.trees.sentence import Dependencies, Frame, Relation, Sentence, Span
from tkcore.trees.tree import Tree


def dump_sentences(sentences: Sequence[Sentence]) -> dict[str, Any]:
    return {
        "file": [each.file for each in sentences],
        "line": [each.line for each in sentences],
        "id": [each.id for each in sentences],
        "document": [each.document for each in sentences],
        "metadata": _dump_mappings([each.metadata for each in sentences]),
        "trees": _dump_mappings([each.trees for each in sentences]),
        "dependencies": [each.dependencies for each in sentences],
        "vector": [each.vector and plain_vector(each.vector) for each in sentences],
        "frames": [
            each.frames and [[f.lemma, f.predicate, f.arguments] for f in each.frames] for each in sentences
        ],
        "relation": [each.relation for each in sentences],
    }


def load_sentences(data: Mapping[str, Any]) -> list[Sentence]:
    texts = (*data["file"], *data["metadata"]["values"], *filter(None, (*data["id"], *data["document"])))
    if set(map(type, texts)) - {str}:
        raise InputError("a sentence's file, id or metadata is not text")
    columns = (
        data["file"],
        map(int, data["line"]),
        data["id"],
        data["document"],
        _load_mappings(data["metadata"], data["metadata"]["values"]),
        _load_mappings(data["trees"], checked_trees(data["trees"]["values"])),
        (each and _load_dependencies(each) for each in data["dependencies"]),
        (each and plain_vector(each) for each in data["vector"]),
        (None if each is None else tuple(map(_load_frame, each)) for each in data["frames"]),
        (each and Relation(each[0], Span(*each[1]), Span(*each[2])) for each in data["relation"]),
    )
    return [Sentence(*row) for row in zip(*columns, strict=True)]


def plain_vector(vector: Mapping[str, float]) -> dict[str, float]:
    return {name: float(value) for name, value in vector.items()}


def _dump_mappings(mappings: Sequence[Mapping[str, str | Tree]]) -> dict[str, Any]:
    """A document's title and the like recur in all its sentences, so keys and values are written once."""
    keys: dict[str, int] = {}
    values: dict[str, int] = {}
    rows = [
        [
            number
            for key, value in mapping.items()
            for number in (keys.setdefault(key, len(keys)), values.setdefault(str(value), len(values)))
        ]
        for mapping in mappings
    ]
    return {"keys": list(keys), "values": list(values), "rows": rows}


def _load_mappings(data: Mapping[str, Any], values: Sequence[Any]) -> list[dict[str, Any]]:
    keys = list(map(str, data["keys"]))
    return [
        {keys[key]: values[value] for key, value in zip(row[::2], row[1::2], strict=True)}
        for row in data["rows"]
    ]


def _load_dependencies(columns: Sequence[Sequence[Any]]) -> Dependencies:
    parse = Dependencies._make(map(tuple, columns))
    heads = parse.heads
    if len(set(map(len, columns))) > 1 or (heads and not 0 <= min(heads) <= max(heads) <= len(heads)):
        raise InputError("a sentence's words and heads do not agree")
    return parse


def _load_frame(entry: Sequence[Any]) -> Frame:
    lemma, predicate, arguments = entry
    return Frame(lemma, tuple(predicate), tuple(Span(*span) for span in arguments))
