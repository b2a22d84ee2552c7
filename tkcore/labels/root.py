"""Classes that are written in the trees themselves: at the top node, or at every node."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tkcore.trees.brackets import categories_of, with_categories
from tkcore.trees.columns import Column, Lists
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import Sentences
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import spread

BLANK_CATEGORY = "X"
_WRAPPERS = ("ROOT", "TOP", "VROOT")
_SENTIMENT = re.compile(r"[-+]?\d+(\.\d+)?|(very.?)?(pos(itive)?|neg(ative)?|neu(tral)?)", re.IGNORECASE)


def root_labels(table: Sentences, source: str) -> Column:
    """Each sentence's top node below any ROOT or TOP. Its first three nodes tell which that is."""

    def top(labels: tuple[str, ...], depths: tuple[int, ...]) -> str:
        return labels[labels[0] in _WRAPPERS and depths == (0, 1, 2)] if labels else ""

    lacks = np.repeat(~table.has_tree(source), table.nodes.size)
    trees = table.nodes.where(lacks | table.nodes["source"].passes(source.__eq__))
    _, labels, depths = Lists(trees.start, np.minimum(trees.size, 3), trees.fields).tuples()
    return Column.of(map(top, labels, depths))


def labels_every_node(sentences: Sequence[Sentence], source: str = "") -> bool:
    """Whether every node has a class in place of a category, as in a sentiment treebank."""
    sample = Sentences.of(spread(sentences, 300))
    trees = (each.trees.get(source) or next(iter(each.trees.values()), "") for each in sample.only("nodes"))
    categories = {label for tree in trees for label in categories_of(str(tree))} - {"ROOT", "TOP"}
    if categories and all(map(_SENTIMENT.fullmatch, categories)):
        return True
    roots = set(root_labels(sample, source).texts)
    return len(roots) > 1 and categories <= roots


def hide_labels(sentences: Sentences, labelled_nodes: str | None) -> Sentences:
    """With X where their trees spell out the class: at the "root", at "all" nodes, or nowhere."""
    if not labelled_nodes:
        return sentences

    def blanked(line: str) -> Tree:
        top = line.startswith(tuple(f"({wrapper} (" for wrapper in _WRAPPERS))
        hidden = with_categories(
            line, lambda node, label: BLANK_CATEGORY if labelled_nodes == "all" or node == top else label
        )
        return Tree.trusted(hidden)

    return Sentences.of(
        replace(each, trees={name: blanked(str(tree)) for name, tree in each.trees.items()})
        for each in sentences
    )
