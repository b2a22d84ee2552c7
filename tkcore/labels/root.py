"""Classes that are written in the trees themselves: at the top node, or at every node."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tkcore.trees.brackets import categories_of, with_categories
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import Sentences
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import spread

BLANK_CATEGORY = "X"
_WRAPPERS = ("(ROOT (", "(TOP (", "(VROOT (")
_SENTIMENT = re.compile(r"[-+]?\d+(\.\d+)?|(very.?)?(pos(itive)?|neg(ative)?|neu(tral)?)", re.IGNORECASE)
_START = 300  # Characters, which hold the top two labels.


def _brackets(sentence: Sentence, source: str) -> str:
    return str(sentence.trees.get(source) or next(iter(sentence.trees.values()), ""))


def _top_node(line: str) -> int:
    return int(line.startswith(_WRAPPERS))


def root_label(sentence: Sentence, source: str) -> str:
    """The top node below any ROOT or TOP."""
    line = _brackets(sentence, source)
    return next(iter(categories_of(line[:_START])[_top_node(line) :]), "")


def labels_every_node(sentences: Sequence[Sentence], source: str = "") -> bool:
    """Whether every node has a class in place of a category, as in a sentiment treebank."""
    sample = spread(sentences, 300)
    categories = {label for sentence in sample for label in categories_of(_brackets(sentence, source))}
    categories -= {"ROOT", "TOP"}
    if categories and all(map(_SENTIMENT.fullmatch, categories)):
        return True
    roots = {root_label(sentence, source) for sentence in sample}
    return len(roots) > 1 and categories <= roots


def hide_labels(sentences: Sentences, labelled_nodes: str | None) -> Sentences:
    """With X where their trees spell out the class: at the "root", at "all" nodes, or nowhere."""
    if not labelled_nodes:
        return sentences

    def blanked(line: str) -> Tree:
        top = _top_node(line)
        hidden = with_categories(
            line, lambda node, label: BLANK_CATEGORY if labelled_nodes == "all" or node == top else label
        )
        return Tree.trusted(hidden)

    return Sentences.of(
        replace(each, trees={name: blanked(str(tree)) for name, tree in each.trees.items()})
        for each in sentences
    )
