"""Constituency trees through a view, in one pass over their brackets."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tkcore.trees.brackets import guard_backslashes, pieces_of
from tkcore.trees.columns import Column, Ints, Lists
from tkcore.trees.preorder import subtree_ends, write_trees
from tkcore.trees.tree import Tree
from tkcore.views.dependencies import with_features
from tkcore.views.labels import Annotated, LabelRules, is_coding, split_annotation
from tkcore.views.tags import shown_tag
from tkcore.views.view import MASK, View, Viewed
from tkcore.views.words import WordRules, split_lemma


def tagged_words(tree: Tree) -> list[tuple[str, str]]:
    """Each leaf with its tag, which is "" if it has none."""
    return [(tag, word or bare) for tag, word, _, bare in pieces_of(str(tree)) if word or bare]


def spoken_words(tree: Tree, view: View) -> tuple[str, ...]:
    """The leaves, with "" for each empty element."""
    is_empty = WordRules(view).is_empty
    return tuple("" if is_empty(tag, word) else word for tag, word in tagged_words(tree))


class _Leaf(NamedTuple):
    """A leaf in a view. `text` is what to write, with `size` nodes, the last of which carries the word."""

    word: str
    text: str
    size: int
    label: str = ""


class ConstituentViewer:
    """A viewer of constituents. A clause's codes may give its class away, so they go unless `with_codes`."""

    def __init__(self, view: View, *, with_codes: bool = False) -> None:
        self._view = view
        self._with_codes = with_codes
        self._rules = WordRules(view)
        self._labels = LabelRules(view.separators)
        self._leaf = lru_cache(maxsize=1 << 18)(self._decide_leaf)
        self.show_category = lru_cache(maxsize=1 << 14)(self._decide_category)

    def show(self, tree: Tree) -> Viewed | None:
        """None if the view leaves nothing of the tree."""
        pieces: list[str] = []
        words: list[str] = []
        word_nodes: list[int] = []
        # A phrase is written only once a word inside it is, so that emptied phrases vanish.
        waiting: list[str] = []
        size = 0
        for tag, word, phrase, bare in pieces_of(str(tree)):
            if phrase:
                waiting.append(" (" + self.show_category(phrase))
            elif word or bare:
                leaf = self._leaf(tag, word or bare)
                if leaf.size:
                    size += len(waiting) + leaf.size
                    pieces += waiting
                    pieces.append(leaf.text)
                    waiting.clear()
                words.append(leaf.word)
                word_nodes.append(size - 1 if leaf.size else -1)
            elif waiting:
                waiting.pop()
            else:
                pieces.append(")")
        if not size:
            return None
        text = "".join(pieces)[1:] if size > 1 else f"({pieces[0][1:]})"
        shown = Tree.trusted(guard_backslashes(text))
        return Viewed(shown, tuple(words), word_nodes)

    def show_all(self, trees: Lists) -> list[Viewed | None]:
        """As `show`, for the `label` and `depth` of many trees. Each distinct word is decided once."""
        (texts, codes), depth = trees["label"], trees["depth"]
        following = np.append(depth[1:], 0)
        is_leaf = (following <= depth) & (depth > 0)
        leaves = np.flatnonzero(is_leaf)
        is_tagged = (depth[leaves - 1] < depth[leaves]) & (following[leaves] < depth[leaves])
        tags = np.where(is_tagged, codes[leaves - 1].astype(np.int64), -1)
        pairs, pair_of = np.unique(tags * len(texts) + codes[leaves], return_inverse=True)
        tags, words = np.divmod(pairs, len(texts))
        decided = Column(
            np.fromiter(map(self._leaf, np.where(tags < 0, "", texts[tags]), texts[words]), object), pair_of
        )

        # A word is carried by its leaf or, where that is hidden, by its tag. All above a carrier is kept.
        stays = decided.passes(lambda leaf: leaf.size)
        carriers = leaves - decided.passes(lambda leaf: leaf.size and not leaf.label)
        carried = np.cumsum(np.bincount(carriers[stays] + 1, minlength=len(depth) + 1))
        kept = carried[subtree_ends(depth)] > carried[:-1]

        categories = Column.joined([Column(texts, codes[~is_leaf])]).derived(self.show_category)
        labels = np.empty(len(depth), np.int64)
        labels[~is_leaf], labels[leaves] = categories.codes, len(categories.texts) + pair_of
        written = np.append(categories.texts, decided.derived(lambda leaf: leaf.label).texts)
        shown = iter(write_trees(Column(written, labels[kept]), depth[kept]))

        before: Ints = np.cumsum(kept) - kept
        roots, owners = np.flatnonzero(depth == 0), trees.owners()[leaves]
        nodes = np.where(stays, before[carriers] - before[roots[owners]], -1)
        sentences = Lists.of(np.bincount(owners, minlength=len(roots)))
        forms = sentences.split(tuple(decided.derived(lambda leaf: leaf.word).tolist()))
        rows = zip(kept[roots].tolist(), forms, sentences.split(nodes.tolist()), strict=True)
        return [Viewed(next(shown), words, nodes) if is_left else None for is_left, words, nodes in rows]

    def show_piece(self, piece: tuple[str, ...]) -> str:
        """What the view writes for one of `pieces_of` a tree."""
        tag, word, phrase, bare = piece
        return self._leaf(tag, word or bare).text if word or bare else phrase and self.show_category(phrase)

    def show_word(self, tag: str, leaf: str) -> str:
        """The leaf's label in the view, or "" if it has none."""
        return self._leaf(tag, leaf).label

    def _decide_category(self, label: str) -> str:
        view = self._view
        label, _, features = self._annotated(label)
        if not view.function_tags:
            label = self._labels.without_function_tags(label, keep_indices=view.indices)
        elif not view.indices:
            label = self._labels.without_indices(label)
        return with_features(shown_tag(label, view), features, view.features)

    def _annotated(self, label: str) -> Annotated:
        return split_annotation(label) if self._view.annotated_tags else Annotated(label)

    def _decide_leaf(self, tag: str, leaf: str) -> _Leaf:
        view, rules = self._view, self._rules
        label: str | None
        plain_tag, tag_lemma, _ = self._annotated(tag)
        if rules.is_empty(plain_tag, leaf):
            if not view.empty_elements or (is_coding(tag) and not self._with_codes):
                return _Leaf("", "", 0)
            form, label = "", leaf if view.indices else self._labels.without_indices(leaf)
        else:
            form, lemma = split_lemma(leaf) if view.split_lemmas else (leaf, "")
            if not view.punctuation and rules.is_punctuation(plain_tag, form):
                return _Leaf(form, "", 0)
            label = rules.label(plain_tag, form, tag_lemma or lemma)
        if not tag:
            return _Leaf(form, f" {label or MASK}", 1, label=label or MASK)
        if label is None and view.words == "none":
            return _Leaf(form, f" {self.show_category(tag)}", 1)
        return _Leaf(form, f" ({self.show_category(tag)} {label or MASK})", 2, label=label or MASK)
