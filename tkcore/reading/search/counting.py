"""Count and sort matches by their sentence's class or metadata, or by what a node holds."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from tkcore.labels.numbers import plain_number
from tkcore.reading.search.results import Results

Kind = Literal["class", "key", "words", "lemmas", "label", "length", "before", "after"]
NO_VALUE = "(none)"
# Looking at the words of more matches than this would hold up a page for many seconds.
MOST_READ = 100_000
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
    """Something that each match has. `name` is a key or a node, and "" stands for the top node."""

    kind: Kind
    name: str = ""

    @property
    def title(self) -> str:
        return self.name if self.kind == "key" else _TITLES[self.kind].format(self.name or "the match")

    @property
    def is_of_sentence(self) -> bool:
        return self.kind in ("class", "key")


def aspects_of(results: Results) -> list[Aspect]:
    """The class, what the named nodes and the match hold, and then the metadata."""
    searchable = results.searchable
    kinds: list[Kind] = ["words", "lemmas", "label", "length"]
    if not searchable.has_lemmas:
        kinds.remove("lemmas")
    aspects = [Aspect("class")] if searchable.classes else []
    if len(results) <= MOST_READ:
        aspects += [Aspect(kind, name) for name in (*results.matches.named, "") for kind in kinds]
        aspects += [Aspect("before"), Aspect("after")]
    return aspects + [Aspect("key", key) for key in searchable.metadata.keys]


def counts(results: Results, aspect: Aspect) -> pd.DataFrame:
    """`value`, `matches` and their `share`, the commonest first.

    For a class or a key there is a row for every value, with its `sentences` and the matches `per_1000`.
    """
    found = Counter(_values(results, aspect))
    sizes: Counter[str] = Counter()
    if aspect.is_of_sentence:
        index, column = results.searchable.index(), _of_sentences(results, aspect)
        sizes.update(column[row] for row in np.flatnonzero(np.diff(index.starts)).tolist())
    values = sorted({*found, *sizes}, key=lambda value: (-found[value], _in_order(value)))
    table = pd.DataFrame({"value": [v or NO_VALUE for v in values], "matches": [found[v] for v in values]})
    table["share"] = table["matches"] / max(len(results), 1)
    if aspect.is_of_sentence:
        table["sentences"] = [sizes[value] for value in values]
        table["per_1000"] = 1000 * table["matches"] / table["sentences"]
    return table


def sorted_by(results: Results, aspect: Aspect) -> Results:
    """Numbers go by size, and text by the alphabet. Matches that tie keep their order."""
    values = _values(results, aspect)
    rank = {value: place for place, value in enumerate(sorted(set(values), key=_in_order))}
    return results.take(np.argsort(np.array([rank[value] for value in values], int), kind="stable"))


def _in_order(value: str) -> tuple[bool, float, str, str]:
    number = plain_number(value)
    return number is None, number or 0, value.casefold(), value


def _of_sentences(results: Results, aspect: Aspect) -> Sequence[str]:
    searchable = results.searchable
    if aspect.kind == "key":
        return searchable.metadata.values(aspect.name)
    return searchable.classes or [""] * len(searchable.sentences)


def _values(results: Results, aspect: Aspect) -> list[str]:
    matches = results.matches
    if aspect.is_of_sentence:
        column = _of_sentences(results, aspect)
        return [column[row] for row in matches.sentence.tolist()]
    if aspect.kind == "label":
        nodes = matches.named[aspect.name] if aspect.name else matches.top
        return list(map(results.searchable.index().label, nodes.tolist()))
    return [_of_words(results, number, aspect) for number in range(len(results))]


def _of_words(results: Results, number: int, aspect: Aspect) -> str:
    searchable, hit = results.searchable, results.hit(number)
    positions = hit.parts[aspect.name] if aspect.name else range(hit.start, hit.end)
    if aspect.kind == "length":
        # A word of a dependency tree is as long as the phrase that it heads.
        node = results.matches.named[aspect.name][number] if aspect.name else None
        return str(len(positions if node is None else searchable.index().positions(node)))
    words = searchable.lemmas(hit.row) if aspect.kind == "lemmas" else searchable.words(hit.row)
    beside = {"before": [hit.start - 1], "after": [hit.end]}.get(aspect.kind, positions)
    return " ".join(words[at] for at in beside if 0 <= at < len(words)).lower()
