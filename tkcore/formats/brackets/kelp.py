"""KeLP examples: `label |BT:name| tree |ET| |BV:name| word:1.0 |EV| |BS:name| text |ES|`."""

import re
from collections import Counter
from collections.abc import Iterator

from tkcore.common.errors import InputError
from tkcore.formats.brackets.svmlight import example_lines, parse_features
from tkcore.formats.reader import Format, InputFile
from tkcore.formats.tables.records import add_trees
from tkcore.trees.sentence import Sentence

_BEGIN = re.compile(r"\|B([A-Z]{1,3})(?::([^|\s]*+))?\|")
_NAMED_TREE = re.compile(r"\|BT:[^|\s]*+\|")


def recognises(file: InputFile) -> bool:
    return bool(_NAMED_TREE.search(file.head))


def read(file: InputFile) -> Iterator[Sentence]:
    first_tree = None
    for number, line in example_lines(file):
        with file.skipping(number):
            sentence, trees = _example(file, number, line)
            # Representations come in any order, so the file's first tree is the default throughout.
            first_tree = first_tree or next(iter(trees))
            add_trees(file, sentence, {first_tree: ""} | trees)
            yield sentence


def _example(file: InputFile, number: int, line: str) -> tuple[Sentence, dict[str, str]]:
    trees: dict[str, str] = {}
    metadata: dict[str, str] = {}
    vector: dict[str, float] = {}
    for kind, name, body in _representations(line):
        if kind == "T":
            trees[name] = body
        elif kind == "V":
            vector |= parse_features(body.split(), prefix=f"{name}:")
        elif kind == "DV":
            values = enumerate(body.replace(",", " ").split(), 1)
            vector |= parse_features((f"{at}:{value}" for at, value in values), prefix=f"{name}:")
        else:
            metadata[name] = body
    if not trees:
        raise InputError("the example has no tree")
    if label := " ".join(line.partition("|")[0].split()):
        metadata["label"] = label
    return Sentence(file.name, number, metadata=metadata, vector=vector or None), trees


def _representations(line: str) -> Iterator[tuple[str, str, str]]:
    """Kind, name and content. In a pair of examples, the second one's names end in 2."""
    position = 0
    seen: Counter[str] = Counter()
    while begin := _BEGIN.search(line, position):
        position = line.find(f"|E{begin[1]}|", begin.end())
        if position < 0:
            raise InputError(f"the example is cut short: {begin[0]} has no |E{begin[1]}|")
        name = begin[2] or begin[1].lower()
        seen[name] += 1
        numbered = f"{name}{seen[name]}" if seen[name] > 1 else name
        yield begin[1], numbered, line[begin.end() : position].strip()


FORMAT = Format("kelp", "KeLP examples", recognises, read)
