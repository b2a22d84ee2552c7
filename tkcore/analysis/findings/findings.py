"""A treebank's findings, and the verdict on any pattern."""

from collections.abc import Collection, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from scipy import sparse

from tkcore.analysis.findings import listing, notes
from tkcore.analysis.findings.candidates import CandidateSet, find_candidates, is_frequent
from tkcore.analysis.findings.comparison import Comparison
from tkcore.analysis.findings.controls import Controls, controls_of
from tkcore.analysis.findings.orders import Orders, find_orders
from tkcore.analysis.findings.permutations.choosing import Labels, standard_ranks
from tkcore.analysis.findings.population import Population, population_of
from tkcore.analysis.findings.results import (
    CHANCE,
    FINDING,
    HOLDS_ALONE,
    TOO_RARE,
    UNTESTED,
    Design,
    Entry,
    Keys,
    Question,
    Verdict,
)
from tkcore.analysis.findings.shapes import Shapes
from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner
from tkcore.labels.outcomes import Classes, Outcome
from tkcore.patterns.counting.tally import PER
from tkcore.patterns.folding import find_frames
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.pattern import Pattern
from tkcore.patterns.query import Query

_TESTS_REMEMBERED = 8


class Findings:
    """The candidates of a treebank, and their test under each set of controls."""

    def __init__(self, matcher: Matcher, outcome: Outcome) -> None:
        self.matcher, self._bank, self._outcome = matcher, matcher.bank, outcome
        self._candidates: CandidateSet | None = None
        self._tests: dict[Keys, Comparison] = {}
        self._controls = lru_cache(maxsize=_TESTS_REMEMBERED)(self._find_controls)

    @cached_property
    def population(self) -> Population:
        return population_of(self._bank, np.flatnonzero(self._classes < len(self._outcome)))

    @property
    def candidates(self) -> CandidateSet:
        return self._candidates or self._find_candidates(Runner())

    @cached_property
    def orders(self) -> Orders:
        return find_orders(self.candidates)

    def test(self, keys: Keys, runner: Runner | None = None) -> Comparison:
        test, runner = self._tests.get(keys), runner or Runner()
        if test is None:
            candidates = self._candidates or self._find_candidates(runner.part(0, 0.5))
            data = self.population, self._labels, self._controls(keys)
            test = Comparison(candidates, self.orders, self._shapes, *data, runner.part(0.5, 1))
            self._tests = dict([*self._tests.items(), (keys, test)][-_TESTS_REMEMBERED:])
        return test

    def entries(self, question: Question) -> tuple[Entry, ...]:
        label, keys, against, words = question
        entries = self.test(keys).entries(self._outcome.number(label), against, words)
        if not words:
            return tuple(self._in_frames(entries))
        return tuple(self._entry([each])._replace(name=self._shapes.title(each.shown)) for each in entries)

    def verdicts(
        self,
        label: str,
        patterns: Sequence[Pattern],
        presence: sparse.csc_array,
        keys: Keys,
        selected: Collection[Pattern],
    ) -> list[Verdict]:
        """For patterns with their presence in the bank's trees.

        One that is no candidate is not tested if the labels `selected` it, and otherwise is tested alone.
        So is a query, always: its test must not depend on whether some candidate has the same trees.
        """
        test, number = self.test(keys), self._outcome.number(label)
        ratios = self.adjusted(label, presence, keys)["adjusted_log_ratio"].tolist()
        presence = sparse.csc_array(presence[self.population.positions])
        frequent = is_frequent(presence, self.population, self.candidates.least)
        columns = self.candidates.column_of(presence)
        tested = [column for column in columns if column is not None]
        figures = zip(*test.judge(number, np.array(tested, int)), strict=True)
        judged: dict[int | None, Any] = dict(zip(tested, figures, strict=True))
        verdicts = []
        for place, (pattern, column) in enumerate(zip(patterns, columns, strict=True)):
            if column is None and pattern in selected:
                status = UNTESTED if frequent[place] else TOO_RARE
                verdicts.append(Verdict(status, ratios[place] < 0, np.nan, np.nan))
                continue
            if order := test.passed_orders(number).get(pattern):
                rival = self.candidates.features[order.rival]
                verdicts.append(Verdict(FINDING, order.statistic < 0, order.p, order.statistic, rival))
                continue
            is_single = column is None or isinstance(pattern, Query)
            if is_single:
                [statistic], [p], [passed] = test.judge_alone(number, presence[:, [place]])
            else:
                statistic, p, passed = judged[column]
            if_passed = HOLDS_ALONE if is_single else FINDING
            status = if_passed if passed else CHANCE
            verdicts.append(Verdict(status, bool(statistic < 0), float(p), float(statistic)))
        return verdicts

    def adjusted(self, label: str, presence: sparse.csc_array, keys: Keys) -> dict[str, Floats]:
        """Mantel and Haenszel's ratio between like examples, and the two rates that it is the ratio of."""
        controls, inside = self._controls(keys), self._labels.y == self._outcome.number(label)
        presence, cells = sparse.csc_array(presence[self.population.positions]), controls.cells()
        share = np.bincount(cells, inside)[cells] / np.bincount(cells)[cells]
        own, other = (
            PER * (presence.T @ weights) / (weights.sum() or np.nan)
            for weights in (inside * (1 - share), ~inside * share)
        )
        ratios = controls.log_ratios(presence, inside)
        return {"adjusted_log_ratio": ratios, "adjusted_rate": own, "adjusted_other_rate": other}

    def design(self, keys: Keys) -> Design:
        test = self.test(keys)
        return Design(
            candidates=len(self.candidates.features),
            least=self.candidates.least,
            pairs=len(self.orders.candidates),
            shuffled_unit=test.shuffling.unit,
            shuffles=len(test.test.largest) - 1,
        )

    def notes(self, question: Question) -> list[str]:
        label, keys, against, _ = question
        number, test = self._outcome.number(label), self.test(keys)
        inside = self._labels.y == number
        name = f"the {label} half" if self._bank.numeric else label
        found = notes.length_note(self.population, inside, name, test.controls)
        found += notes.family_notes(self.candidates, test.controls)
        if not self.candidates.features:
            found.append(notes.why_no_candidates(self._bank.trees, self.candidates))
        elif not any(test.entries(number, against, words) for words in (False, True)):
            found.append(
                notes.why_no_change(self.population, test)
                if self._bank.numeric
                else notes.why_empty(self.population, inside, number, label, test)
            )
        return found

    @cached_property
    def _classes(self) -> Ints:
        return Classes(self._outcome.names).encode(self._bank.classes())

    @cached_property
    def _labels(self) -> Labels:
        positions = self.population.positions
        ranks = standard_ranks(np.array(self._bank.labels)[positions]) if self._bank.numeric else None
        return Labels(self._classes[positions], len(self._outcome), ranks)

    @cached_property
    def _shapes(self) -> Shapes:
        return Shapes(self.candidates, self.matcher.vocabulary)

    def _find_candidates(self, runner: Runner) -> CandidateSet:
        self._candidates = find_candidates(self.matcher, self.population, runner.progress)
        return self._candidates

    def _find_controls(self, keys: Keys) -> Controls:
        return controls_of(self._bank, self.population, keys)

    def _in_frames(self, entries: list[listing.Entry]) -> list[Entry]:
        """Entries that differ in one word become one, in the place of the best and led by the commonest."""
        patterns = [self.candidates.features[entry.shown] for entry in entries]
        choices = {
            place: self.matcher.vocabulary.frames(pattern.text, self._shapes.words(entry.shown))
            for place, (pattern, entry) in enumerate(zip(patterns, entries, strict=True))
        }
        frames = find_frames(choices, [pattern.batch for pattern in patterns])
        joined = {place for frame in frames.values() for place in frame.fillers}
        trees = np.diff(self.candidates.presence.indptr)[self.candidates.columns]
        rows = []
        for place, entry in enumerate(entries):
            if frame := frames.get(place):
                members = sorted(frame.fillers, key=lambda each: -trees[entries[each].shown])
                fillers = tuple(frame.fillers[each] for each in members)
                whole = self._entry([entries[each] for each in members])
                rows.append(whole._replace(frame=frame.text, fillers=fillers))
            elif place not in joined:
                rows.append(self._entry([entry]))
        return rows

    def _entry(self, entries: list[listing.Entry]) -> Entry:
        shown, *others = (entry.shown for entry in entries)
        under = [*others, *(each for entry in entries for each in entry.under)]
        folded = tuple(self.candidates.features[each] for each in under)
        return Entry(self.candidates.features[shown], self._shapes.words(shown), folded=folded)
