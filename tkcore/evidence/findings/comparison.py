"""The classes compared under one set of controls: which candidates pass, and what is listed of them."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner
from tkcore.evidence.findings.by_document import FULL_DOCUMENT, ByDocument
from tkcore.evidence.findings.by_example import ByExample
from tkcore.evidence.findings.controls import Controls
from tkcore.evidence.findings.family import Family, membership
from tkcore.evidence.findings.listing import Contrast, Entry, list_constructions, list_words
from tkcore.evidence.findings.population import Population
from tkcore.evidence.findings.shapes import Shapes
from tkcore.evidence.findings.shuffling import ERROR_RATE, Shuffling, run_test


class Judged(NamedTuple):
    """For some columns and one class. `statistics` are positive where the class has more."""

    statistics: Floats
    p: Floats
    passed: np.ndarray


class Comparison:
    """`y` numbers the classes of the population's examples. Making one runs the test."""

    def __init__(
        self,
        family: Family,
        shapes: Shapes,
        population: Population,
        y: Ints,
        classes: int,
        controls: Controls,
        runner: Runner,
    ) -> None:
        self.controls = controls
        self._family, self._shapes, self._population, self._y = family, shapes, population, y
        self.shuffling: Shuffling
        if population.has_documents and not share_documents(y, population.unit):
            self.shuffling = ByDocument(y, classes, population.unit, controls, family.presence)
            sizes = np.bincount(population.unit)[population.unit]
            self._weights, self._cells = 1 / (1 + sizes / FULL_DOCUMENT), controls.cells()
        else:
            self.shuffling = by_example = ByExample(y, classes, population, controls, family.presence)
            self._weights, self._cells = np.ones(len(y)), by_example.strata
        self.test = run_test(self.shuffling, family.presence, runner)
        self.entries = lru_cache(maxsize=None)(self._entries)

    def judge(self, number: int, columns: Ints) -> Judged:
        statistics = self.test.statistics[number, columns]
        p = self.test.p(number, columns)
        passed = p <= ERROR_RATE
        presence, signs = self._family.presence[:, columns[passed]], np.sign(statistics[passed])
        passed[passed] = self._is_borne_out(presence, number, signs)
        return Judged(statistics, p, passed)

    def judge_alone(self, number: int, presence: sparse.csc_array) -> Judged:
        """One feature by itself, with no allowance for any other that might have been tried."""
        test = run_test(self.shuffling, presence, Runner(1))
        statistics, p = test.statistics[number], np.array([test.p_alone(number)])
        return Judged(
            statistics, p, (p <= ERROR_RATE) & self._is_borne_out(presence, number, np.sign(statistics))
        )

    def log_ratios(self, presence: sparse.csc_array, number: int) -> Floats:
        """Mantel and Haenszel's ratio of the class's rate to the others', between like examples."""
        cells, inside = self.controls.cells(), self._y == number
        share = np.bincount(cells, inside)[cells] / np.bincount(cells)[cells]
        own, other = presence.T @ (inside * (1 - share)), presence.T @ (~inside * share)
        # Half a match stands in for none, as in the plain ratio.
        ratios = np.log2(np.maximum(own, 0.5 * (1 - inside.mean())) / np.maximum(other, 0.5 * inside.mean()))
        ratios = ratios.clip(np.where(other > 0, -np.inf, 0), np.where(own > 0, np.inf, 0))
        return np.where(own + other > 0, ratios, np.nan)

    def _is_borne_out(self, presence: sparse.csc_array, number: int, signs: Floats) -> np.ndarray:
        """A finding's rates must lean the way that its statistic does, and its documents must agree."""
        contrast = Contrast((self._y == number).astype(float), self._weights, self._cells)
        leans = signs * (presence.T @ (self._weights * contrast.residual(contrast.side))) > 0
        return leans & self.shuffling.is_steady(presence, number, signs)

    def _entries(self, number: int, against: bool, words: bool) -> list[Entry]:
        family, shapes = self._family, self._shapes
        columns = np.arange(family.presence.shape[1])
        judged = self.judge(number, columns)
        listed = np.flatnonzero((judged.passed & ((judged.statistics < 0) == against))[family.columns])
        standing = self.test.standing(number, family.columns[listed])
        best_first = listed[np.argsort(-standing, kind="stable")].tolist()
        if words:
            return list_words(family, shapes, [each for each in best_first if shapes.kind(each) == "word"])
        contrast = Contrast(((self._y == number) != against).astype(float), self._weights, self._cells)
        constructions = [each for each in best_first if shapes.kind(each) == "construction"]
        return list_constructions(family, shapes, constructions, contrast)


def share_documents(y: Ints, documents: Ints) -> bool:
    """Whether two examples of one document differ in class at least half as often as any two do."""
    counts = sparse.csr_array(membership(documents) @ membership(y).T, dtype=np.float64)
    sizes = counts.sum(axis=1)
    several = sizes > 1
    if not several.any():
        return True
    alike = ((counts * counts).sum(axis=1) - sizes)[several] / (sizes * (sizes - 1))[several]
    return bool(
        np.average(1 - alike, weights=sizes[several]) >= (1 - ((np.bincount(y) / len(y)) ** 2).sum()) / 2
    )
