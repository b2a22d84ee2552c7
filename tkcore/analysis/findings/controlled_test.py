"""The outcome tested under one set of controls: which candidates pass, and what is listed of them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.choices import ChoiceSet
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.listing import Folding, Passed, Place, Response, list_words, plainness
from tkcore.analysis.findings.permutations.by_example import ExampleStrata
from tkcore.analysis.findings.permutations.choosing import Labels, choose_permutations
from tkcore.analysis.findings.permutations.document_scores import FULL_DOCUMENT
from tkcore.analysis.findings.permutations.max_t import ERROR_RATE, run_test
from tkcore.analysis.findings.population import Population
from tkcore.analysis.findings.shapes import Shapes
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.common.runner import Runner
from tkcore.patterns.query import Query

# A candidate is common if it is in so many times the trees that it needs.
_COMMON = 4
_ALONE = np.zeros(1, int)


class Judged(NamedTuple):
    """The verdicts on some columns in one class. `statistics` are positive where the class has more."""

    statistics: Floats
    p: Floats
    passed: Flags
    likely: Flags


class ControlledTest:
    """One run of the test. Its columns are the candidates', and then the choices'.

    `which` of the `controls` each column has is 0, but for the columns that name the verb of variants.
    """

    def __init__(
        self,
        candidates: CandidateSet,
        choices: ChoiceSet,
        shapes: Shapes,
        population: Population,
        labels: Labels,
        controls: Sequence[Controls],
        which: Ints,
        runner: Runner,
    ) -> None:
        self._candidates, self._choices, self._shapes, self._labels = candidates, choices, shapes, labels
        self._population, self._controls, self._which = population, controls, which
        self._permutations = [
            choose_permutations(labels, population, each, candidates.presence) for each in controls
        ]
        self.controls, self.permutations = controls[0], self._permutations[0]
        self.first_choice = len(which)
        self.max_t = run_test(
            self._permutations, which, candidates.presence, runner, choices.shares, self._groups()
        )
        self.entries = lru_cache(maxsize=None)(self._entries)
        self._judged = lru_cache(maxsize=None)(self._judge_all)

    def judge(self, number: int, columns: Ints) -> Judged:
        return Judged._make(each[columns] for each in self._judged(number))

    def judge_alone(
        self, number: int, presence: sparse.csc_array, names_the_verb: bool
    ) -> tuple[float, float, bool]:
        """One pattern's statistic, p and whether it passes, with no allowance for any other."""
        which = len(self._controls) - 1 if names_the_verb else 0
        no_choices = self._choices.shares.take(np.zeros(0, int))
        test = run_test(
            [self._permutations[which]], np.zeros(1, int), presence, Runner(1), no_choices, _ALONE
        )
        statistics, p = test.statistics[number], test.p_alone(number)
        return (
            statistics[0],
            p,
            p <= ERROR_RATE and self._is_borne_out(presence, number, statistics, which)[0],
        )

    def judge_choice_alone(self, number: int, shares: Shares) -> tuple[float, float, bool]:
        """As `judge_alone`."""
        test = run_test([self.permutations], np.zeros(0, int), shares.hits[:, :0], Runner(1), shares, _ALONE)
        statistics, p = test.statistics[number], test.p_alone(number)
        return (
            statistics[0],
            p,
            p <= ERROR_RATE and self._are_choices_borne_out(shares, number, statistics)[0],
        )

    def _groups(self) -> Ints:
        """Each has its own bar: the known, the simple and the other even candidates, and the rest."""
        is_even = self._shapes.commonness >= _COMMON
        plain, choices = map(np.flatnonzero, np.split(is_even, [self.first_choice]))
        is_even[is_even] = self.permutations.are_even(
            self._candidates.presence[:, plain], self._choices.shares.take(choices)
        )
        groups = np.where(self._shapes.are_simple, 1, 2)
        known = [at for at, each in enumerate(self._candidates.patterns) if isinstance(each, Query)]
        groups[self._candidates.columns[known]] = 0
        return np.where(is_even, groups, 3)

    def _judge_all(self, number: int) -> Judged:
        columns = np.arange(self.max_t.statistics.shape[1])
        statistics, p = self.max_t.statistics[number], self.max_t.p(number, columns)
        holds = (p <= ERROR_RATE) | self.max_t.are_discoveries(number, columns)
        for which in range(len(self._controls)):
            own = np.flatnonzero(holds[: self.first_choice] & (self._which == which))
            holds[own] = self._is_borne_out(self._candidates.presence[:, own], number, statistics[own], which)
        own = np.flatnonzero(holds & (columns >= self.first_choice))
        holds[own] = self._are_choices_borne_out(
            self._choices.shares.take(own - self.first_choice), number, statistics[own]
        )
        holds &= not self._population.design.is_withheld
        return Judged(statistics, p, holds & (p <= ERROR_RATE), holds & (p > ERROR_RATE))

    def _is_borne_out(self, presence: sparse.csc_array, number: int, statistics: Floats, which: int) -> Flags:
        """The rates, weighted and as a card shows them, must lean as the statistic does. Witnesses too."""
        response, signs = self._response(number, False, which), np.sign(statistics)
        on_cards = Response(
            self._labels.y == number, np.ones(len(response.values)), self._controls[which].cells
        )
        leans = [signs * (presence.T @ each.residual(each.values)) > 0 for each in (response, on_cards)]
        return np.all(leans, axis=0) & self._permutations[which].witnesses_agree(presence, number, signs)

    def _are_choices_borne_out(self, shares: Shares, number: int, statistics: Floats) -> Flags:
        """The same of their shares."""
        signs, inside = np.sign(statistics), (self._labels.y == number).astype(float)
        leans = signs * shares.surplus(self.controls.cells).totals(lambda each: each.T @ inside) > 0
        if isinstance(self.permutations, ExampleStrata):
            surplus = shares.surplus(self.permutations.choice_cells).matrix()
            leans &= self.permutations.witnesses_agree(surplus, number, signs)
        return leans

    def _entries(self, number: int, against: bool, words: bool, likely: bool) -> list[Place]:
        """The `likely` entries are those that the list would go on with after the findings."""
        judged, shapes = self._judged(number), self._shapes
        numbers, columns = self._on_the_side(
            judged.passed | (judged.likely & likely), judged.statistics, against
        )
        kind = "word" if words else "construction"
        is_listed = [
            shapes.kind(each) == kind if each < shapes.first_choice else not words
            for each in numbers.tolist()
        ]
        numbers, columns = numbers[np.array(is_listed, bool)], columns[np.array(is_listed, bool)]
        costs = np.array(list(map(shapes.cost, numbers.tolist())))
        merits = np.abs(judged.statistics[columns]) * plainness(costs, shapes.commonness[columns])
        # What is only likely must not take a finding under it.
        order = np.lexsort((costs, -merits, judged.likely[columns]))
        numbers, columns = numbers[order], columns[order]
        if words:
            entries = list_words(self._candidates, shapes, numbers.tolist())
        else:
            entries = self._constructions(number, against, numbers, columns)
        is_likely = dict(zip(numbers.tolist(), judged.likely[columns].tolist(), strict=True))
        return [each for each in entries if not likely or all(map(is_likely.get, [each.shown, *each.under]))]

    def _on_the_side(self, taken: Flags, statistics: Floats, against: bool) -> tuple[Ints, Ints]:
        """The candidates, as `Shapes` numbers them, that the class has more or less of; and their columns."""
        leans = (statistics < 0) == against
        own = np.flatnonzero((taken & leans)[self._candidates.columns])
        # Less of an absence is only more of the thing again.
        has_other_side = self._choices.is_order if against else self._choices.has_other_side
        choices = np.flatnonzero(taken[self.first_choice :] & (leans[self.first_choice :] | has_other_side))
        columns = self.first_choice + choices
        numbers = self._shapes.first_choice + 2 * choices + ~leans[columns]
        return np.r_[own, numbers], np.r_[self._candidates.columns[own], columns]

    def _constructions(self, number: int, against: bool, numbers: Ints, columns: Ints) -> list[Place]:
        # Of the candidates with the very same trees, the simplest stands for all.
        first = np.sort(np.unique(columns, return_index=True)[1])
        numbers, columns = numbers[first], columns[first]
        controls, entries = np.r_[self._which, np.zeros(len(self._choices), int)][columns], []
        for which in np.unique(controls).tolist():
            own = controls == which
            passed = Passed(
                numbers[own],
                np.abs(self.max_t.statistics[number, columns[own]]),
                *self._rows(numbers[own], columns[own]),
            )
            entries += Folding(passed, self._shapes, self._response(number, against, which)).places()
        ranks = dict(zip(numbers.tolist(), count(), strict=False))
        return sorted(entries, key=lambda each: min(map(ranks.__getitem__, [each.shown, *each.under])))

    def _rows(self, numbers: Ints, columns: Ints) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The `presence` and the `effects` of `Passed`."""
        is_choice = columns >= self.first_choice
        plain = self._candidates.presence[:, columns[~is_choice]]
        shares = self._choices.shares.take(columns[is_choice] - self.first_choice)
        is_absent = (numbers[is_choice] - self._shapes.first_choice) % 2
        trials = shares.trials[:, shares.scope]
        hits = abs(trials @ _diagonal(is_absent) - shares.hits)
        surplus = hits - trials @ _diagonal(hits.sum(axis=0) / trials.sum(axis=0))
        order = np.argsort(np.argsort(is_choice, kind="stable"))
        presence, effects = (
            sparse.hstack([plain, each], "csc")[:, order].T for each in (hits.sign(), surplus)
        )
        return presence, effects

    def _response(self, number: int, against: bool, which: int) -> Response:
        values, permutations = self._labels.towards(number), self._permutations[which]
        values = -values if against else values
        if isinstance(permutations, ExampleStrata):
            return Response(values, np.ones(len(values)), permutations.strata)
        sizes = np.bincount(self._population.unit)[self._population.unit]
        return Response(values, 1 / (1 + sizes / FULL_DOCUMENT), self._controls[which].cells)


def _diagonal(values: np.ndarray) -> sparse.dia_array:
    return sparse.dia_array((values[None].astype(np.float32), [0]), (len(values), len(values)))
