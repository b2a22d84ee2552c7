"""What matches can be counted or sorted by: their sentence's class or metadata, or what a node holds."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tkcore.labels.numbers import plain_number
from tkcore.patterns.match import Match, running_text

Kind = Literal["class", "key", "words", "lemmas", "label", "length", "before", "after"]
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
}


class Aspect(NamedTuple):
    """Something that each match has. `name` is a key or a node, and "" stands for the whole match."""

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
        positions = match.parts[self.name] if self.name else range(match.start, match.end)
        if self.kind == "length":
            return str(len(positions))
        chosen = {"before": [match.start - 1], "after": [match.end]}.get(self.kind, positions)
        return running_text(words[at] for at in chosen if 0 <= at < len(words)).lower()


def in_order(value: str) -> tuple[bool, float, str, str]:
    """A key that sorts numbers by size, and then text by the alphabet."""
    number = plain_number(value)
    return number is None, number or 0, value.casefold(), value
