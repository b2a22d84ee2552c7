"""Dependencies as trees (Croce, Moschitti and Basili 2011), through a view.

GRCT: `(nsubj (det (DET the)) (NOUN cat))`. LCT: `(cat (the DET det) NOUN nsubj)`. LOCT: `(cat the)`.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from tkcore.trees.brackets import UNLABELLED_ROOT, guard_backslashes, safe_label
from tkcore.trees.columns import Bools, Column, Lists
from tkcore.trees.sentence import Dependencies
from tkcore.trees.tree import Tree
from tkcore.views.shown.coding import decided, interleaved, sums
from tkcore.views.shown.layout import lay_out
from tkcore.views.shown.packed import Packed, narrow
from tkcore.views.tags import shown_relation, shown_tag
from tkcore.views.view import MASK, View, Viewed
from tkcore.views.words import WordRules

WORD_FIELDS = ("forms", "lemmas", "upos", "xpos", "features", "relations")
_FEATURE = re.compile(r"[^|\s]+")


def feature_names(features: str) -> list[str]:
    """`Case=Nom|Number=Sing` has Case and Number. A feature without `=` is its own name."""
    return [feature.partition("=")[0] for feature in _FEATURE.findall(features)]


def with_features(tag: str, features: str, names: Sequence[str]) -> str:
    """The tag, joined by those of a word's features that are named."""
    chosen = {name.lower() for name in names}
    found = [item for item in _FEATURE.findall(features) if item.partition("=")[0].lower() in chosen]
    return "|".join([tag, *found])


class DependencyViewer:
    """A viewer of dependencies."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._rules = WordRules(view)
        self._word = lru_cache(maxsize=1 << 18)(self._rules.label)
        self._is_mark = lru_cache(maxsize=1 << 18)(self._rules.is_punctuation)
        self._tag = lru_cache(maxsize=1 << 14)(self._decide_tag)
        self._relation = lru_cache(maxsize=1 << 10)(lambda relation: shown_relation(relation or "dep", view))

    def show(self, sentence: Dependencies, structure: str, marker: str | None = None) -> Viewed | None:
        """None if the view leaves no word. A task's own relation, the `marker`, is never replaced."""
        coarse = list(map(either_tag, sentence.upos, sentence.xpos))
        dependents = _dependents(sentence.heads, self._kept(sentence, coarse))
        if not dependents[-1]:
            return None
        words = list(map(self._word, coarse, sentence.forms, sentence.lemmas))
        tags = list(map(self._tag, sentence.upos, sentence.xpos, sentence.features))
        relations = [name if name == marker else self._relation(name) for name in sentence.relations]
        if structure == "grct":
            if self._view.words == "none":
                own = [" " + tag for tag in tags]
            else:
                own = [f" ({tag} {word or MASK})" for tag, word in zip(tags, words, strict=True)]
            tree, word_nodes = _written(dependents, relations, own, in_order=True)
        else:
            # These trees hang on their words, so a hidden word shows its tag.
            shown = [word or f"[{tag}]" for word, tag in zip(words, tags, strict=True)]
            own = list(map(" {} {}".format, tags, relations)) if structure == "lct" else [""] * len(tags)
            tree, word_nodes = _written(dependents, shown, own, in_order=False)
        return Viewed(tree, sentence.forms, word_nodes, sentence.heads, sentence.relations)

    def packed(self, parses: Lists, structure: str) -> Packed:
        """As `show`, for the fields of many sentences' `Dependencies`. Each distinct word is decided once."""
        view, kept = self._view, self._all_kept(parses)
        forms, upos, xpos = (parses[name].at(kept) for name in ("forms", "upos", "xpos"))
        # A field that the view does not read would only multiply the combinations.
        blank = Column(np.array([""], object), np.zeros(len(forms.codes), np.uint8))
        lemmas = parses["lemmas"].at(kept) if view.lemma else blank
        words = decided(self._word, decided(either_tag, upos, xpos), forms, lemmas)
        tags = decided(self._tag, upos, xpos, parses["features"].at(kept) if view.features else blank)
        relations = decided(self._relation, parses["relations"].at(kept))
        if structure == "grct":
            top, own = (
                relations,
                [tags, words.derived(lambda word: word or MASK)][: 1 + (view.words != "none")],
            )
        else:
            top = decided(lambda word, tag: word or f"[{tag}]", words, tags)
            own = [tags, relations] if structure == "lct" else []

        places = lay_out(parses, kept, len(own), in_order=structure == "grct")
        root = Column.filled(UNLABELLED_ROOT, len(places.roots))
        below = ((places.own + number, each) for number, each in enumerate(own))
        label = interleaved(len(places.depth), (places.roots, root), (places.tops, top), *below)
        nodes = Lists.of(places.sizes, label=label, depth=narrow(places.depth))
        carriers = np.full(len(kept), -1)
        carriers[kept] = places.own + len(own) - 1 if structure == "grct" else places.tops
        carriers[kept] -= np.repeat(nodes.start, parses.size)[kept]
        is_left = np.repeat(nodes.size > 0, parses.size)
        arcs = Lists.of(parses.size, head=narrow(parses["heads"]), relation=parses["relations"])
        return Packed.only(
            nodes,
            words=Lists.of(parses.size, word=parses["forms"]).where(is_left),
            carriers=Lists.of(parses.size, node=narrow(carriers)).where(is_left),
            arcs=arcs.where(is_left),
        )

    def words(self, parses: Lists) -> Lists:
        """Only that part of `packed`."""
        is_left = sums(parses, self._all_kept(parses)) > 0
        return Lists(parses.start, parses.size * is_left, {"word": parses.fields["forms"]})

    def show_word(self, word: tuple[str, ...], structure: str) -> tuple[str | None, ...]:
        """All that the view decides about a word with these `WORD_FIELDS`, or nothing if it is dropped."""
        form, lemma, upos, xpos, features, relation = word
        if not self._view.punctuation and self.is_punctuation(upos or xpos, form, relation):
            return ()
        label = self._word(upos or xpos, form, lemma)
        if structure == "loct":
            return (label,) if label else (label, self._tag(upos, xpos, features))
        return label, self._tag(upos, xpos, features), self._relation(relation)

    def is_punctuation(self, tag: str, form: str, relation: str) -> bool:
        return relation == "punct" or self._is_mark(tag, form)

    def _kept(self, sentence: Dependencies, tags: list[str]) -> list[bool]:
        if self._view.punctuation:
            return [True] * len(tags)
        words = zip(tags, sentence.forms, sentence.relations, strict=True)
        return [not self.is_punctuation(*word) for word in words]

    def _all_kept(self, parses: Lists) -> Bools:
        if self._view.punctuation:
            return np.ones(parses.size.sum(), bool)
        tags = decided(either_tag, parses["upos"], parses["xpos"])
        is_mark = decided(self._is_mark, tags, parses["forms"]).passes(bool)
        return ~(is_mark | parses["relations"].passes("punct".__eq__))

    def _decide_tag(self, upos: str, xpos: str, features: str) -> str:
        tag = (xpos or upos if self._view.tags == "native" else upos or xpos) or "X"
        return safe_label(with_features(shown_tag(tag, self._view), features, self._view.features))


def either_tag(upos: str, xpos: str) -> str:
    return upos or xpos


def _dependents(heads: Sequence[int], kept: Sequence[bool]) -> list[list[int]]:
    """Each word's dependents in order, then the roots. A dropped word's dependents pass to its head."""
    dependents: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        if kept[word]:
            while head and not kept[head - 1]:
                head = heads[head - 1]
            dependents[head - 1].append(word)
    return dependents


def _written(
    dependents: list[list[int]], tops: list[str], own: list[str], *, in_order: bool
) -> tuple[Tree, list[int]]:
    """The tree and each word's node. Several roots hang from one more node.

    Below a word's top stand its dependents and its `own` nodes, which are written with a space before each.
    `in_order` puts those where the word stands, and the last of them carries it. Else they come at the end.
    """
    pending: list[int | None] = [*reversed(dependents[-1])]  # None closes a bracket, and ~word is its own.
    pieces, size, word_nodes = [], 0, [-1] * len(tops)
    if len(pending) > 1:
        pending, pieces, size = [None, *pending], [f" ({UNLABELLED_ROOT}"], 1
    while pending:
        word = pending.pop()
        if word is None:
            pieces.append(")")
        elif word < 0:
            pieces.append(own[~word])
            size += own[~word].count(" ")
            if in_order:
                word_nodes[~word] = size - 1
        else:
            word_nodes[word], below = size, dependents[word]
            size += 1
            if not (below or own[word] or size == 1):
                pieces.append(" " + tops[word])
                continue
            pieces.append(" (" + tops[word])
            if below:
                at = bisect(below, word) if in_order else len(below)
                pending += (None, *reversed(below[at:]), ~word, *reversed(below[:at]))
            else:
                pending += (None, ~word)
    return Tree.trusted(guard_backslashes("".join(pieces)[1:])), word_nodes
