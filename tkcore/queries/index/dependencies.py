"""Dependency trees as arrays over their words. As in Grew, an anchor before the first word heads the root."""

from functools import cached_property

import numpy as np

from tkcore.queries.index.base import Index
from tkcore.trees.columns import Bools, Column, Ints, Lists
from tkcore.trees.preorder import by_depth
from tkcore.trees.table import Arrays, Keeper, Sentences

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

    def __init__(
        self, words: Lists, sentences: Sentences, keeper: Keeper, *, structure: str, has_word_order: bool
    ) -> None:
        """`structure` is the bracketed form that these trees are shown in unless a view chooses another.

        `words` has the fields of `Dependencies` for each of the `sentences`.
        """
        super().__init__(words.size + (words.size > 0))
        self.structure = structure
        self.has_word_order = has_word_order
        self._words, self._sentences, self._keeper = words, sentences.only("metadata"), keeper
        self._anchors = (np.cumsum(words.size) - words.size)[words.size > 0]
        self._columns: dict[str, Column] = {}
        kept = keeper("nodes", self._nodes)
        self.sentence_of, self._is_word = kept["sentence_of"], kept["is_word"]
        self.head: Ints = kept["head"]
        # For each node, its first dependent and the node after its last.
        self.dependents_window: tuple[Ints, Ints] = kept["low"], kept["high"]

    @property
    def is_word(self) -> Bools:
        return self._is_word

    def _nodes(self) -> Arrays:
        sentence_of = self._sentences_of_nodes()
        within = np.insert(self._words["heads"], self._anchors, -1)
        is_word = within >= 0
        head = np.where(is_word, within + self.starts[sentence_of], -1)
        words = np.flatnonzero(is_word).astype(np.int32)
        low, high = np.full_like(head, len(head)), np.zeros_like(head)
        np.minimum.at(low, head[words], words)
        np.maximum.at(high, head[words], words + 1)
        return {"sentence_of": sentence_of, "is_word": is_word, "head": head, "low": low, "high": high}

    @cached_property
    def preorder(self) -> tuple[Ints, Ints]:
        """For each node, its number in a walk from the top, and the first number after its subtree."""
        kept = self._keeper("preorder", self._walk)
        return kept["first"], kept["after"]

    def _walk(self) -> Arrays:
        head, depths = self.head, self._depths()
        levels = np.split(by_depth(depths), np.cumsum(np.bincount(depths))[:-1])[1:]
        sizes = np.ones(len(head), np.int32)
        for level in reversed(levels):
            np.add.at(sizes, head[level], sizes[level])
        # A word comes after its head and the subtrees of its earlier sisters.
        sisters = np.argsort(head, kind="stable")
        earlier = np.cumsum(sizes[sisters]) - sizes[sisters]
        earlier -= np.maximum.accumulate(earlier * (np.diff(head[sisters], prepend=-2) > 0))
        steps = np.empty_like(sizes)
        steps[sisters] = earlier + 1
        first = np.arange(len(head), dtype=np.int32)
        for level in levels:
            first[level] = first[head[level]] + steps[level]
        return {"first": first, "after": first + sizes}

    def _depths(self) -> Ints:
        """Each round doubles how far up a node has looked."""
        depths = (self.head >= 0).astype(np.int32)
        above = np.where(self.head < 0, np.arange(len(self.head)), self.head)
        while depths[above].any():
            depths = depths + depths[above]
            above = above[above]
        return depths

    def column(self, name: str) -> Column:
        if name not in self._columns:
            self._columns[name] = self._column(name)
        return self._columns[name]

    def _column(self, name: str) -> Column:
        if name in _FIELDS:
            return self._words[_FIELDS[name]].inserted(self._anchors, ANCHOR_FORM if name == "form" else "")
        if name in RELATION_PIECES.values():
            return self.column(RELATION).derived(lambda relation: _relation_pieces(relation)[name])
        if name.startswith(META):
            key, known = name.removeprefix(META), self._sentences
            by_sentence = known.column("id") if key == "sent_id" else known.metadata_column(key)
            return by_sentence.at(self.sentence_of)
        key = name.removeprefix(IN_MISC)
        start = key.partition("__")[0]  # It is far quicker to see that a bundle lacks this than to cut it up.
        bundles = self.column(FEATURES if name in self._features else MISC)
        return bundles.derived(lambda bundle: features_of(bundle).get(key, "") if start in bundle else "")

    @cached_property
    def _features(self) -> set[str]:
        return set().union(*map(features_of, self.column(FEATURES).texts))

    @cached_property
    def _misc_keys(self) -> set[str]:
        return set().union(*map(features_of, self.column(MISC).texts))

    def feature_names(self) -> list[str]:
        """Those that some word has, starting with form, lemma, upos and xpos."""
        basic = [name for name in ("form", "lemma", "upos", "xpos") if any(self.column(name).texts)]
        return basic + sorted(self._features | self._misc_keys)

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
        forms = self.column("form")
        return forms.texts[forms.codes[self.starts[sentence] + 1 : self.starts[sentence + 1]]].tolist()
