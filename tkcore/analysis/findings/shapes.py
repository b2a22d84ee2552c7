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
    """The kind, size, words and name of each candidate."""

    def __init__(self, candidates: CandidateSet, vocabulary: Vocabulary) -> None:
        self._candidates, self._vocabulary = candidates, vocabulary
        # A candidate is asked about for each class, side and list.
        self.kind, self.size = cache(self._kind), cache(self._size)

    def _kind(self, candidate: int) -> Kind:
        """A "word" is a single word, tag or punctuation mark."""
        pattern = self._candidates.patterns[candidate]
        if not isinstance(pattern, Fragment):
            return "construction"
        labels, opened = labels_of(pattern.text), categories_of(pattern.text)
        if labels == [MASK]:
            return "neither"
        if self._vocabulary.structure == "lct" and pattern.layer.slot == 0:
            return "word" if len(opened) == 1 else "construction"
        is_tagged_word = len(labels) == 2 and len(opened) == 1 and self._vocabulary.structure != "loct"
        if len(labels) == 1 or is_tagged_word:
            return "word"
        return "neither" if self._is_disguised(candidate, pattern) else "construction"

    def _size(self, candidate: int) -> int:
        """Its nodes, without the `_` that a masked word leaves."""
        return sum(label != MASK for label in labels_of(self._candidates.patterns[candidate].text))

    def words(self, candidate: int) -> tuple[str, ...]:
        pattern = self._candidates.patterns[candidate]
        if not isinstance(pattern, Fragment):
            return ()
        bare = labels_of(pattern.text) if self._candidates.is_word[candidate] else bare_leaves(pattern.text)
        return self._vocabulary.words(pattern.text, bare, pattern.layer.slot == 0)

    def name(self, candidate: int) -> str:
        """A single word or tag. A closing bracket or quotation mark goes by the one that opens it."""
        name = _word_or_tag(self._candidates.patterns[candidate])
        return _OPENING.get(name, name)

    def title(self, candidate: int) -> str:
        """A single word or tag as a reader would write it, with both halves of a pair.

        A tag over a masked word keeps the mask, since it leaves out the tag's function words.
        """
        name = self.name(candidate)
        if labels_of(self._candidates.patterns[candidate].text) == [name, MASK]:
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
        return np.diff(self._candidates.presence.indptr)[self._candidates.columns]

    @cached_property
    def _trees_of(self) -> dict[tuple[int, str], int]:
        pairs = zip(self._candidates.patterns, self._trees.tolist(), strict=True)
        return {
            (pattern.layer.slot, pattern.text): trees
            for pattern, trees in pairs
            if isinstance(pattern, Fragment) and pattern.text.count("(") == 1
        }


def _word_or_tag(pattern: Pattern) -> str:
    """The word of a fragment that is one, or else its tag."""
    return [label for label in labels_of(pattern.text)[:2] if label != MASK][-1]
