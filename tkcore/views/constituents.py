"""Constituency trees through a view: one in a pass over its brackets, or many as arrays."""

from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from tkcore.trees.brackets import guard_backslashes, pieces_of
from tkcore.trees.columns import Bools, Column, Ints, Lists
from tkcore.trees.preorder import subtree_ends
from tkcore.trees.tree import Tree
from tkcore.views.dependencies import with_features
from tkcore.views.labels import Annotated, LabelRules, is_coding, split_annotation
from tkcore.views.shown.coding import decided, interleaved, sums
from tkcore.views.shown.packed import Packed, narrow
from tkcore.views.tags import shown_tag
from tkcore.views.view import MASK, View, Viewed
from tkcore.views.words import WordRules, may_be_empty, split_lemma


def tagged_words(tree: Tree) -> list[tuple[str, str]]:
    """Each leaf with its tag, which is "" if it has none."""
    return [(tag, word or bare) for tag, word, _, bare in pieces_of(str(tree)) if word or bare]


def spoken_words(tree: Tree, view: View) -> tuple[str, ...]:
    """The leaves, with "" for each empty element."""
    is_empty = WordRules(view).is_empty
    return tuple("" if is_empty(tag, word) else word for tag, word in tagged_words(tree))


def leaves_of(labels: Column, depth: Ints) -> tuple[Bools, Column, Column]:
    """Which of many trees' nodes are leaves, and the `tagged_words` of those."""
    following = np.zeros_like(depth)
    following[:-1] = depth[1:]
    is_leaf = (following <= depth) & (depth > 0)
    at = np.flatnonzero(is_leaf)
    is_tagged = (depth[at - 1] < depth[at]) & (following[at] < depth[at])
    tags = decided(str, labels.at(at[is_tagged] - 1))
    codes = np.zeros(len(at), np.int32)
    codes[is_tagged] = tags.codes + np.int32(1)
    return is_leaf, Column(np.array(["", *tags.texts], object), codes), labels.at(at)


class _Leaf(NamedTuple):
    """A leaf in a view. It has `size` nodes, a `category` or a `label` or both. The last carries the word."""

    word: str
    size: int = 0
    category: str = ""
    label: str = ""

    @property
    def text(self) -> str:
        if self.size == 2:
            return f" ({self.category} {self.label})"
        return f" {self.label or self.category}" if self.size else ""


class _Leaves(NamedTuple):
    """The leaves of many trees. `lists` has each tree's `word`s, and `at` says which nodes they are."""

    lists: Lists
    at: Ints
    label: Column
    stays: Bools

    def listed(self) -> Bools:
        """Those that a context lists: not the hidden empty elements, nor any of a tree that vanishes."""
        is_left = sums(self.lists, self.stays) > 0
        return self.stays | (self.lists["word"].passes(bool) & np.repeat(is_left, self.lists.size))


class ConstituentViewer:
    """A viewer of constituents. A clause's codes may give its class away, so they go unless `with_codes`."""

    def __init__(self, view: View, *, with_codes: bool = False) -> None:
        self._view = view
        self._with_codes = with_codes
        self._rules = WordRules(view)
        self._labels = LabelRules(view.separators)
        self._annotated = split_annotation if view.annotated_tags else lru_cache(maxsize=1 << 14)(Annotated)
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

    def packed(self, trees: Lists) -> Packed:
        """As `show`, for the `label` and `depth` of many trees. Each distinct word is decided once."""
        labels, depth = trees["label"], trees["depth"].astype(np.int32)
        leaves = self._leaves(trees, labels, depth)
        # A word is carried by its leaf or, where that is hidden, by its tag. All above a carrier is kept.
        is_written = leaves.label.passes(bool)
        carriers = leaves.at - (leaves.stays & ~is_written)
        is_inner = np.ones(len(depth), bool)
        is_inner[leaves.at] = False
        kept = is_inner.copy()
        kept[leaves.at] = is_written
        if not leaves.stays.all():
            carried = np.cumsum(np.bincount(carriers[leaves.stays] + 1, minlength=len(depth) + 1))
            kept &= (carried[subtree_ends(depth)] > carried[:-1]) | np.repeat(trees.size == 1, trees.size)

        inner = np.flatnonzero(is_inner)
        categories = decided(self.show_category, labels.at(inner))
        shown = interleaved(len(depth), (inner, categories), (leaves.at, leaves.label))
        nodes = Lists.of(sums(trees, kept), label=shown.at(kept), depth=narrow(depth[kept]))
        numbers = np.cumsum(kept)[carriers] - 1 - np.repeat(nodes.start, leaves.lists.size)
        word_nodes = Lists.of(leaves.lists.size, node=narrow(np.where(leaves.stays, numbers, -1)))
        listed = leaves.listed()
        return Packed.only(nodes, words=leaves.lists.where(listed), carriers=word_nodes.where(listed))

    def words(self, trees: Lists) -> Lists:
        """Only that part of `packed`."""
        leaves = self._leaves(trees, trees["label"], trees["depth"])
        return leaves.lists.where(leaves.listed())

    def _leaves(self, trees: Lists, labels: Column, depth: Ints) -> _Leaves:
        is_leaf, tags, words = leaves_of(labels, depth)
        words = decided(str, words)
        is_hidden = tags.passes(self._hides_any_word) & ~words.passes(may_be_empty)
        hidden, others = np.flatnonzero(is_hidden), np.flatnonzero(~is_hidden)
        # Most of a vocabulary is hidden by its tags, and so can be decided as if it were one word.
        masks = Column.filled(MASK, len(hidden))
        found = decided(
            self._leaf, tags, interleaved(len(is_hidden), (hidden, masks), (others, words.at(others)))
        )
        word, size, label = (found.derived(attrgetter(name)) for name in ("word", "size", "label"))
        forms = words.at(hidden)
        if self._view.split_lemmas:
            forms = forms.compact().derived(lambda leaf: split_lemma(leaf)[0])
        word = interleaved(len(is_hidden), (hidden, forms), (others, word.at(others)))
        lists = Lists.of(sums(trees, is_leaf), word=word)
        return _Leaves(lists, np.flatnonzero(is_leaf), label, size.passes(bool))

    def _hides_any_word(self, tag: str) -> bool:
        return self._rules.hides_any_word(self._annotated(tag).tag)

    def show_piece(self, piece: tuple[str, ...]) -> str:
        """What the view writes for a phrase's label, or for a tag and its leaf."""
        return self._leaf(*piece).text if piece[1:] else self.show_category(*piece)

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

    def _decide_leaf(self, tag: str, leaf: str) -> _Leaf:
        view, rules = self._view, self._rules
        label: str | None
        plain_tag, tag_lemma, _ = self._annotated(tag)
        if rules.is_empty(plain_tag, leaf):
            if not view.empty_elements or (is_coding(tag) and not self._with_codes):
                return _Leaf("")
            form, label = "", leaf if view.indices else self._labels.without_indices(leaf)
        else:
            form, lemma = split_lemma(leaf) if view.split_lemmas else (leaf, "")
            if not view.punctuation and rules.is_punctuation(plain_tag, form):
                return _Leaf(form)
            label = rules.label(plain_tag, form, tag_lemma or lemma)
        if not tag:
            return _Leaf(form, 1, "", label or MASK)
        if label is None and view.words == "none":
            return _Leaf(form, 1, self.show_category(tag))
        return _Leaf(form, 2, self.show_category(tag), label or MASK)
