"""What a view does to a single word."""

import re
import unicodedata
from functools import lru_cache

from tkcore.trees.brackets import readable, safe_label
from tkcore.views.labels import LabelRules, is_coding
from tkcore.views.replacements import WORD
from tkcore.views.tagsets import HISTORICAL, PUNCTUATION, TAGSETS
from tkcore.views.view import MASK, View

# An index may follow, or a case, as in IcePaHC's `*con*-D`.
_TRACE = re.compile(r"\*[A-Za-z?]+\*([-=]\w+)*|\*-\d+")
_STARRED = re.compile(r"\*(?=[^*]*?[^\W\d_])[^*]++\*([-=]\d+)*|\*")
_SYMBOL_TAGS = PUNCTUATION | {"SYM", "LS", "PONCT"}
_WITH_EXCEPTIONS = ("VB", "RB")
_BRACKET_NAME = re.compile(r"-[LR][RSC]B-")
# Found in the tag or the leaf of every empty element, and so in its tree. Most trees need no closer look.
MAY_BE_EMPTY = re.compile(r"\*|0(?<![^ ]0)(?![^ )])|-NONE-|CODING")


class WordRules:
    """A learnt view's decisions about words."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._tagsets = [TAGSETS[name] for name in view.tagsets or () if name in TAGSETS]
        self._function_words = frozenset(view.function_words)
        self._endings = sorted(view.endings, key=len, reverse=True)
        self._bare = lru_cache(maxsize=1 << 14)(LabelRules(view.separators).bare)

    def label(self, tag: str, form: str, lemma: str) -> str | None:
        """The word as the kernel sees it, or None if the view hides it."""
        view = self._view
        if view.words == "none":
            return None
        form = self.respelt(form)
        if view.words == "grammar" and not self.is_grammatical(tag, form):
            return self._ending_of(form) if self._endings else None
        word = self.respelt(lemma) if view.lemma and lemma else form
        return safe_label(word if view.words == "all" else _lower(word))

    def hides_any_word(self, tag: str) -> bool:
        """Whether the tag is enough to tell that a word is hidden and no punctuation."""
        bare, view = self._bare(tag), self._view
        if (
            view.words != "grammar"
            or self._endings
            or bare in PUNCTUATION
            or tag == "-NONE-"
            or is_coding(tag)
        ):
            return False
        own = next((each for each in self._tagsets if bare in each.function or bare in each.content), None)
        return bool(
            own and bare not in own.function and not (own.exceptions and bare.startswith(_WITH_EXCEPTIONS))
        )

    def respelt(self, word: str) -> str:
        table = self._view.replacements
        return (table and table.replaced(WORD, word)) or word

    def _ending_of(self, form: str) -> str | None:
        """Something must be left to hide, so a word is not its own ending."""
        ending = next(filter(form.lower()[1:].endswith, self._endings), None)
        return ending and safe_label(MASK + ending)

    def is_punctuation(self, tag: str, form: str) -> bool:
        """By tag where it is known, because `&`, `%` and the possessive `'` are words."""
        tag = self._bare(tag)
        if tag in PUNCTUATION:
            return True
        known = any(tag in tagset.function or tag in tagset.content for tagset in self._tagsets)
        return not known and all(unicodedata.category(letter)[0] == "P" for letter in readable(form))

    def is_empty(self, tag: str, leaf: str) -> bool:
        """Whether a leaf is no word of the sentence. All that counts or quotes words goes by this."""
        if not may_be_empty(leaf) and tag[:1] not in "-C":
            return False
        if self._view.starred_empty:
            starred = is_starred_empty(self._bare(tag), leaf)
            if starred or leaf == "*":
                return starred or tag == "-NONE-"
        return is_empty_element(tag, leaf, historical=HISTORICAL in (self._view.tagsets or ()))

    def is_grammatical(self, tag: str, form: str) -> bool:
        bare = self._bare(tag)
        for tagset in self._tagsets:
            if bare in tagset.function:
                return True
            if bare in tagset.content:
                return form.lower() in tagset.exceptions and bare.startswith(_WITH_EXCEPTIONS)
        return form.lower() in self._function_words or self.is_punctuation(tag, form)


def may_be_empty(leaf: str) -> bool:
    """Under a tag that is not itself a sign of that."""
    return leaf[:1] in "*0"


def _lower(word: str) -> str:
    return word if _BRACKET_NAME.fullmatch(word) else readable(word).lower()


def is_empty_element(tag: str, leaf: str, *, historical: bool) -> bool:
    """The historical corpora write `(C 0)` and `(TO *)`, which elsewhere are a number and a symbol."""
    if tag == "-NONE-" or _TRACE.fullmatch(leaf) or is_coding(tag):
        return True
    return historical and leaf in ("0", "*") and not tag.startswith("NUM")


def is_starred_empty(tag: str, leaf: str) -> bool:
    """As corpora in the historical style write them in any language: `*が*`, `*` and `(WNP 0)`."""
    if leaf == "0":
        return tag == "C" or tag.startswith("W")
    return tag not in _SYMBOL_TAGS and bool(_STARRED.fullmatch(leaf))


def split_lemma(leaf: str) -> tuple[str, str]:
    """Part `word-lemma`. A hyphenated word has a hyphenated lemma, so the middle hyphen is the joint."""
    form, _, lemma = leaf.partition("-")
    if "-" not in lemma:
        return (form, lemma) if form and lemma else (leaf, "")
    joints = [at for at in range(1, len(leaf) - 1) if leaf[at] == "-"]
    if not joints or _BRACKET_NAME.fullmatch(leaf):
        return leaf, ""
    joint = joints[len(joints) // 2]
    return leaf[:joint], leaf[joint + 1 :]
