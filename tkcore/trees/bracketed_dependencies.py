"""Recognise dependency trees that a file gives in brackets, and recover their words and heads."""

import re
from collections.abc import Sequence

from tkcore.trees.brackets import UNLABELLED_ROOT, Nodes
from tkcore.trees.sentence import Dependencies
from tkcore.trees.tree import Tree

# KeLP writes LEX##cat::n, POS##NN and SYNT##nsubj.
_KELP_MARKS = re.compile(r"^(?:LEX|POS|SYNT)##|(?<=.)::\S?$")
_TOP_RELATION = re.compile(r"(?i:root)\Z|SYNT##")
_SHARE = 0.9

_Words = tuple[list[int], list[str], list[int], list[str]]  # Nodes, tags, heads and relations.


def plain_label(label: str) -> str:
    return _KELP_MARKS.sub("", label) or label


def detect_structure(name: str, trees: Sequence[Tree]) -> str | None:
    """Whether a column's trees are "grct", "lct" or "loct". None means constituents."""
    name = name.lower()
    parsed = [tree.nodes() for tree in trees]
    # The top relation is the first label in GRCT, and the last in LCT.
    for structure, words, top in (("grct", _grct_words, 0), ("lct", _lct_words, -1)):
        named = structure in name or "dep" in name
        likely = (nodes for nodes in parsed if named or _TOP_RELATION.match(nodes.labels[top]))
        if sum(words(nodes) is not None for nodes in likely) >= _SHARE * len(parsed):
            return structure
    if "loct" in name or all(nodes.labels[0].startswith("LEX##") for nodes in parsed):
        return "loct"
    return None


def recover_dependencies(tree: Tree, structure: str) -> tuple[Dependencies, list[int]] | None:
    """The dependencies and each word's node, or None if the tree lacks that structure.

    LCT and LOCT do not record where a head stands among its dependents: their words come head first.
    """
    nodes = tree.nodes()
    found = {"grct": _grct_words, "lct": _lct_words, "loct": _loct_words}[structure](nodes)
    if found is None:
        return None
    word_nodes, tags, heads, relations = found
    blank = ("",) * len(word_nodes)
    dependencies = Dependencies(
        forms=tuple(plain_label(nodes.labels[node]) for node in word_nodes),
        lemmas=blank,
        upos=blank,
        xpos=tuple(map(plain_label, tags)),
        features=blank,
        heads=tuple(heads),
        relations=tuple(map(plain_label, relations)),
        misc=blank,
    )
    return dependencies, word_nodes


def _grct_words(nodes: Nodes) -> _Words | None:
    labels, parents = nodes
    leaves = nodes.leaves()
    tags = [parents[leaf] for leaf in leaves]
    if min(tags) <= 0:
        return None
    relations = [parents[tag] for tag in tags]
    number = {relation: word for word, relation in enumerate(relations, 1)}
    above_roots = labels[0] == UNLABELLED_ROOT and 0 not in number and parents.count(0) > 1
    if len({*leaves, *tags, *relations}) != 3 * len(leaves) or len(labels) != 3 * len(leaves) + above_roots:
        return None
    heads = [number.get(parents[relation], 0) for relation in relations]
    return leaves, [labels[tag] for tag in tags], heads, [labels[relation] for relation in relations]


def _lct_words(nodes: Nodes) -> _Words | None:
    children = nodes.children()
    words = [node for node, below in enumerate(children) if below]
    for word in words:
        below = children[word]
        if len(below) < 2 or [child for child in below if not children[child]] != below[-2:]:
            return None
    number = {node: word for word, node in enumerate(words, 1)}
    tags, relations = ([nodes.labels[children[word][at]] for word in words] for at in (-2, -1))
    return (words, tags, [number.get(nodes.parents[word], 0) for word in words], relations) if words else None


def _loct_words(nodes: Nodes) -> _Words:
    blank = [""] * len(nodes.labels)
    return list(range(len(blank))), blank, [parent + 1 for parent in nodes.parents], blank
