"""Dependencies as trees (Croce, Moschitti and Basili 2011), through a view.

GRCT: `(nsubj (det (DET the)) (NOUN cat))`. LCT: `(cat (the DET det) NOUN nsubj)`. LOCT: `(cat the)`.
"""

import re
from bisect import bisect
from collections.abc import Sequence
from functools import lru_cache

from tkcore.trees.brackets import UNLABELLED_ROOT, guard_backslashes, safe_label
from tkcore.trees.sentence import Dependencies
from tkcore.trees.tree import Tree
from tkcore.views.tags import shown_relation, shown_tag
from tkcore.views.view import MASK, View, Viewed
from tkcore.views.words import WordRules

_FEATURE = re.compile(r"[^|\s]+")


def feature_names(features: str) -> list[str]:
    """`Case=Nom|Number=Sing` has Case and Number. A feature without `=` is its own name."""
    return [feature.partition("=")[0] for feature in _FEATURE.findall(features)]


def distinct_words(parse: Dependencies) -> set[tuple[str, ...]]:
    """Each word with all its fields but its head."""
    return set(
        zip(parse.forms, parse.lemmas, parse.upos, parse.xpos, parse.features, parse.relations, strict=True)
    )


def with_features(tag: str, features: str, names: Sequence[str]) -> str:
    """The tag, joined by those of a word's features that are named."""
    chosen = {name.lower() for name in names}
    found = [item for item in _FEATURE.findall(features) if item.partition("=")[0].lower() in chosen]
    return "|".join([tag, *found])


class DependencyViewer:
    def __init__(self, view: View) -> None:
        self._view = view
        self._rules = WordRules(view)
        self._word = lru_cache(maxsize=1 << 18)(self._rules.label)
        self._tag = lru_cache(maxsize=1 << 14)(self._decide_tag)
        self._relation = lru_cache(maxsize=1 << 10)(lambda relation: shown_relation(relation or "dep", view))

    def show(self, sentence: Dependencies, structure: str, marker: str | None = None) -> Viewed | None:
        """None if the view leaves no word. A task's own relation, the `marker`, is never replaced."""
        coarse = [upos or xpos for upos, xpos in zip(sentence.upos, sentence.xpos, strict=True)]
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

    def show_word(self, word: tuple[str, ...], structure: str) -> tuple[str | None, ...]:
        """All that the view decides about one of `distinct_words`, or nothing if it is dropped."""
        form, lemma, upos, xpos, features, relation = word
        if not self._view.punctuation and self.is_punctuation(upos or xpos, form, relation):
            return ()
        label = self._word(upos or xpos, form, lemma)
        if structure == "loct":
            return (label,) if label else (label, self._tag(upos, xpos, features))
        return label, self._tag(upos, xpos, features), self._relation(relation)

    def is_punctuation(self, tag: str, form: str, relation: str) -> bool:
        return relation == "punct" or self._rules.is_punctuation(tag, form)

    def _kept(self, sentence: Dependencies, tags: list[str]) -> list[bool]:
        if self._view.punctuation:
            return [True] * len(tags)
        words = zip(tags, sentence.forms, sentence.relations, strict=True)
        return [not self.is_punctuation(*word) for word in words]

    def _decide_tag(self, upos: str, xpos: str, features: str) -> str:
        tag = (xpos or upos if self._view.tags == "native" else upos or xpos) or "X"
        return safe_label(with_features(shown_tag(tag, self._view), features, self._view.features))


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
