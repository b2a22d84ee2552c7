"""SVM-Light-TK examples: `target |BT| tree |BT| tree |ET| 1:0.5 |BV| 1:2 |EV|`."""

import re
from collections.abc import Iterable, Iterator

from tkcore.common.errors import InputError
from tkcore.common.plain import finite_number
from tkcore.formats.brackets.one_tree import read_tree
from tkcore.formats.reader import Format, InputFile, quoted
from tkcore.formats.tables.records import add_trees
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree import Tree


def parse_example(line: str) -> tuple[str, list[Tree | None], dict[str, float]]:
    """The target, the trees (None for an empty place) and the features of one line.

    Features of the first vector keep their numbers as names. Feature 7 of the second is "2:7".
    """
    target, written, vector, _ = _split_example(line)
    return target, [read_tree(text) if text else None for text in written], vector


def _split_example(line: str) -> tuple[str, list[str], dict[str, float], str]:
    target, opened, rest = line.partition("|BT|")
    trees, closed, tail = rest.partition("|ET|")
    if opened and not closed:
        raise InputError("the example is cut short: |BT| has no |ET|")
    if not opened:
        target, tail = [*line.split(maxsplit=1), "", ""][:2]
    features, _, comment = tail.partition("#")
    vector: dict[str, float] = {}
    for number, pairs in enumerate(features.replace("|EV|", " ").split("|BV|"), 1):
        vector |= parse_features(pairs.split(), prefix=f"{number}:" if number > 1 else "")
    for name in ("qid", "cost"):
        vector.pop(name, None)
    target = re.sub(r"\s(?:qid|cost):\S+", "", target).strip()
    return target, [text.strip() for text in trees.split("|BT|")] if opened else [], vector, comment.strip()


def parse_features(pairs: Iterable[str], prefix: str = "") -> dict[str, float]:
    features = {}
    for pair in pairs:
        name, _, written = pair.rpartition(":")
        if not name or (value := finite_number(written)) is None:
            raise InputError(f"{quoted(pair)} is not a feature of the form name:number")
        features[prefix + name] = value
    return features


def example_lines(file: InputFile) -> Iterator[tuple[int, str]]:
    for number, line in file.progress.track(list(enumerate(file.text.split("\n"), 1))):
        if line.strip() and not line.startswith("#"):
            yield number, line


def recognises(file: InputFile) -> bool:
    return "|BT|" in file.head and "|ET|" in file.text


def read(file: InputFile) -> Iterator[Sentence]:
    if file.head.startswith("SVM-light Version"):
        raise InputError("this is a trained SVM-Light-TK model, not a corpus; import it as a model instead")
    for number, line in example_lines(file):
        with file.skipping(number):
            if "|BT|" not in line:
                raise InputError(f"the line has no tree between |BT| and |ET|: {quoted(line)}")
            target, written, vector, comment = _split_example(line)
            metadata = {key: value for key, value in (("label", target), ("comment", comment)) if value}
            sentence = Sentence(file.name, number, metadata=metadata, vector=vector or None)
            names = ["tree", *(f"tree{place}" for place in range(2, len(written) + 1))]
            add_trees(file, sentence, dict(zip(names, written, strict=True)))
            yield sentence


FORMAT = Format("svmlight", "SVM-Light-TK examples", recognises, read)
