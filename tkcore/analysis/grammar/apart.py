"""Tell syntax from set phrases, spellings, punctuation, citations and dates. No glossary plays a part."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import filterfalse, groupby

import numpy as np

from tkcore.analysis.grammar.topics import CITATIONS, DATES, PHRASES, PUNCTUATION, SPELLINGS
from tkcore.common.jit import Flags, Ints
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.fragment import Fragment
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.pattern import Pattern
from tkcore.queries.index.dependencies import FEATURES
from tkcore.trees.brackets import labels_of
from tkcore.trees.columns import distinct
from tkcore.views.tagsets import PUNCTUATION_LABELS

_BRACKETS = frozenset({"(", "[", "-LRB-", "-LSB-"})
_YEAR, _DAY = re.compile(r"(1\d|20)\d\d"), re.compile(r"([12]?\d|3[01])(\.|st|nd|rd|th)?")
_MOSTLY = 0.5
# Any clause may have these, and a pattern with them is seldom about them.
_INCIDENTAL = frozenset({".", ",", "?", "$.", "$,"})
_WORDS_IN_A_PHRASE = 3
_FEWEST_TOKENS, _LEAST_SHARE = 5, 0.03
_LETTERS = str.maketrans({"’": "'", "y": "i", "j": "i", "v": "u", "z": "s", "þ": "th", "ð": "th"})


class Apart:
    """The rules, fitted to one treebank."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher

    def topic(self, pattern: Pattern, words: Sequence[str], examples: Ints) -> str | None:
        """For a pattern with its words and the examples that have it. None if it is syntax."""
        if not isinstance(pattern, Fragment | Choice):
            return None
        labels = labels_of(pattern.text) if isinstance(pattern, Fragment) else pattern.terms.labels
        for topic, has in self._typography.items():
            if len(examples) and np.count_nonzero(has.take(examples)) >= _MOSTLY * len(examples):
                return topic
        spoken = [word.lower() for word in words if any(map(str.isalpha, word)) and word[0] not in "*-"]
        marks = [each for each in labels if each in PUNCTUATION_LABELS or each == "!"]
        if not _INCIDENTAL.issuperset(marks) or (marks and len(labels) - len(marks) < 2):
            return PUNCTUATION
        places = self._matcher.places
        if places is None:
            return None
        by_lemma = places.has_lemmas and (isinstance(pattern, Choice) or places.view.lemma)
        if not by_lemma and not self._spellings.isdisjoint(spoken):
            return SPELLINGS
        is_lexical = isinstance(pattern, Fragment) and places.view.words != "grammar"
        has_content_word = is_lexical and not places.function_words.issuperset(spoken)
        return PHRASES if has_content_word or len(spoken) >= _WORDS_IN_A_PHRASE or "fixed" in labels else None

    @cached_property
    def _typography(self) -> dict[str, Flags]:
        """Which examples have brackets, and which a date: a year in digits and a day. Both must be rare."""
        count = self._matcher.bank.count_words
        has_year, has_day = count(partial(_is, _YEAR)) > 0, count(partial(_is, _DAY)) > 0
        signs = {DATES: has_year & has_day, CITATIONS: count(_BRACKETS.__contains__) > 0}
        return {topic: has for topic, has in signs.items() if 3 * has.mean() < _MOSTLY}

    @cached_property
    def _spellings(self) -> set[str]:
        """The forms that another spells nearly alike, under the same tag and features."""
        places = self._matcher.places
        assert places is not None
        nodes, _, tags, forms = places.tokens
        features = [places.index.column(FEATURES).at(nodes)] if places.index.kind == "dependency" else []
        alike: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for (form, *kind), count in distinct(forms, tags, *features).items():
            if count >= _FEWEST_TOKENS:
                alike[_skeleton(form.lower()), *kind][form.lower()] += count
        rivals = (
            [form for form, count in own.items() if count >= _LEAST_SHARE * own.total()]
            for own in alike.values()
        )
        return {form for own in rivals if len(own) > 1 for form in own}


def _is(form: re.Pattern[str], word: str) -> bool:
    return bool(form.fullmatch(word))


def _skeleton(word: str) -> str:
    """Without accents, doubled letters and a final *e*, and with one of the letters that scribes exchange."""
    plain = "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFD", word))).translate(
        _LETTERS
    )
    return "".join(letter for letter, _ in groupby(plain[:2] + plain[2:].removesuffix("e")))
