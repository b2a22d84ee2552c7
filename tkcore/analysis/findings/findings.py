"""A treebank's findings, and the verdict on any feature. They do not depend on what was trained or mined."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings import notes
from tkcore.analysis.findings.candidates import CandidateSet, find_candidates, is_frequent
from tkcore.analysis.findings.comparison import Comparison
from tkcore.analysis.findings.controls import DEFAULT, Controls, controls_of, resolve_controls
from tkcore.analysis.findings.listing import Entry
from tkcore.analysis.findings.orders import Orders, find_orders
from tkcore.analysis.findings.permutations.choosing import Labels, standard_ranks
from tkcore.analysis.findings.population import Population, population_of
from tkcore.analysis.findings.shapes import Shapes
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.common.runner import Runner
from tkcore.labels.outcomes import Classes, Outcome
from tkcore.learning.listing.folding import find_patterns
from tkcore.patterns.occurrences import Occurrences
from tkcore.patterns.pattern import Feature, QueryFeature
from tkcore.patterns.vocabulary import Vocabulary
from tkcore.reading.treebank import Treebank

Control = str | Sequence[str] | None
Keys = tuple[str, ...]  # Controls as `resolve_controls` gives them.
FINDING, CHANCE, TOO_RARE, UNTESTED = "finding", "could be chance", "too rare to test", "not tested"
HOLDS_ALONE = "passes a single test"
_NAMED = 10
ENTRY_COLUMNS = ["class", "rank", "feature", "words", "pattern", "fillers", "folded"]


class Verdict(NamedTuple):
    """`against` says that the class has less of it. `is_single` marks a test with no allowance for others.

    A `rival` is the same sisters the other way round, if it was the share of the two orders that passed.
    """

    status: str
    against: bool
    p: float
    statistic: float
    adjusted_log_ratio: float
    is_single: bool = False
    rival: Feature | None = None


class Listed(NamedTuple):
    """An entry of a list. `folded` holds what stands under it. Only a single word has a `name`."""

    feature: Feature
    words: tuple[str, ...]
    pattern: str | None
    fillers: tuple[str, ...]
    folded: tuple[Feature, ...]
    name: str = ""


class Design(NamedTuple):
    """Of a test, for a paragraph on methods. Candidates are in at least `least` trees."""

    keys: Keys
    candidates: int
    least: int
    pairs: int
    shuffled_unit: str
    shuffles: int


@dataclass(frozen=True)
class KnownFindings:
    """What has been worked out, by the arguments of the method of `Findings` with the same name."""

    entries: dict[tuple[str, Keys, bool, bool], tuple[Listed, ...]] = field(default_factory=dict)
    notes: dict[tuple[str, Keys, bool], tuple[str, ...]] = field(default_factory=dict)
    design: dict[Keys, Design] = field(default_factory=dict)


class Findings:
    """Builds the family and runs a test only for an answer that is not `known`."""

    def __init__(self, bank: Treebank, outcome: Outcome, occurrences: Occurrences) -> None:
        self._bank, self._outcome, self._occurrences = bank, outcome, occurrences
        self.known = KnownFindings()
        self._runner = Runner()
        self._controls = lru_cache(maxsize=8)(self._find_controls)
        self._comparison = lru_cache(maxsize=8)(self._compare)

    def test_now(self, runner: Runner) -> None:
        """Run the test for the default controls as a part of a job."""
        self._runner = runner
        try:
            self.comparison()
        finally:
            self._runner = Runner()

    @cached_property
    def population(self) -> Population:
        return population_of(self._bank, np.flatnonzero(self._classes < len(self._outcome)))

    @cached_property
    def family(self) -> CandidateSet:
        return find_candidates(self._occurrences, self.population, self._runner.progress)

    @cached_property
    def orders(self) -> Orders:
        return find_orders(self.family, self._occurrences)

    def comparison(self, control: Control = DEFAULT) -> Comparison:
        return self._comparison(resolve_controls(self._bank, control))

    def entries(
        self, label: str, control: Control = DEFAULT, *, against: bool = False, words: bool = False
    ) -> pd.DataFrame:
        """A class's list, best first."""
        asked = label, resolve_controls(self._bank, control), bool(against), bool(words)
        if asked not in self.known.entries:
            self.known.entries[asked] = self._list(*asked)
        rows = [(label, rank, *each) for rank, each in enumerate(self.known.entries[asked], 1)]
        if words:
            return pd.DataFrame(rows, columns=[*ENTRY_COLUMNS, "name"])
        return pd.DataFrame([row[:-1] for row in rows], columns=ENTRY_COLUMNS)

    def _list(self, label: str, keys: Keys, against: bool, words: bool) -> tuple[Listed, ...]:
        number = self._outcome.number(label)
        entries = self._comparison(keys).entries(number, against, words)
        if not words:
            return tuple(self._with_patterns(entries))
        return tuple(
            self._row([each], None)._replace(name=self._shapes.title(each.shown)) for each in entries
        )

    def verdicts(
        self,
        label: str,
        features: Sequence[Feature],
        presence: sparse.csc_array,
        control: Control,
        was_mined: Sequence[bool],
    ) -> list[Verdict]:
        """For features with their presence in the bank's trees.

        One outside the family is not tested if the labels led to it, and otherwise is tested alone.
        So is a query, always: its test must not depend on whether some candidate has the same trees.
        """
        comparison, number = self.comparison(control), self._outcome.number(label)
        presence = sparse.csc_array(presence[self.population.positions])
        frequent = is_frequent(presence, self.population, self.family.least)
        ratios = self.log_ratios(label, presence, control).tolist()
        columns = self.family.column_of(presence)
        candidates = [column for column in columns if column is not None]
        figures = zip(*comparison.judge(number, np.array(candidates, int)), strict=True)
        judged: dict[int | None, Any] = dict(zip(candidates, figures, strict=True))
        verdicts = []
        for place, column in enumerate(columns):
            if column is None and was_mined[place]:
                status = UNTESTED if frequent[place] else TOO_RARE
                verdicts.append(Verdict(status, ratios[place] < 0, np.nan, np.nan, ratios[place]))
                continue
            if order := comparison.passed_orders(number).get(features[place]):
                own = order.statistic < 0, order.p, order.statistic, ratios[place]
                verdicts.append(Verdict(FINDING, *own, rival=self.family.features[order.rival]))
                continue
            is_single = column is None or isinstance(features[place], QueryFeature)
            if is_single:
                [statistic], [p], [passed] = comparison.judge_alone(number, presence[:, [place]])
            else:
                statistic, p, passed = judged[column]
            if_passed = HOLDS_ALONE if is_single else FINDING
            status = if_passed if passed else CHANCE
            verdicts.append(
                Verdict(status, bool(statistic < 0), float(p), float(statistic), ratios[place], is_single)
            )
        return verdicts

    def log_ratio(self, label: str, present: Flags, control: Control) -> float:
        """Between examples that are alike, for a feature by its presence in the bank's trees."""
        column = sparse.csc_array(present[self.population.positions, None].astype(np.float32))
        return float(self.log_ratios(label, column, control)[0])

    def log_ratios(self, label: str, presence: sparse.csc_array, control: Control = DEFAULT) -> Floats:
        """The same for features by their presence in the population. It takes no test."""
        controls = self._controls(resolve_controls(self._bank, control))
        return controls.log_ratios(presence, self._labels.y == self._outcome.number(label))

    def design(self, control: Control = DEFAULT) -> Design:
        keys = resolve_controls(self._bank, control)
        if keys not in self.known.design:
            comparison = self._comparison(keys)
            self.known.design[keys] = Design(
                keys=keys,
                candidates=len(self.family.features),
                least=self.family.least,
                pairs=len(self.orders.candidates),
                shuffled_unit=comparison.shuffling.unit,
                shuffles=len(comparison.test.largest) - 1,
            )
        return self.known.design[keys]

    def notes(self, label: str, control: Control = DEFAULT, *, against: bool = False) -> list[str]:
        """What a reader of this class's list should know."""
        asked = label, resolve_controls(self._bank, control), bool(against)
        if asked not in self.known.notes:
            self.known.notes[asked] = tuple(self._write_notes(*asked))
        return list(self.known.notes[asked])

    def _write_notes(self, label: str, keys: Keys, against: bool) -> list[str]:
        number, comparison = self._outcome.number(label), self._comparison(keys)
        inside = self._labels.y == number
        name = f"the {label} half" if self._bank.numeric else label
        found = notes.length_note(self.population, inside, name, comparison.controls)
        found += notes.family_notes(self.family, comparison.controls)
        if not any(comparison.entries(number, against, words) for words in (False, True)):
            found.append(
                notes.why_no_change(self.population, self.family, comparison)
                if self._bank.numeric
                else notes.why_empty(self.population, inside, number, label, self.family, comparison)
            )
        return found

    def why_no_constructions(self, label: str, control: Control = DEFAULT) -> str:
        if len(words := self.entries(label, control, words=True)):
            return f"No construction passes, only single words and tags: {', '.join(words['name'][:_NAMED])}"
        return self.notes(label, control)[-1]

    @cached_property
    def _classes(self) -> Ints:
        return Classes(self._outcome.names).encode(self._bank.classes())

    @cached_property
    def _labels(self) -> Labels:
        positions = self.population.positions
        ranks = standard_ranks(np.array(self._bank.labels)[positions]) if self._bank.numeric else None
        return Labels(self._classes[positions], len(self._outcome), ranks)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._bank)

    @cached_property
    def _shapes(self) -> Shapes:
        return Shapes(self.family, self._vocabulary)

    def _find_controls(self, keys: Keys) -> Controls:
        return controls_of(self._bank, self.population, keys)

    def _compare(self, keys: Keys) -> Comparison:
        controls = self._controls(keys)
        return Comparison(
            self.family, self.orders, self._shapes, self.population, self._labels, controls, self._runner
        )

    def _with_patterns(self, entries: list[Entry]) -> list[Listed]:
        """Entries that differ in one word become one, in the place of the best and led by the commonest."""
        features = [self.family.features[entry.shown] for entry in entries]
        frames = {
            place: self._vocabulary.frames(feature.spelling, self._shapes.words(entry.shown))
            for place, (feature, entry) in enumerate(zip(features, entries, strict=True))
        }
        patterns = find_patterns(frames, np.array([feature.term for feature in features]))
        joined = {place for pattern in patterns.values() for place in pattern.fillers}
        trees = np.diff(self.family.presence.indptr)[self.family.columns]
        rows = []
        for place, entry in enumerate(entries):
            if pattern := patterns.get(place):
                members = sorted(pattern.fillers, key=lambda each: -trees[entries[each].shown])
                fillers = tuple(pattern.fillers[each] for each in members)
                rows.append(
                    self._row([entries[each] for each in members], pattern.frame.lstrip("… "), fillers)
                )
            elif place not in joined:
                rows.append(self._row([entry], None))
        return rows

    def _row(self, entries: list[Entry], pattern: str | None, fillers: tuple[str, ...] = ()) -> Listed:
        shown, *others = (entry.shown for entry in entries)
        under = [*others, *(each for entry in entries for each in entry.under)]
        folded: tuple[Feature, ...] = tuple(self.family.features[each] for each in under)
        return Listed(self.family.features[shown], self._shapes.words(shown), pattern, fillers, folded)
