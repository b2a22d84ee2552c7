"""Tell constructions from the candidates that say no more than a list of words and tags would."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import Literal

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.choices import NO_CHOICES, ChoiceSet
from tkcore.common.jit import Flags, Floats, offsets
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.choices.terms import AS, HAS, ORDER, WORD, Property, Terms
from tkcore.patterns.fragment import Fragment
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.notation import AnyPattern
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.query import Query
from tkcore.trees.brackets import bare_leaves, categories_of, labels_of, readable, root_of
from tkcore.trees.tree_sources import spread
from tkcore.views.tagsets import PUNCTUATION_LABELS, is_known_tag
from tkcore.views.view import MASK

Kind = Literal["construction", "word", "neither"]
# A chain of nodes above a word is that word in disguise if it has this share of the word's trees.
_DISGUISE = 0.8
# What a phrase has in this share of its trees, such as a preposition in a PP, says no more than its label.
_ALL_BUT_ALWAYS = 0.9
_SAMPLE = 4000
_SIMPLE = 2.3
# A child that so few of the places have is one thing wherever it stands, and so is a verb's form.
_RARE = 0.1
_OF_THE_VERB = ("Tense=", "Mood=", "Aspect=", "Voice=")
# A feature goes by its value, since two values of one feature are different things.
_PIECE = re.compile(r"[^\s()\[\]{}:=|<>/^$@!,;\"_-]++(?!=)")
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
    """What each candidate is like: its kind, words and name, and how simple it is.

    The choices are numbered after the other candidates, each with its property and then without it.
    """

    def __init__(
        self,
        candidates: CandidateSet,
        matcher: Matcher,
        choices: ChoiceSet = NO_CHOICES,
        diagrams: Mapping[Query, str] | None = None,
    ) -> None:
        """The `diagrams` of known constructions say which labels they are about."""
        self._candidates, self._choices, self._matcher = candidates, choices, matcher
        self._vocabulary, self.first_choice = matcher.vocabulary, len(candidates.patterns)
        self._diagrams: dict[Pattern, Pattern] = {
            query: Choice(text) for query, text in (diagrams or {}).items() if text
        }
        # A candidate is asked about for each class, side and list.
        self.kind, self.cost, self.pattern = cache(self._kind), cache(self._cost), cache(self._pattern)
        self.subject, self._pieces = cache(self._subject), cache(self._pieces_of)

    def _pattern(self, candidate: int) -> AnyPattern:
        if candidate < self.first_choice:
            return self._candidates.patterns[candidate]
        choice, is_absent = divmod(candidate - self.first_choice, 2)
        return Choice(str(self._choices.terms[choice]._replace(is_absent=bool(is_absent))))

    @cached_property
    def commonness(self) -> Floats:
        """For each column of the test, its trees as a multiple of the least that a candidate needs.

        A choice is as common as its rarer side.
        """
        trees = np.r_[self._candidates.trees[self._candidates.firsts], self._choices.rarer_sides]
        return trees / self._candidates.wanted_least

    @cached_property
    def are_simple(self) -> Flags:
        """For each column of the test, whether it is a known construction or has one or two labels."""
        is_simple = np.zeros(len(self._candidates.firsts), bool)
        is_small = [
            not isinstance(each, Fragment) or each.text.count(" ") < 2 for each in self._candidates.patterns
        ]
        is_simple[self._candidates.columns[np.array(is_small, bool)]] = True
        return np.r_[is_simple, np.array([each.size < _SIMPLE for each in self._choices.terms], bool)]

    def is_absence(self, candidate: int) -> bool:
        return candidate >= self.first_choice and (candidate - self.first_choice) % 2 == 1

    def is_order(self, candidate: int) -> bool:
        pattern = self.pattern(candidate)
        return isinstance(pattern, Choice) and pattern.is_order

    def _subject(self, candidate: int) -> str:
        """The same for one property in different scopes, and one fragment under different relations."""
        pattern = self.pattern(candidate)
        if isinstance(pattern, Choice):
            tag, _, chosen, is_absent = pattern.terms
            assert chosen is not None
            if chosen.kind == AS and self._matcher.bank.kind == "constituency":
                chosen = Property(HAS, (f"{tag}-{chosen.labels[0]}",))
            if chosen.kind == ORDER and self._matcher.bank.kind == "constituency":
                # A tag's first letter is its part of speech.
                sisters = [each[0] if is_known_tag(each) else each for each in chosen.labels]
                return str(sisters[:: -1 if is_absent else 1])
            is_rare = self._choices.overall_shares[(candidate - self.first_choice) // 2] < _RARE
            is_general = is_rare if chosen.kind in (HAS, WORD) else chosen.labels[0].startswith(_OF_THE_VERB)
            return str(Terms("" if is_general else tag, (), chosen, is_absent))
        is_of_words = isinstance(pattern, Fragment) and pattern.layer.kind == "dependency"
        if is_of_words and self._vocabulary.structure == "grct" and pattern.text.count("(") > 2:
            return pattern.text.partition(" ")[2]
        return pattern.spelling

    def weighted_labels(self, candidates: Sequence[int]) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Candidates by the pieces of their labels: all of them, and those that they are about.

        A piece that few candidates have weighs more.
        """
        lists = list(map(self._pieces, candidates))
        codes, pieces = pd.factorize(np.array([*chain.from_iterable(lists)], object))
        counts = np.array([self._piece_counts[each] for each in pieces])
        weights = np.log((self._piece_counts[""] + 2) / (counts + 1))[codes]
        is_focus = np.fromiter(chain.from_iterable(each.values() for each in lists), bool)
        places, shape = (codes, offsets(np.array(list(map(len, lists))))), (len(lists), len(pieces))
        labels, focus = (sparse.csr_array((each, *places), shape) for each in (weights, weights * is_focus))
        return labels, focus

    def _pieces_of(self, candidate: int) -> dict[str, bool]:
        """Each with whether the candidate is about it, as a choice is not about its scope."""
        pattern = self._diagrams.get(self.pattern(candidate), self.pattern(candidate))
        if isinstance(pattern, Choice) and (chosen := pattern.terms.chosen):
            scope = dict.fromkeys(_pieces(" ".join(pattern.terms.labels)), False)
            return scope | dict.fromkeys(_pieces(" ".join(chosen.labels)), True)
        return dict.fromkeys(_pieces(pattern.text), True)

    @cached_property
    def _piece_counts(self) -> Counter[str]:
        sample = spread(self._candidates.patterns, _SAMPLE)
        return Counter(piece for each in sample for piece in {"", *_pieces(each.text)})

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

    def _cost(self, candidate: int) -> float:
        """How much a reader must take in: least for a known construction, and most for a large fragment."""
        pattern = self.pattern(candidate)
        if isinstance(pattern, Choice):
            # One word is less of a construction than a tag or a relation is.
            return pattern.terms.size + len(pattern.words(self._matcher)) / 4
        if isinstance(pattern, Fragment):
            return sum(label != MASK for label in labels_of(pattern.text)) + pattern.gapped / 4 + 0.3
        return 1 + len(pattern.text) / 10_000

    def words(self, candidate: int) -> tuple[str, ...]:
        pattern = self.pattern(candidate)
        if not isinstance(pattern, Fragment):
            return pattern.words(self._matcher)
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
        if self._candidates.trees[candidate] >= _ALL_BUT_ALWAYS * top:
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
            self._candidates.trees[candidate]
            >= _DISGUISE * self._trees_of.get((fragment.layer.slot, bottom), np.inf)
        )

    @cached_property
    def _trees_of(self) -> dict[tuple[int, str], int]:
        pairs = zip(self._candidates.patterns, self._candidates.trees.tolist(), strict=True)
        return {
            (pattern.layer.slot, pattern.text): trees
            for pattern, trees in pairs
            if isinstance(pattern, Fragment) and pattern.text.count("(") == 1
        }


def _word_or_tag(pattern: Pattern) -> str:
    """The word of a fragment that is one, or else its tag."""
    return [label for label in labels_of(pattern.text)[:2] if label != MASK][-1]


def _pieces(text: str) -> list[str]:
    """`aux:pass` and `Voice=Pass` have one in common, and so have NP-SBJ and (as SBJ)."""
    return _PIECE.findall(text.lower())
