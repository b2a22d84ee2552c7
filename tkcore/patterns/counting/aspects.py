"""What matches can be counted or sorted by: their sentence's class or metadata, or what a node holds."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tkcore.labels.numbers import plain_number
from tkcore.patterns.match import Match
from tkcore.trees.brackets import readable
from tkcore.trees.context import running_text

Kind = Literal["class", "key", "words", "lemmas", "label", "length", "before", "after", "code"]
NO_VALUE = "(none)"
# Looking at the words of more matches than this would hold up a page for many seconds.
MOST_READ = 100_000
_COUNTED = ("matches", "share", "sentences", "words", "per_1000_words")
_TITLES = {
    "class": "Class",
    "words": "The words of {}",
    "lemmas": "The lemmas of {}",
    "label": "The label of {}",
    "length": "The length of {}",
    "before": "The word before {}",
    "after": "The word after {}",
    "code": "CODING.{}",
}


class Aspect(NamedTuple):
    """What each match has. `name` is a key, a node or a code's column, or "" for the whole match."""

    kind: Kind
    name: str = ""

    @property
    def title(self) -> str:
        return self.name if self.kind == "key" else _TITLES[self.kind].format(self.name or "the match")

    @property
    def column(self) -> str:
        """Its heading in a table of counts."""
        return f"{self.title} (metadata)" if self.title in _COUNTED else self.title

    @property
    def is_of_sentence(self) -> bool:
        return self.kind in ("class", "key")

    def of(self, match: Match, words: Sequence[str]) -> str:
        """Its value for one match, given the sentence's words or lemmas."""
        if self.kind in ("before", "after"):
            beside = words[: match.start][::-1] if self.kind == "before" else words[match.end :]
            return readable(next(filter(None, beside), "")).lower()
        positions = match.parts[self.name] if self.name else range(match.start, match.end)
        own = [words[at] for at in positions if words[at]]
        return str(len(own)) if self.kind == "length" else running_text(own).lower()


def in_order(value: str) -> tuple[bool, float, str, str]:
    """A key that sorts numbers by size, and then text by the alphabet."""
    number = plain_number(value)
    return number is None, number or 0, value.casefold(), value
