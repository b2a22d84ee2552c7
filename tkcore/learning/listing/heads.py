"""The first entries of the model's lists, which are all that most readers ask for."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from tkcore.learning.listing.confirmation import SHORTLIST_LENGTH
from tkcore.learning.listing.mined_list import MinedList
from tkcore.learning.listing.ranking import RankingOptions, check_top
from tkcore.patterns.pattern import Feature


class Mined(NamedTuple):
    """A row of `Ranking.top`."""

    rank: int
    feature: Feature
    weight: float
    linear_weight: float
    frequency: int
    mark: str
    p: float
    q: float
    trees: int
    other_trees: int
    documents: float
    rate: float
    other_rate: float
    log_ratio: float
    keyness: float
    steadiness: float
    size: int
    depth: int
    root: str
    words: tuple[str, ...]
    pattern: str | None
    fillers: tuple[str, ...]
    folded: tuple[Feature, ...]


class Head(NamedTuple):
    """`hidden` and `notes` are those of the whole `Ranking`."""

    rows: tuple[Mined, ...]
    hidden: int
    notes: tuple[str, ...]


class Heads:
    """`known` holds the head of a list in the default order, by its class and whether it is against that."""

    def __init__(self, mined_list: MinedList, known: dict[tuple[str, bool], Head]) -> None:
        self._mined_list, self._known = mined_list, known

    def of(self, label: str, top: int, options: RankingOptions) -> Head:
        check_top(top)
        if top > SHORTLIST_LENGTH or options != RankingOptions(options.against):
            return self._work_out(label, top, options)
        asked = label, bool(options.against)
        if asked not in self._known:
            self._known[asked] = self._work_out(label, SHORTLIST_LENGTH, options)
        head = self._known[asked]
        return head._replace(rows=head.rows[:top])

    def table(self, labels: Sequence[str], top: int, options: RankingOptions) -> pd.DataFrame:
        """Some classes' heads, one after another."""
        rows = [(label, row) for label in labels for row in self.of(label, top, options).rows]
        table = pd.DataFrame([(label, *row) for label, row in rows], columns=["class", *Mined._fields])
        return table.assign(pattern=pd.Series([row.pattern for _, row in rows], dtype=object))

    def entries(self, labels: Sequence[str], top: int, options: RankingOptions) -> pd.DataFrame:
        """The same, without the folded fragments that fill up a short list."""
        return self.table(labels, top, options).drop_duplicates(["class", "rank"], ignore_index=True)

    def _work_out(self, label: str, top: int, options: RankingOptions) -> Head:
        ranking = self._mined_list.ranking(label, options)
        lines = ranking.first(top)
        shown = ranking.rows.take([line.place for line in lines])
        cells = shown.to_numpy(object).tolist()
        rows = []
        for line, own, (mark, p, q) in zip(lines, cells, self._mined_list.marks_of(shown.index), strict=True):
            values = dict(zip(shown.columns.tolist(), own, strict=True), mark=mark, p=p, q=q) | line._asdict()
            rows.append(Mined._make(values[name] for name in Mined._fields))
        return Head(tuple(rows), ranking.hidden, (*ranking.notes, *self._mined_list.untestable(label)))
