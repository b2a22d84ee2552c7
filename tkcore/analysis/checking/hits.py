"""The hits that a user checks and codes."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from tkcore.analysis.analysis import Analysis
from tkcore.analysis.checking.checker import Checker, Unchecked
from tkcore.analysis.checking.sheet import KEEP, RIGHT, WRONG, Selection, Sheet, Sheets, sheet_of
from tkcore.analysis.trends.binomial import BinomialCounts, divided
from tkcore.analysis.trends.trend import Trend
from tkcore.analysis.trends.trends import Trends
from tkcore.common.errors import InputError
from tkcore.patterns.counting.aspects import MOST_READ
from tkcore.patterns.match import Match
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.matches import Matches
from tkcore.patterns.pattern import Pattern
from tkcore.reading.tables import with_metadata
from tkcore.reading.treebank import Treebank
from tkcore.tasks.registry import VARIANTS
from tkcore.trees.context import running_text

SIDE, SIDES, ALL = "side", ("A", "B"), "all"


class Side(NamedTuple):
    """The hits of one pattern: its sheet, all its matches, and which of those are `chosen`."""

    sheet: Sheet
    every: Unchecked
    chosen: np.ndarray


class Hits:
    """A selection's hits, rejected or not. Matches in an example that was rejected are not among them.

    `analysis` is that of the examples that are kept.
    """

    def __init__(self, checker: Checker, analysis: Analysis, sheets: Sheets, selection: Selection) -> None:
        self.checker, self.analysis, self.sheets, self.selection = checker, analysis, sheets, selection
        self.source, self.kept_examples = checker.source.bank, checker.kept(sheets)
        patterns = [selection.pattern, *filter(None, [selection.rival])]
        every = list(map(checker.unchecked, patterns))
        found, self.notes = [each.found for each in every], [n for each in every for n in each.found.notes()]
        if selection.rival is not None:
            *found, notes = _within(*found) if selection.is_scope else divided(*found)
            self.notes += notes
        if selection.pattern is not None:
            found = [each.take(np.isin(each.positions, self.kept_examples)) for each in found]
        if selection.pattern is not None and sum(map(len, found)) > MOST_READ:
            raise InputError(f"over {MOST_READ:,} hits are too many for a table. Narrow the query")
        self.sides = [
            Side(sheet_of(sheets, pattern), whole, np.flatnonzero(_keys(whole.found).isin(_keys(own))))
            for pattern, whole, own in zip(patterns, every, found, strict=True)
        ]
        self.side = np.repeat(range(len(found)), list(map(len, found)))
        self.positions = self.gathered([each.every.found.positions for each in self.sides])
        self.ids = self.gathered([np.array(each.every.ids, object) for each in self.sides])

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def are_examples(self) -> bool:
        return self.selection.pattern is None

    @property
    def has_rival(self) -> bool:
        return self.selection.rival is not None

    @property
    def class_column(self) -> str:
        bank = self.source
        return "variant" if bank.options.task == VARIANTS else "number" if bank.numeric else "class"

    @property
    def response(self) -> str:
        """The column that says which way each hit went, or "" if there is no choice."""
        return SIDE if self.has_rival else self.class_column * self.are_examples

    @cached_property
    def classes(self) -> np.ndarray:
        """Each hit's variant or class, or its side where there is a rival."""
        if self.has_rival:
            return np.array(SIDES, object)[self.side]
        return np.array(self.source.classes(), object)[self.positions]

    @cached_property
    def coded(self) -> pd.DataFrame:
        """Each hit's mark, under `KEEP`, and its codes."""
        tables = [each.every.coded(each.sheet).take(each.chosen) for each in self.sides]
        return pd.concat(tables, ignore_index=True).fillna("")

    @cached_property
    def kept(self) -> np.ndarray:
        return np.flatnonzero(self.coded[KEEP] != WRONG)

    @cached_property
    def examples(self) -> np.ndarray:
        """For each hit that is kept, its example's position in the `analysis`."""
        return np.searchsorted(self.kept_examples, self.positions[self.kept])

    @cached_property
    def bank(self) -> Treebank:
        """An example for each hit that is kept, with its codes as keys."""
        if self.are_examples:
            return self.analysis.bank
        bank = self.analysis.bank.take(self.examples.tolist())
        own = self.coded.drop(columns=KEEP).take(self.kept).to_dict("records") or [{}] * len(bank)
        codes: list[Mapping[str, str]] = [
            {**first, **second} for first, second in zip(bank.codes or [{}] * len(bank), own, strict=True)
        ]
        return replace(bank, ids=self.ids[self.kept].tolist(), codes=codes)

    @property
    def unmatched(self) -> pd.DataFrame:
        """What was recorded for ids that no hit has. It is kept, in case another query finds them again."""
        rows: list[dict[str, str | None]] = []
        for sheet, every, _ in self.sides:
            known = set(every.ids)
            lost = (id for id in sheet.ids if id not in known)
            rows += ({"id": id} | {name: own.get(id) for name, own in sheet.cells.items()} for id in lost)
        return pd.DataFrame(rows, columns=None if rows else ["id"])

    def gathered(self, values: Sequence[np.ndarray]) -> np.ndarray:
        """From a value for every match of each side, one for each hit."""
        return np.concatenate([own[each.chosen] for own, each in zip(values, self.sides, strict=True)])

    def matches(self, numbers: Sequence[int]) -> Iterator[tuple[Matches, Match]]:
        for number in numbers:
            _, every, chosen = self.sides[side := self.side[number]]
            yield every.found, every.found[chosen[number - side * len(self.sides[0].chosen)]]

    def neighbours(self, position: int) -> tuple[str, str]:
        """The sentences before and after an example's own, as far as the study has them."""
        bank = self.source
        if (stored := bank.contexts[position].neighbours) is not None:
            return stored
        texts, row = bank.sentence_metadata.documents_or_files, bank.sentence_rows[position]
        beside = (self._example_of_row.get(each) for each in (row - 1, row + 1))
        before, after = (
            running_text(bank.contexts[at].words)
            if at is not None and texts[bank.sentence_rows[at]] == texts[row]
            else ""
            for at in beside
        )
        return before, after

    @cached_property
    def random_order(self) -> np.ndarray:
        """It goes by the ids, so the hits that a refined query keeps stay in the same order."""
        return np.argsort([hashlib.sha256(id.encode()).hexdigest() for id in self.ids], kind="stable")

    def sample(self, size: int | None) -> np.ndarray:
        if size is not None and size < 1:
            raise InputError("a sample needs a size of 1 or more")
        return np.arange(len(self)) if size is None else self.random_order[:size]

    def coding_table(self, sample: int | None = None) -> pd.DataFrame:
        """For a spreadsheet: each hit in its context, with its mark and codes, even if it was rejected."""
        numbers = self.sample(sample)
        return with_metadata(self.lines(numbers.tolist()), self.source, self.positions[numbers].tolist())

    def lines(self, numbers: Sequence[int]) -> pd.DataFrame:
        rows, taken = [], list(numbers)
        for _, match in self.matches(taken):
            before, after = self.neighbours(match.position)
            rows.append((before, *match.narrowed().texts(), after))
        lines = pd.DataFrame(rows, columns=["before", "left", "match", "right", "after"])
        first = pd.DataFrame({"id": self.ids[taken]})
        if self.has_rival or (self.source.labels is not None and not self.source.numeric):
            first[SIDE if self.has_rival else self.class_column] = self.classes[taken]
        return pd.concat([first, lines, self.coded.take(taken).reset_index(drop=True)], axis=1)

    @cached_property
    def checked_at_random(self) -> int:
        """How many hits in a row are marked, from the start of the random order."""
        return int(np.append(self.coded[KEEP].to_numpy()[self.random_order] == "", True).argmax())

    def precision(self, sample: int | None = None) -> pd.DataFrame:
        """By class and for all: hits `checked`, those `right`, and `precision` with Wilson's interval."""
        numbers = self.sample(sample)
        marks = pd.DataFrame({"class": self.classes, "mark": self.coded[KEEP]}).take(numbers)
        marks = marks[marks["mark"] != ""]
        both = pd.concat([marks[marks["class"] != ""].sort_values("class"), marks.assign(**{"class": None})])
        table = (
            (both["mark"] == RIGHT)
            .groupby(both["class"], sort=False, dropna=False)
            .agg(checked="size", right="sum")
        )
        n, share, z = table["checked"], table["right"] / table["checked"], scipy.special.ndtri(0.975)
        centre = (share + z**2 / (2 * n)) / (1 + z**2 / n)
        margin = z * np.sqrt(share * (1 - share) / n + z**2 / (4 * n**2)) / (1 + z**2 / n)
        table = table.assign(
            precision=share, low=(centre - margin).clip(0), high=(centre + margin).clip(None, 1)
        )
        return table.reset_index().fillna({"class": ALL})

    def trend(self, over: str | None, by: str | None, width: float | None = None, variant: str = "") -> Trend:
        """The share of a `variant`, of the trees that match, or of A. Keys may be the hits' own codes."""
        (pattern, rival, is_scope), trends = self.selection, self.analysis.trends
        if pattern is None:
            if not trends.variants:
                raise InputError("a curve needs a query, or a study of variants")
            return trends.trend(trends.variant_counts(variant or trends.variants[-1]), over, by, width)
        if rival is None or not (is_scope or {over, by} & set(self.coded)):
            return trends.trend(trends.counts(pattern, rival), over, by, width)
        return Trends(Matcher(self.bank)).trend(self._counts(pattern, rival), over, by, width)

    def _counts(self, pattern: Pattern, rival: Pattern) -> BinomialCounts:
        is_first = self.side[self.kept] == 0
        places = (np.flatnonzero(each) for each in (is_first, ~is_first))
        found = tuple(Matches(self.bank, pattern, each, np.zeros_like(each)) for each in places)
        names = pattern.spelling, rival.spelling
        return BinomialCounts(
            is_first.astype(int), np.ones(len(is_first), int), names, found, tuple(self.notes)
        )

    @cached_property
    def _example_of_row(self) -> dict[int, int]:
        return {row: position for position, row in enumerate(self.source.sentence_rows)}


def _keys(found: Matches) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([found.positions, found.roots])


def _within(own: Matches, scope: Matches) -> tuple[Matches, Matches, tuple[str, ...]]:
    own_places, scope_places = own.places(scope), scope.places(own)
    if own_places is None or scope_places is None:
        raise InputError("a pattern and its scope must both be queries of the same trees, or both fragments")
    is_inside = own_places.isin(scope_places)
    if len(own) and not is_inside.any():
        raise InputError(
            "no match lies in the scope. Give both queries the same first node, and the same names"
        )
    note = f"Matches outside the scope, which are left out: {np.sum(~is_inside):,}."
    # A place counts once, however many ways the query matches there.
    own = own.take(is_inside & ~own_places.duplicated())
    return own, scope.take(~scope_places.isin(own_places)), (note,) * (not is_inside.all())
