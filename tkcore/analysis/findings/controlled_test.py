"""The outcome tested under one set of controls: which candidates pass, and what is listed of them."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.listing import (
    Order,
    Place,
    Response,
    fold_orders,
    list_constructions,
    list_words,
)
from tkcore.analysis.findings.orders import Orders
from tkcore.analysis.findings.permutations.choosing import Labels, choose_permutations
from tkcore.analysis.findings.permutations.document_scores import FULL_DOCUMENT
from tkcore.analysis.findings.permutations.max_t import ERROR_RATE, run_test
from tkcore.analysis.findings.population import Population
from tkcore.analysis.findings.shapes import Shapes
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.common.runner import Runner
from tkcore.patterns.pattern import Pattern


class Judged(NamedTuple):
    """The verdicts on some columns in one class. `statistics` are positive where the class has more."""

    statistics: Floats
    p: Floats
    passed: Flags
    likely: Flags


class ControlledTest:
    """One run of the test. Its columns are the candidates', and then the pairs of `orders`.

    `which` of the `controls` each column has is 0, but for the columns that name the verb of variants.
    """

    def __init__(
        self,
        candidates: CandidateSet,
        orders: Orders,
        shapes: Shapes,
        population: Population,
        labels: Labels,
        controls: Sequence[Controls],
        which: Ints,
        runner: Runner,
    ) -> None:
        self._candidates, self._orders, self._shapes, self._labels = candidates, orders, shapes, labels
        self._population, self._controls, self._which = population, controls, which
        self._permutations = [
            choose_permutations(labels, population, each, candidates.presence) for each in controls
        ]
        self.controls, self.permutations = controls[0], self._permutations[0]
        self.max_t = run_test(self._permutations, which, candidates.presence, runner, orders)
        self._surplus = orders.surplus(self.permutations.pair_cells)
        self.entries = lru_cache(maxsize=None)(self._entries)
        self.passed_orders = lru_cache(maxsize=None)(self._passed_orders)
        self._judged = lru_cache(maxsize=None)(self._judge_all)

    def judge(self, number: int, columns: Ints) -> Judged:
        return Judged._make(each[columns] for each in self._judged(number))

    def judge_alone(
        self, number: int, presence: sparse.csc_array, names_the_verb: bool
    ) -> tuple[float, float, bool]:
        """One pattern's statistic, p and whether it passes, with no allowance for any other."""
        which = len(self._controls) - 1 if names_the_verb else 0
        test = run_test([self._permutations[which]], np.zeros(1, int), presence, Runner(1))
        statistics, p = test.statistics[number], test.p_alone(number)
        return (
            statistics[0],
            p,
            p <= ERROR_RATE and self._is_borne_out(presence, number, statistics, which)[0],
        )

    def _judge_all(self, number: int) -> Judged:
        columns = np.arange(len(self._which))
        statistics, p = self.max_t.statistics[number, columns], self.max_t.p(number, columns)
        holds = (p <= ERROR_RATE) | self.max_t.are_discoveries(number, columns)
        for which in range(len(self._controls)):
            own = np.flatnonzero(holds & (self._which == which))
            holds[own] = self._is_borne_out(self._candidates.presence[:, own], number, statistics[own], which)
        return Judged(statistics, p, holds & (p <= ERROR_RATE), holds & (p > ERROR_RATE))

    def _passed_orders(self, number: int) -> dict[Pattern, Order]:
        """Both orders of each pair that passed."""
        columns = len(self._which) + np.arange(len(self._orders.candidates))
        statistics, p = self.max_t.statistics[number, columns], self.max_t.p(number, columns)
        standing = self.max_t.standing(number, columns)
        found: dict[Pattern, Order] = {}
        for pair in np.flatnonzero(
            (p <= ERROR_RATE) & self._is_borne_out(self._surplus, number, statistics, 0)
        ).tolist():
            for sign in (1, -1):
                own, rival = self._orders.candidates[pair].tolist()[::sign]
                figures = sign * statistics[pair], p[pair], standing[pair]
                found[self._candidates.patterns[own]] = Order(own, rival, pair, sign, *map(float, figures))
        return found

    def _is_borne_out(self, presence: sparse.csc_array, number: int, statistics: Floats, which: int) -> Flags:
        """The rates, weighted and as a card shows them, must lean as the statistic does. Witnesses too."""
        response, signs = self._response(number, False, which), np.sign(statistics)
        as_on_cards = response._replace(
            weights=np.ones(len(response.side)), cells=self._controls[which].cells
        )
        surpluses = response.weights * response.residual(response.values), as_on_cards.residual(response.side)
        leans = np.all([signs * (presence.T @ each) > 0 for each in surpluses], axis=0)
        agree = self._permutations[which].witnesses_agree(presence, number, signs)
        return leans & agree & (not self._population.design.is_withheld)

    def _entries(self, number: int, against: bool, words: bool, likely: bool) -> list[Place]:
        """The `likely` entries are those that the list would go on with after the findings."""
        candidates, judged = self._candidates, self._judged(number)
        taken = (judged.passed | (judged.likely & likely)) & ((judged.statistics < 0) == against)
        listed = np.flatnonzero(taken[candidates.columns])
        standings = zip(listed.tolist(), self.max_t.standing(number, candidates.columns[listed]), strict=True)
        kind = "word" if words else "construction"
        best_first = {
            each: own
            for each, own in sorted(standings, key=lambda pair: -pair[1])
            if self._shapes.kind(each) == kind
        }
        if words:
            entries = list_words(candidates, self._shapes, list(best_first))
        else:
            entries = self._constructions(number, against, best_first)
        if not likely:
            return entries
        is_likely, orders = judged.likely[candidates.columns], self.passed_orders(number)
        return [
            each
            for each in entries
            if is_likely[[each.shown, *each.under]].all() and candidates.patterns[each.shown] not in orders
        ]

    def _constructions(self, number: int, against: bool, best_first: dict[int, float]) -> list[Place]:
        candidates = self._candidates
        orders = [each for each in self.passed_orders(number).values() if (each.statistic < 0) == against]
        # A rate that runs against its order's share only shows how often the two sisters meet.
        contradicted = {each.rival for each in orders}
        entries = []
        for which in range(len(self._controls)):
            response = self._response(number, against, which)
            own = {
                each: standing
                for each, standing in best_first.items()
                if each not in contradicted and self._which[candidates.columns[each]] == which
            }
            groups = fold_orders([] if which else orders, candidates, self._surplus, response)
            entries += list_constructions(candidates, self._shapes, own, groups, response)
        return [entry for _, entry in sorted(entries, key=lambda each: -each[0])]

    def _response(self, number: int, against: bool, which: int) -> Response:
        side, values = (self._labels.y == number) != against, self._labels.towards(number)
        weights, cells = np.ones(len(side)), self._permutations[which].pair_cells
        if self._population.shuffles_units:
            sizes = np.bincount(self._population.unit)[self._population.unit]
            weights, cells = 1 / (1 + sizes / FULL_DOCUMENT), self._controls[which].cells
        return Response(side.astype(float), -values if against else values, weights, cells)
