"""A treebank as members of an archive."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tkcore.common.errors import InputError, Skipped
from tkcore.common.resources import collector_paused
from tkcore.reading.options import ReadOptions
from tkcore.reading.treebank import Treebank
from tkcore.studies.storage.archive import Members, encoded
from tkcore.studies.storage.schema import dump, load
from tkcore.studies.storage.sentences import dump_sentences, load_sentences
from tkcore.studies.storage.trees import checked_trees
from tkcore.trees.context import Context
from tkcore.trees.sentence import Span
from tkcore.trees.tree import Tree

_TEXT_COLUMNS = ("labels", "groups", "ids", "units")
_NO_WORD_NODES = -1


def dump_treebank(bank: Treebank, folder: str) -> dict[str, bytes]:
    rows, sentence_rows = np.unique(bank.sentence_rows, return_inverse=True)
    others = bank.other_trees
    examples: dict[str, Any] = {
        "trees": [str(tree) for tree in bank.trees],
        "labels": bank.labels and [repr(float(each)) if bank.numeric else each for each in bank.labels],
        "groups": bank.groups,
        "ids": bank.ids,
        "units": bank.units,
        "sentence_rows": sentence_rows.tolist(),
        "other_trees": others and [[tree and str(tree) for tree in row] for row in others],
        "vectors": bank.vectors and list(map(_plain_vector, bank.vectors)),
        "tree_names": bank.source_names,
        "kind": bank.kind,
        "has_words": bank.has_words,
        "background": bank.background,
        "options": dump(bank.options, ReadOptions),
        "skipped": [[each.file, each.line, each.reason] for each in bank.skipped],
        "markup": bank.markup,
        "sampled_from": bank.sampled_from,
        "warnings": bank.warnings,
    }
    word_nodes = array("i")
    for context in bank.contexts:
        word_nodes.extend(iter(() if context.word_nodes is None else context.word_nodes))
    members = {
        "examples.json.gz": examples,
        **dump_sentences(bank.sentences.take(rows)),
        "contexts.json.gz": _dump_contexts(bank.contexts),
        "word_nodes.npy": np.asarray(word_nodes, "<i4"),
    }
    return encoded(members, folder)


@collector_paused()
def load_treebank(archive: Members, folder: str) -> Treebank:
    data = archive.value(folder + "examples.json.gz")
    contexts = _load_contexts(
        archive.value(folder + "contexts.json.gz"), archive.value(folder + "word_nodes.npy")
    )
    columns = (data[name] for name in ("trees", "sentence_rows", "other_trees", "vectors", *_TEXT_COLUMNS))
    if any(
        each is not None and (not isinstance(each, list) or len(each) != len(contexts)) for each in columns
    ):
        raise InputError("its lists of trees, classes and sentences differ in length")
    if any(set(map(type, data[name] or ())) - {str} for name in _TEXT_COLUMNS):
        raise InputError("a class, document or id is not text")
    sentences = load_sentences(archive, folder)
    if set(data["sentence_rows"]) != set(range(len(sentences))):
        raise InputError("its examples and its table of sentences do not agree")
    options = load(data["options"], ReadOptions)
    return Treebank(
        trees=checked_trees(data["trees"]),
        labels=_load_numbers(data["labels"]) if options.numeric and data["labels"] else data["labels"],
        groups=data["groups"],
        ids=list(data["ids"]),
        contexts=contexts,
        sentence_rows=list(map(int, data["sentence_rows"])),
        sentences=sentences,
        units=data["units"],
        other_trees=data["other_trees"] and _load_other_trees(data["other_trees"]),
        vectors=data["vectors"] and list(map(_plain_vector, data["vectors"])),
        source_names=tuple(data["tree_names"]),
        kind=data["kind"],
        has_words=data["has_words"],
        background=data["background"],
        options=options,
        skipped=[Skipped(*entry) for entry in data["skipped"]],
        markup=int(data["markup"]),
        sampled_from=data["sampled_from"] and int(data["sampled_from"]),
        warnings=list(data["warnings"]),
    )


def _plain_vector(vector: Mapping[str, float]) -> dict[str, float]:
    return {name: float(value) for name, value in vector.items()}


def _load_numbers(labels: list[str]) -> list[float]:
    numbers = np.array(labels, np.float64)
    if not np.isfinite(numbers).all():
        raise InputError("a label of its numeric outcome is not a number")
    return list(numbers.tolist())


def _load_other_trees(rows: list[list[str | None]]) -> list[tuple[Tree | None, ...]]:
    trees = iter(checked_trees([line for row in rows for line in row if line is not None]))
    return [tuple(None if line is None else next(trees) for line in row) for row in rows]


def _dump_contexts(contexts: Sequence[Context]) -> dict[str, Any]:
    # One sentence can give hundreds of examples, so each is written once.
    numbers: dict[tuple[Any, ...], int] = {}
    sentence = [
        numbers.setdefault((each.file, each.line, each.words, each.heads, each.relations), len(numbers))
        for each in contexts
    ]
    return {
        "sentences": list(numbers),
        "sentence": sentence,
        "word_node_counts": [
            _NO_WORD_NODES if each.word_nodes is None else len(each.word_nodes) for each in contexts
        ],
        "marks": [each.marks for each in contexts],
        "marked_nodes": [each.marked_nodes for each in contexts],
        "neighbours": {
            number: each.neighbours
            for number, each in zip(map(str, sentence), contexts, strict=True)
            if each.neighbours
        },
    }


def _load_contexts(data: dict[str, Any], word_nodes: np.ndarray) -> list[Context]:
    sentences = [
        (file, line, tuple(words), heads and tuple(heads), relations and tuple(relations))
        for file, line, words, heads, relations in data["sentences"]
    ]
    all_nodes = array("i", word_nodes.astype(np.intc, casting="same_kind").tobytes())
    contexts, used = [], 0
    columns = (data[name] for name in ("sentence", "word_node_counts", "marks", "marked_nodes"))
    for number, count, marks, marked_nodes in zip(*columns, strict=True):
        file, line, words, heads, relations = sentences[number]
        nodes = None
        if count != _NO_WORD_NODES:
            nodes, used = all_nodes[used : used + count], used + count
        spans = tuple(Span(*mark) for mark in marks)
        beside = data.get("neighbours", {}).get(str(number))
        marked = spans, tuple(marked_nodes)
        contexts.append(
            Context(file, line, words, nodes, heads, relations, *marked, beside and tuple(beside))
        )
    if used != len(all_nodes):
        raise InputError("its words and their places in the trees do not agree")
    return contexts
