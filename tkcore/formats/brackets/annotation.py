"""Tell by their shape the trees in which a corpus's notes stand where only words should."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tkcore.common.errors import InputError
from tkcore.formats.reader import quoted
from tkcore.trees.columns import Ints
from tkcore.trees.preorder import write_trees
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import Sentences

_SAMPLE = 20
_LONGEST_TREE = 20_000
_WORD = re.compile(r"\(([^ ()]++) [^()]++(?:\)|\(([A-Za-z][^ ()]*+) [^()]++\))")
_WORD_THEN_NODE = re.compile(r" [^ ()]++ \(")
# A node beside the sentence, with only keys and values below it, of which one is an id or an address.
_NOTES = r"(\((?:[^()]|\([^()]*+\))*+\))"
_ID = re.compile(r" [^ ()]*?\w[-.,_:/]++[^ ()]*?\d")
_BESIDE_THE_SENTENCE = re.compile(rf"\(ROOT (?:{_NOTES} \([^ ()]++ \(.*|\([^ ()]++ \(.*\) {_NOTES})\)")


def refuse_annotated_words(sentences: Sequence[Sentence]) -> None:
    """Labels do not tell: `META` is one corpus's header and another's phrase."""
    if isinstance(sentences, Sentences):
        nodes = sentences.nodes.take(slice(_SAMPLE))
        if not _may_be_annotated(nodes["depth"]):
            return
        trees, line = write_trees(nodes["label"], nodes["depth"]), int(sentences.entries["line"][0])
    else:
        trees = [tree for each in sentences[:_SAMPLE] for tree in each.trees.values()]
        line = sentences[0].line if sentences else 0
    lines = [str(tree)[:_LONGEST_TREE] for tree in trees]
    if node := _beside_each_word(" ".join(lines)) or _beside_each_sentence(lines):
        raise InputError(
            f"the words cannot be told from their annotation: {quoted(node)} would be read as part of the "
            "sentence. Delete such nodes, or put them under a node called METADATA",
            line=line,
        )


def _may_be_annotated(depth: Ints) -> bool:
    """Whether some word has a sister, or every root has several daughters."""
    daughters = np.bincount(np.cumsum(depth == 0)[depth == 1])[1:]
    return bool((depth[1:] == depth[:-1]).any() or (len(daughters) and (daughters >= 2).all()))


def _beside_each_word(text: str) -> str | None:
    """As in `(N hestar (lemma hestur))`: a label that follows most words, and stands nowhere else."""
    words = _WORD.findall(text) if _WORD_THEN_NODE.search(text) else []
    for label, count in Counter(note for _, note in words if note).most_common(1):
        varied = len({tag for tag, note in words if note == label}) > 1
        if varied and count > len(words) / 2 and count >= 0.9 * text.count(f"({label} "):
            return re.findall(rf"\({re.escape(label)} [^()]++\)", text)[0]
    return None


def _beside_each_sentence(lines: Sequence[str]) -> str | None:
    nodes = []
    for line in lines:
        found = _BESIDE_THE_SENTENCE.fullmatch(line)
        if not found or not _ID.search((found[1] or found[2])[:500]):
            return None
        nodes.append(found[1] or found[2])
    return nodes[0] if len(set(nodes)) > 1 and len({node.split()[0] for node in nodes}) == 1 else None
