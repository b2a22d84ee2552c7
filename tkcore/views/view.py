"""A view says what the kernel gets to see of each sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.trees.tree import Tree
from tkcore.views.replacements import TAG, WORD, ReplacementTable

MASK = "_"

_FEATURES = "features="
_ENDINGS = "endings="
_CHOICES = {
    "words": ("all", "lower", "none", "grammar"),
    "structure": (None, "grct", "lct", "loct"),
    "tags": (None, "universal", "native"),
}
_KEYWORDS: dict[str, tuple[str, Any]] = {
    "grct": ("structure", "grct"),
    "lct": ("structure", "lct"),
    "loct": ("structure", "loct"),
    "all": ("words", "all"),
    "lower": ("words", "lower"),
    "no-words": ("words", "none"),
    "grammar": ("words", "grammar"),
    "form": ("lemma", False),
    "lemma": ("lemma", True),
    "universal": ("tags", "universal"),
    "native": ("tags", "native"),
    "coarse-tags": ("coarse_tags", True),
    "no-function-tags": ("function_tags", False),
    "no-indices": ("indices", False),
    "no-empty": ("empty_elements", False),
    "no-punctuation": ("punctuation", False),
    "split-lemmas": ("split_lemmas", True),
    "no-split-lemmas": ("split_lemmas", False),
}
# Each setting as it is when nothing is asked of it.
_WITHOUT: dict[str, Any] = {
    "words": "all",
    "tags": "universal",
    **dict.fromkeys(("lemma", "split_lemmas", "coarse_tags"), False),
    **dict.fromkeys(("function_tags", "indices", "empty_elements", "punctuation"), True),
}


@dataclass(frozen=True)
class View:
    """What the kernel gets to see of each sentence.

    `View()` keeps trees as they are written, and turns dependencies into GRCT with forms. A word that
    `grammar` hides keeps the longest of the `endings` that it has, as in `_eth`. `tagsets` and
    `function_words` are learnt from a corpus (see `learn_view`), as is `split_lemmas` when it is None. They
    are kept so that test and new sentences are shown in the same way. So are: `separators`, the marks beside
    `-` and `=` that start a function tag; `annotated_tags`, whether tags hold a lemma and features; and
    `starred_empty`, whether `*` and any word between stars are empty elements.
    """

    words: str = "all"
    lemma: bool = False
    punctuation: bool = True
    structure: str | None = None
    tags: str | None = None
    features: tuple[str, ...] = ()
    function_tags: bool = True
    indices: bool = True
    empty_elements: bool = True
    split_lemmas: bool | None = None
    tagsets: tuple[str, ...] | None = None
    function_words: tuple[str, ...] = ()
    separators: str = ""
    annotated_tags: bool = False
    starred_empty: bool = False
    coarse_tags: bool = False
    endings: tuple[str, ...] = ()
    replacements: ReplacementTable | None = None

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in choices:
                raise InputError(f"a view's {name} must be one of {', '.join(filter(None, choices))}")

    @classmethod
    def parse(cls, text: "str | View | None") -> "View":
        """Read keywords joined by commas, such as `lct,lemma,lower` or `grammar,features=Case+Tense`."""
        if isinstance(text, View):
            return text
        if not isinstance(text, str | None):
            raise InputError(f"a view is keywords joined by commas, such as 'lct,lower', not {text!r}")
        chosen: dict[str, Any] = {}
        for keyword in composed(text or "").replace(",", " ").split():
            name, value = _setting(keyword)
            if chosen.setdefault(name, value) != value:
                raise InputError(f"in the view {text!r}, {keyword!r} contradicts an earlier keyword")
        return cls(**chosen)

    def __str__(self) -> str:
        """The keywords that `parse` takes. A table of replacements has none."""
        keywords = [
            keyword
            for keyword, (name, value) in _KEYWORDS.items()
            if getattr(self, name) == value != getattr(View, name)
        ]
        if self.features:
            keywords.append(_FEATURES + "+".join(self.features))
        if self.endings:
            keywords.append(_ENDINGS + "+".join(self.endings))
        return ",".join(keywords) or "all"

    def renames_tags(self) -> bool:
        return self.coarse_tags or bool(self.replacements and self.replacements.has(TAG))

    def respells_words(self) -> bool:
        return bool(self.endings or (self.replacements and self.replacements.has(WORD)))

    def keeps_brackets(self) -> bool:
        """Whether a tree that is given in brackets is shown as it is written."""
        keeps_nodes = self.punctuation and self.empty_elements
        keeps_labels = self.function_tags and self.indices and not self.annotated_tags
        keeps_words = self.words == "all" and not (self.lemma or self.split_lemmas or self.respells_words())
        return keeps_nodes and keeps_labels and keeps_words and not self.renames_tags()

    def each_left_out(self) -> dict[str, "View"]:
        """For each keyword that changes words, labels or nodes, this view without it."""
        others = {
            keyword: replace(self, **{name: _WITHOUT[name]})
            for keyword, (name, value) in _KEYWORDS.items()
            if name in _WITHOUT and getattr(self, name) == value != _WITHOUT[name]
        }
        for feature in self.features:
            rest = tuple(other for other in self.features if other.lower() != feature.lower())
            others[_FEATURES + feature] = replace(self, features=rest)
        for ending in self.endings:
            rest = tuple(other for other in self.endings if other != ending)
            others[_ENDINGS + ending] = replace(self, endings=rest)
        if self.replacements:
            for name, table in self.replacements.each_left_out().items():
                others[name] = replace(self, replacements=table)
        return others


def parse_endings(text: str) -> tuple[str, ...]:
    """`eth+s`, or `-eth, -s` as a linguist lists them."""
    endings = (ending.lstrip("-").lower() for ending in re.split(r"[+,\s]", text))
    return tuple(dict.fromkeys(filter(None, endings)))


def _setting(keyword: str) -> tuple[str, Any]:
    if keyword.lower().startswith(_FEATURES):
        return "features", tuple(filter(None, keyword[len(_FEATURES) :].split("+")))
    if keyword.lower().startswith(_ENDINGS):
        if endings := parse_endings(keyword[len(_ENDINGS) :]):
            return "endings", endings
        raise InputError(f"name the endings to keep, as in {_ENDINGS}eth+s")
    if keyword.lower() not in _KEYWORDS:
        known = ", ".join([*_KEYWORDS, _FEATURES + "Case+Tense", _ENDINGS + "eth+s"])
        raise InputError(f"{keyword!r} is not a view. Join any of these with commas: {known}")
    return _KEYWORDS[keyword.lower()]


class Viewed(NamedTuple):
    """A sentence through a view, with one entry in `words` and `word_nodes` for each word of the file.

    `word_nodes` is as in `Context`: -1 for a word left out, and None if the leaves are the words.
    An empty element, such as a trace, has the word "".
    """

    tree: Tree
    words: tuple[str, ...]
    word_nodes: Sequence[int] | None
    heads: tuple[int, ...] | None = None
    relations: tuple[str, ...] | None = None
