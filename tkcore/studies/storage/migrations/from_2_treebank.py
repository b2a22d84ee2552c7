"""A treebank's members from format 2 to format 3."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from tkcore.reading.options import ReadOptions
from tkcore.studies.storage.archive import Members
from tkcore.studies.storage.migrations.rewritten import Json, Makers, Rewritten
from tkcore.studies.storage.schema import load
from tkcore.studies.storage.sentences import dump_sentences, member_names
from tkcore.studies.storage.trees import checked_trees
from tkcore.trees.sentence import Dependencies, Sentence
from tkcore.trees.table import Sentences

_EXAMPLES, _SENTENCES = "examples.json.gz", "sentences.json.gz"
_SAMPLE = re.compile(r"Using a random sample of [\d,]+ of the ([\d,]+) trees")


def with_treebanks_3(old: Members) -> Members:
    makers: Makers = {}
    for folder in (name.removesuffix(_EXAMPLES) for name in old.names if name.endswith(_EXAMPLES)):
        makers[folder + _EXAMPLES] = partial(_examples_3, old, folder)
        arrays = cache(partial(_sentences_3, old, folder))
        makers |= {folder + name: partial(_member, arrays, name) for name in member_names()}
    return Rewritten(old, makers, gone=[name for name in old.names if name.endswith(_SENTENCES)])


def _member(members: Callable[[], Json], name: str) -> Any:
    return members()[name]


def _examples_3(old: Members, folder: str) -> Json:
    """Format 2 told of a sample only in a warning."""
    examples: Json = old.value(folder + _EXAMPLES)
    found = next(filter(None, map(_SAMPLE.match, examples["warnings"])), None)
    return examples | {"sampled_from": found and int(found[1].replace(",", ""))}


def _sentences_3(old: Members, folder: str) -> Json:
    """Format 2 held them as JSON, and without the column MISC."""
    data: Json = old.value(folder + _SENTENCES)
    trees = list(_mappings(data["trees"], checked_trees(data["trees"]["values"])))
    if not any(trees) and not any(data["dependencies"]):
        trees = _trees_of_examples(old.value(folder + _EXAMPLES)) or trees
    columns = (
        *(data[name] for name in ("file", "line", "id", "document")),
        _mappings(data["metadata"], data["metadata"]["values"]),
        trees,
        (each and Dependencies._make([*each, [""] * len(each[0])]) for each in data["dependencies"]),
        *(data[name] for name in ("vector", "frames", "relation")),
    )
    return dump_sentences(Sentences.of(Sentence(*row) for row in zip(*columns, strict=True)))


def _trees_of_examples(examples: Json) -> list[Json]:
    """Format 1 kept no annotation. An example's tree stands for it if nothing was cut, hidden or rebuilt."""
    options = load(examples["options"], ReadOptions)
    source = options.sources[0] if options.sources else None
    is_whole = examples["units"] is None and not options.labelled_nodes and options.view.keeps_brackets()
    if not (source and is_whole and source.written in ("constituents", options.view.structure)):
        return []
    by_row = dict(zip(examples["sentence_rows"], checked_trees(examples["trees"]), strict=True))
    return [{source.name: by_row[row]} for row in range(len(by_row))]


def _mappings(data: Json, values: Sequence[Any]) -> Iterator[Json]:
    for row in data["rows"]:
        yield {data["keys"][key]: values[value] for key, value in zip(row[::2], row[1::2], strict=True)}
