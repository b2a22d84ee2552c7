"""What a search found, as lines of a concordance and as a table."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.queries import Explanation, Limits, Matches, Query, explain_no_matches, search
from tkcore.queries.index.base import Ints
from tkcore.reading.search.searchable import Searchable
from tkcore.reading.tables import with_sentence_metadata


class Hit(NamedTuple):
    """One match in the sentence at `row`. It spans the words from `start` up to `end`.

    `parts` are the words of each named node. `places` are the top node and the named ones, as `Index.place`.
    """

    row: int
    start: int
    end: int
    parts: dict[str, list[int]]
    places: tuple[int, ...]

    def narrowed(self) -> "Hit":
        """Only the stretch of the named nodes, which may stand far into a long clause."""
        named = [word for words in self.parts.values() for word in words]
        return self._replace(start=min(named), end=max(named) + 1) if named else self

    @property
    def focus(self) -> tuple[int, ...]:
        """The words of the named nodes, but for a node that spans the whole of a match with others in it."""
        inner = [words for words in self.parts.values() if len(words) < self.end - self.start]
        return tuple(sorted({word for words in inner or self.parts.values() for word in words}))


@dataclass(frozen=True, eq=False)
class Results:
    """`why_none` is there exactly when the query has no match."""

    searchable: Searchable
    matches: Matches
    why_none: Explanation | None = None

    def __len__(self) -> int:
        return len(self.matches)

    @property
    def sentence_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.matches.sentence)))

    def notes(self) -> list[str]:
        """On the sentences that were not searched, and on why nothing matches."""
        notes = self.searchable.notes()
        if self.why_none is not None:
            notes.append(f"No match. {self.why_none.message}")
        return notes

    def take(self, chosen: Ints) -> "Results":
        old = self.matches
        named = {name: nodes[chosen] for name, nodes in old.named.items()}
        return replace(
            self, matches=replace(old, sentence=old.sentence[chosen], top=old.top[chosen], named=named)
        )

    def sample(self, size: int, seed: int = 0) -> "Results":
        """So many of the matches at random, in the order that they had."""
        if size < 1 or seed < 0:
            raise InputError("a sample needs a size of 1 or more and a seed of 0 or more")
        return self.take(np.sort(np.random.default_rng(seed).permutation(len(self))[:size]))

    def hit(self, number: int) -> Hit:
        index, top = self.searchable.index(), int(self.matches.top[number])
        named = {name: int(nodes[number]) for name, nodes in self.matches.named.items()}
        parts = {name: index.positions(node, subtree=False) for name, node in named.items()}
        words = [*index.positions(top, subtree=False), *(word for own in parts.values() for word in own)]
        places = dict.fromkeys(index.place(node) for node in (top, *named.values()))
        return Hit(
            int(self.matches.sentence[number]),
            min(words, default=0),
            max(words, default=-1) + 1,
            parts,
            tuple(place for place in places if place is not None),
        )

    def table(self) -> pd.DataFrame:
        """A row for each match: id, file, line, left, words, right, each named node, and the metadata."""
        searchable, rows = self.searchable, self.matches.sentence.tolist()
        fixed = ["id", "file", "line", "left", "words", "right"]
        parts = [f"{name} (node)" if name in (*fixed, "class") else name for name in self.matches.named]
        table = pd.DataFrame(map(self._cells, range(len(self))), columns=[*fixed, *parts])
        if classes := searchable.classes:
            table["class"] = [classes[row] or None for row in rows]
        return with_sentence_metadata(table, searchable.metadata, rows)

    def _cells(self, number: int) -> tuple[object, ...]:
        row, start, end, parts, _ = self.hit(number)
        sentence, words = self.searchable.sentences[row], self.searchable.words(row)
        return (
            self.searchable.name_of(row),
            sentence.file,
            sentence.line,
            *map(" ".join, (words[:start], words[start:end], words[end:])),
            *(" ".join(words[word] for word in own) or None for own in parts.values()),
        )


def find(
    searchable: Searchable, query: Query | str, progress: Progress | None = None, limits: Limits | None = None
) -> Results:
    progress = progress or Progress()
    indexing = 0.0 if searchable.is_indexed else 0.7
    index = searchable.index(progress.part(0, indexing, "Indexing the trees"))
    matches = search(index, query, limits=limits, progress=progress.part(indexing, 1, "Searching"))
    if len(matches):
        return Results(searchable, matches)
    return Results(searchable, matches, explain_no_matches(index, query, limits=limits, progress=progress))
