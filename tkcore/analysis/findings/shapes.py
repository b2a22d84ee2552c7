"""Tell constructions from the candidates that say no more than a list of words and tags would."""

from functools import cache, cached_property
from typing import Literal

import numpy as np

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.patterns.fragment import Fragment
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.vocabulary import Vocabulary
from tkcore.trees.brackets import bare_leaves, categories_of, labels_of, readable, root_of
from tkcore.views.tagsets import PUNCTUATION_LABELS
from tkcore.views.view import MASK

Kind = Literal["construction", "word", "neither"]
# A chain of nodes above a word is that word in disguise if it has this share of the word's trees.
_DISGUISE = 0.8
# What a phrase has in this share of its trees, such as a preposition in a PP, says no more than its label.
_ALL_BUT_ALWAYS = 0.9
_OPENING = {
    "-RRB-": "-LRB-",
    "-RSB-": "-LSB-",
    "-RCB-": "-LCB-",
    "''": "``",
    "]": "[",
    "}": "{",
    "”": "“",
    "»": "«",
}


class Shapes:
    def __init__(self, family: CandidateSet, vocabulary: Vocabulary) -> None:
        self._family, self._vocabulary = family, vocabulary
        # A candidate is asked about for each class, side and list.
        self.kind, self.size = cache(self._kind), cache(self._size)

    def _kind(self, candidate: int) -> Kind:
        """A "word" is a single word, tag or punctuation mark."""
        feature = self._family.features[candidate]
        if not isinstance(feature, Fragment):
            return "construction"
        labels, opened = labels_of(feature.text), categories_of(feature.text)
        if labels == [MASK]:
            return "neither"
        if self._vocabulary.structure == "lct" and feature.layer.slot == 0:
            return "word" if len(opened) == 1 else "construction"
        is_tagged_word = len(labels) == 2 and len(opened) == 1 and self._vocabulary.structure != "loct"
        if len(labels) == 1 or is_tagged_word:
            return "word"
        return "neither" if self._is_disguised(candidate, feature) else "construction"

    def _size(self, candidate: int) -> int:
        """Its nodes, without the `_` that a masked word leaves."""
        return sum(label != MASK for label in labels_of(self._family.features[candidate].text))

    def words(self, candidate: int) -> tuple[str, ...]:
        feature = self._family.features[candidate]
        if not isinstance(feature, Fragment):
            return ()
        bare = labels_of(feature.text) if self._family.is_word[candidate] else bare_leaves(feature.text)
        return self._vocabulary.words(feature.text, bare, feature.layer.slot == 0)

    def name(self, candidate: int) -> str:
        """A single word or tag. A closing bracket or quotation mark goes by the one that opens it."""
        name = _word_or_tag(self._family.features[candidate])
        return _OPENING.get(name, name)

    def title(self, candidate: int) -> str:
        """A single word or tag as a reader would write it, with both halves of a pair.

        A tag over a masked word keeps the mask, since it leaves out the tag's function words.
        """
        name = self.name(candidate)
        if labels_of(self._family.features[candidate].text) == [name, MASK]:
            return f"{name} {MASK}"
        closing = [each for each, opening in _OPENING.items() if opening == name]
        return " ".join(map(readable, [name, *closing]))

    def _is_disguised(self, candidate: int, fragment: Fragment) -> bool:
        top = self._trees_of.get((fragment.layer.slot, f"({root_of(fragment.text)})"), np.inf)
        if self._trees[candidate] >= _ALL_BUT_ALWAYS * top:
            return True
        text = fragment.text.rstrip(") ")
        bottom = text[text.rfind("(") :] + ")"
        if ")" in text or len(labels_of(bottom)) > 2 or len(bare_leaves(text)) > len(bare_leaves(bottom)):
            return False
        if labels_of(bottom)[0] in PUNCTUATION_LABELS:
            return True
        bottom = (
            bottom.replace(f" {MASK})", ")")
            if (fragment.layer.slot, bottom) not in self._trees_of
            else bottom
        )
        return bool(
            self._trees[candidate] >= _DISGUISE * self._trees_of.get((fragment.layer.slot, bottom), np.inf)
        )

    @cached_property
    def _trees(self) -> np.ndarray:
        return np.diff(self._family.presence.indptr)[self._family.columns]

    @cached_property
    def _trees_of(self) -> dict[tuple[int, str], int]:
        pairs = zip(self._family.features, self._trees.tolist(), strict=True)
        return {
            (feature.layer.slot, feature.text): trees
            for feature, trees in pairs
            if isinstance(feature, Fragment) and feature.text.count("(") == 1
        }


def _word_or_tag(feature: Pattern) -> str:
    """The word of a fragment that is one, or else its tag."""
    return [label for label in labels_of(feature.text)[:2] if label != MASK][-1]
