"""The outcome compared under one set of controls: which candidates pass, and what is listed of them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.listing import (
    Contrast,
    Entry,
    Order,
    fold_orders,
    list_constructions,
    list_words,
)
from tkcore.analysis.findings.orders import Orders
from tkcore.analysis.findings.permutations.by_example import ExampleStrata
from tkcore.analysis.findings.permutations.choosing import Labels, choose_shuffling
from tkcore.analysis.findings.permutations.document_scores import FULL_DOCUMENT
from tkcore.analysis.findings.permutations.shuffling import ERROR_RATE, run_test
from tkcore.analysis.findings.population import Population
from tkcore.analysis.findings.shapes import Shapes
from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner
from tkcore.patterns.pattern import Pattern


class Judged(NamedTuple):
    """For some columns and one class. `statistics` are positive where the class has more."""

    statistics: Floats
    p: Floats
    passed: np.ndarray


class Comparison:
    """Making one runs the test. Its columns are the family's, and then the pairs of `orders`."""

    def __init__(
        self,
        family: CandidateSet,
        orders: Orders,
        shapes: Shapes,
        population: Population,
        labels: Labels,
        controls: Controls,
        runner: Runner,
    ) -> None:
        self.controls = controls
        self._family, self._orders, self._shapes, self._labels = family, orders, shapes, labels
        self.shuffling = choose_shuffling(labels, population, controls, family.presence)
        if isinstance(self.shuffling, ExampleStrata):
            self._weights, self._cells = np.ones(len(population)), self.shuffling.strata
        else:
            sizes = np.bincount(population.unit)[population.unit]
            self._weights, self._cells = 1 / (1 + sizes / FULL_DOCUMENT), controls.cells()
        self.test = run_test(self.shuffling, family.presence, runner, orders)
        self._surplus = orders.surplus(self.shuffling.pair_cells)
        self.entries = lru_cache(maxsize=None)(self._entries)
        self.passed_orders = lru_cache(maxsize=None)(self._passed_orders)

    def judge(self, number: int, columns: Ints) -> Judged:
        return self._judge(number, columns, self._family.presence, 0)

    def _judge(self, number: int, columns: Ints, values: sparse.csc_array, start: int) -> Judged:
        statistics = self.test.statistics[number, start + columns]
        p = self.test.p(number, start + columns)
        passed = p <= ERROR_RATE
        passed[passed] = self._is_borne_out(values[:, columns[passed]], number, np.sign(statistics[passed]))
        return Judged(statistics, p, passed)

    def _passed_orders(self, number: int) -> dict[Pattern, Order]:
        """Both orders of each pair that passed."""
        start = self._family.presence.shape[1]
        pairs = np.arange(len(self._orders.candidates))
        judged = self._judge(number, pairs, self._surplus, start)
        standing = self.test.standing(number, start + pairs)
        found: dict[Pattern, Order] = {}
        for pair in np.flatnonzero(judged.passed).tolist():
            candidates = self._orders.candidates[pair].tolist()
            for sign in (1, -1):
                own, rival = candidates[::sign]
                figures = sign * judged.statistics[pair], judged.p[pair], standing[pair]
                found[self._family.features[own]] = Order(own, rival, pair, sign, *map(float, figures))
        return found

    def judge_alone(self, number: int, presence: sparse.csc_array) -> Judged:
        """One feature by itself, with no allowance for any other that might have been tried."""
        test = run_test(self.shuffling, presence, Runner(1))
        statistics, p = test.statistics[number], np.array([test.p_alone(number)])
        return Judged(
            statistics, p, (p <= ERROR_RATE) & self._is_borne_out(presence, number, np.sign(statistics))
        )

    def _is_borne_out(self, presence: sparse.csc_array, number: int, signs: Floats) -> np.ndarray:
        """A finding's rates must lean the way that its statistic does, and its documents must agree."""
        contrast = self._contrast(number, against=False)
        leans = signs * (presence.T @ (self._weights * contrast.residual(contrast.values))) > 0
        return leans & self.shuffling.is_steady(presence, number, signs)

    def _entries(self, number: int, against: bool, words: bool) -> list[Entry]:
        family, shapes = self._family, self._shapes
        columns = np.arange(family.presence.shape[1])
        judged = self.judge(number, columns)
        listed = np.flatnonzero((judged.passed & ((judged.statistics < 0) == against))[family.columns])
        standing = dict(zip(listed.tolist(), self.test.standing(number, family.columns[listed]), strict=True))
        best_first = sorted(standing, key=lambda each: -standing[each])
        if words:
            return list_words(family, shapes, [each for each in best_first if shapes.kind(each) == "word"])
        contrast = self._contrast(number, against)
        orders = [each for each in self.passed_orders(number).values() if (each.statistic < 0) == against]
        # A rate that runs against its order's share only shows how often the two sisters meet.
        contradicted = {each.rival for each in orders}
        constructions = {
            each: standing[each]
            for each in best_first
            if shapes.kind(each) == "construction" and each not in contradicted
        }
        groups = fold_orders(orders, family, self._surplus, contrast)
        return list_constructions(family, shapes, constructions, groups, contrast)

    def _contrast(self, number: int, against: bool) -> Contrast:
        side, values = (self._labels.y == number) != against, self._labels.towards(number)
        return Contrast(side.astype(float), -values if against else values, self._weights, self._cells)
