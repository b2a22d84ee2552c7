"""Dependency trees as arrays over their words. As in Grew, an anchor before the first word heads the root."""

from functools import cached_property

import numpy as np

from tkcore.queries.index.base import Index
from tkcore.trees.columns import Column, Ints, Lists
from tkcore.trees.table import Sentences

ANCHOR_FORM = "__0__"
# No feature's name has a space, so a request cannot mistake these columns for features.
RELATION = "the relation"
RELATION_PIECES = {"1": "the relation's type", "2": "the relation's subtype", "deep": "the deep relation"}
FEATURES = "the features"
MISC = "the MISC column"
# What stands before a key of the sentence's metadata, and before a key that is to be read from MISC.
META, IN_MISC = "meta.", "__MISC__"
_FIELDS = {
    "form": "forms",
    "lemma": "lemmas",
    "upos": "upos",
    "xpos": "xpos",
    FEATURES: "features",
    MISC: "misc",
    RELATION: "relations",
}


def feature_name(written: str) -> str:
    """Grew writes the layered feature `Number[psor]` as `Number__psor`."""
    return written.replace("[", "__").removesuffix("]")


def features_of(bundle: str) -> dict[str, str]:
    pairs = (feature.partition("=") for feature in bundle.split("|") if feature)
    return {feature_name(name): value or name for name, _, value in pairs}


def _relation_pieces(relation: str) -> dict[str, str]:
    surface, _, deep = relation.partition("@")
    main, _, subtype = surface.partition(":")
    return dict(zip(RELATION_PIECES.values(), (main, subtype, deep), strict=True))


class DependencyIndex(Index):
    kind = "dependency"

    def __init__(self, words: Lists, sentences: Sentences, *, structure: str, has_word_order: bool) -> None:
        """`structure` is the bracketed form that these trees are shown in unless a view chooses another.

        `words` has the fields of `Dependencies` for each of the `sentences`.
        """
        is_parsed = words.size > 0
        super().__init__(words.size + is_parsed)
        self.structure = structure
        self.has_word_order = has_word_order
        self._sentences = sentences.only("metadata")
        anchors = (np.cumsum(words.size) - words.size)[is_parsed]
        self._columns = {
            name: words[field].inserted(anchors, ANCHOR_FORM if name == "form" else "")
            for name, field in _FIELDS.items()
        }
        within = np.insert(words["heads"], anchors, -1)
        self.head: Ints = np.where(within < 0, -1, within + self.starts[self.sentence_of])
        self.is_word = self.head >= 0

    @cached_property
    def dependents_window(self) -> tuple[Ints, Ints]:
        """For each node, its first dependent and the node after its last."""
        words = np.flatnonzero(self.head >= 0).astype(np.int32)
        low = np.full_like(self.head, len(self.head))
        high = np.zeros_like(self.head)
        np.minimum.at(low, self.head[words], words)
        np.maximum.at(high, self.head[words], words + 1)
        return low, high

    @cached_property
    def preorder(self) -> tuple[Ints, Ints]:
        """For each node, its number in a walk from the top, and the first number after its subtree."""
        heads = self.head.tolist()
        top_down = np.argsort(self._depths(), kind="stable")[np.count_nonzero(self.head < 0) :].tolist()
        sizes = [1] * len(heads)
        for word in reversed(top_down):
            sizes[heads[word]] += sizes[word]
        numbers = list(range(len(heads)))
        taken = [1] * len(heads)
        for word in top_down:
            head = heads[word]
            numbers[word] = numbers[head] + taken[head]
            taken[head] += sizes[word]
        first = np.array(numbers, np.int32)
        return first, first + np.array(sizes, np.int32)

    def _depths(self) -> Ints:
        """Each round doubles how far up a node has looked."""
        depths = (self.head >= 0).astype(np.int32)
        above = np.where(self.head < 0, np.arange(len(self.head)), self.head)
        while depths[above].any():
            depths = depths + depths[above]
            above = above[above]
        return depths

    def column(self, name: str) -> Column:
        if name in self._columns:
            return self._columns[name]
        if name in RELATION_PIECES.values():
            return self._columns[RELATION].derived(lambda relation: _relation_pieces(relation)[name])
        if name.startswith(META):
            key, known = name.removeprefix(META), self._sentences
            by_sentence = known.column("id") if key == "sent_id" else known.metadata_column(key)
            return by_sentence.at(self.sentence_of)
        bundles = self._columns[FEATURES if name in self._keys[FEATURES] else MISC]
        return bundles.derived(lambda bundle: features_of(bundle).get(name.removeprefix(IN_MISC), ""))

    @cached_property
    def _keys(self) -> dict[str, set[str]]:
        return {name: set().union(*map(features_of, self._columns[name].texts)) for name in (FEATURES, MISC)}

    def feature_names(self) -> list[str]:
        """Those that some word has, starting with form, lemma, upos and xpos."""
        basic = [name for name in ("form", "lemma", "upos", "xpos") if any(self._columns[name].texts)]
        return basic + sorted(self._keys[FEATURES] | self._keys[MISC])

    def value(self, node: int, name: str) -> str:
        """A word's form, lemma, upos, xpos, feature or `RELATION`, and "" if it has none."""
        if node < 0:
            return ""
        column = self.column(name)
        return column.texts[column.codes[node]]

    def label(self, node: int) -> str:
        return self.value(node, "upos") or self.value(node, "xpos")

    def place(self, node: int) -> int | None:
        if node < 0 or self.head[node] < 0:
            return None
        return int(node - self.starts[self.sentence_of[node]] - 1)

    def positions(self, node: int, *, subtree: bool = True) -> list[int]:
        if node < 0 or not subtree:
            place = self.place(node)
            return [] if place is None else [place]
        sentence = self.sentence_of[node]
        first, after = self.preorder
        numbers = first[self.starts[sentence] + 1 : self.starts[sentence + 1]]
        return np.flatnonzero((first[node] <= numbers) & (numbers < after[node])).tolist()

    def sentence_words(self, sentence: int) -> list[str]:
        forms = self._columns["form"]
        return forms.texts[forms.codes[self.starts[sentence] + 1 : self.starts[sentence + 1]]].tolist()
