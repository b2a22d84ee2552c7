"""What a user typed: its spelling in the study, and why it may match nothing."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from tkcore.kernels.kind import Shape
from tkcore.patterns.occurrences import Occurrences
from tkcore.patterns.pattern import Feature, FlatFeature, Fragment, QueryFeature
from tkcore.queries.nearest import nearest_labels, nearest_sentence
from tkcore.trees.brackets import labels_of, root_of
from tkcore.trees.tree import Tree

_WHAT_MATCHES = {
    Shape.SUBTREES: "With this study's kernel a fragment must be a complete subtree, down to its words.",
    Shape.PRODUCTIONS: "With this study's kernel the top node needs all its children, in order, and every "
    "other node needs all or none.",
    Shape.SUBSEQUENCES: "Children may be left out, but those that are given must be in the trees' order.",
}


def respelt(fragment: Fragment, mined: Iterable[str]) -> Fragment:
    """As it is written among the `mined` fragments of its term, if it is one. Bad brackets are refused."""
    text = " ".join(filter(None, fragment.text.replace("\n", " ").replace("\t", " ").split(" ")))
    wanted, start = Tree(text), f"({root_of(text)}"
    alike = [each for each in mined if each.startswith(start)]
    if text not in alike:
        text = next((each for each in alike if Tree(each) == wanted), text)
    return replace(fragment, text=text)


def why_unmatched(occurrences: Occurrences, feature: Feature) -> str:
    """Help with a typed fragment that matches nothing."""
    if isinstance(feature, FlatFeature):
        return "No example has this feature."
    if isinstance(feature, QueryFeature):
        why = occurrences.queries.find(feature.text).results.why_none
        return why.message if why else "The query has matches, but none shares a word with an example."
    forest = occurrences.forest(feature)
    known = dict(zip(forest.labels, np.bincount(forest.dag.label).tolist(), strict=False))
    by_lower_case = {label.lower(): label for label in sorted(known)}
    for label in labels_of(feature.text):
        if label.lower() in by_lower_case and label not in known:
            return f"No tree has “{label}”, but some have “{by_lower_case[label.lower()]}”."
        if label not in known:
            nearest = nearest_sentence(nearest_labels(label, known))
            return f"No tree has “{label}”, or this study's view hides it.{nearest}"
    return f"No tree matches this fragment. {_WHAT_MATCHES[occurrences.kernel(feature).kind.shape]}"
