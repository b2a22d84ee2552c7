"""The outcome tested under one set of controls: which candidates pass, and what is listed of them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.counting.hypotheses import Hypotheses
from tkcore.analysis.findings.counting.packed import Packed
from tkcore.analysis.findings.listing import Folding, Passed, Place, Response, list_words, plainness
from tkcore.analysis.findings.permutations.by_example import ByExample, ExampleStrata
from tkcore.analysis.findings.permutations.choosing import Labels, choose_permutations
from tkcore.analysis.findings.permutations.document_scores import FULL_DOCUMENT
from tkcore.analysis.findings.permutations.leanings import Leanings
from tkcore.analysis.findings.permutations.max_t import ERROR_RATE
from tkcore.analysis.findings.permutations.running import UNEVEN, Way, in_blocks, run_alone, run_test
from tkcore.analysis.findings.population import Population
from tkcore.analysis.findings.shapes import Shapes
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.common.runner import Runner
from tkcore.patterns.query import Query

# A candidate is common if it is in so many times the trees that it needs.
_COMMON = 4
# In a very large corpus most candidates pass. A list is made from so many of the best.
_MOST_FOLDED = 12_000


class Judged(NamedTuple):
    """The verdicts on some columns in one class. `statistics` are positive where the class has more."""

    statistics: Floats
    p: Floats
    passed: Flags
    likely: Flags


class ControlledTest:
    """One run of the test. Its columns are the candidates', and then the choices'.

    `which` of the `controls` each column has is 0, but for the columns that name the verb of variants.
    The test uses the `counts` of all the examples, and lists are folded by the `sampled` ones.
    """

    def __init__(
        self,
        hypotheses: Hypotheses,
        shapes: Shapes,
        population: Population,
        labels: Labels,
        controls: Sequence[Controls],
        which: Ints,
        runner: Runner,
    ) -> None:
        self._candidates, self._choices, self._counts, self._sampled = hypotheses
        self._shapes, self._labels = shapes, labels
        self._population, self._controls, self._which = population, controls, which
        self._permutations = [
            choose_permutations(labels, population, each, self._counts) for each in controls
        ]
        self._ways = [Way(each, self._leanings(at)) for at, each in enumerate(self._permutations)]
        self.controls, self.permutations = controls[0], self._permutations[0]
        self.first_choice = len(which)
        self.max_t, self._leans = run_test(self._ways, which, self._counts, self._groups(), runner)
        self.entries = lru_cache(maxsize=None)(self._entries)
        self._judged = lru_cache(maxsize=None)(self._judge_all)

    def judge(self, number: int, columns: Ints) -> Judged:
        return Judged._make(each[columns] for each in self._judged(number))

    def judge_alone(
        self, number: int, column: sparse.csc_array | Shares, names_the_verb: bool = False
    ) -> tuple[float, float, bool]:
        """One pattern's statistic, p and whether it passes, with no allowance for any other."""
        permutations, leanings = self._ways[-1 if names_the_verb else 0]
        test = run_alone(permutations, column)
        signs, p = np.sign(test.statistics[number]), test.p_alone(number)
        passes = p <= ERROR_RATE and signs[0] * leanings.of(column)[number, 0] > 0
        if passes and isinstance(permutations, ByExample) and permutations.has_witnesses:
            passes = permutations.witnesses_agree(column, number, signs)[0]
        return test.statistics[number, 0], p, bool(passes)

    def _groups(self) -> Ints:
        """Each has its own bar: the known, the simple and the other common ones if even, and the rest."""
        groups = np.where(self._shapes.commonness >= _COMMON, 2 - self._shapes.are_simple, UNEVEN)
        known = [at for at, each in enumerate(self._candidates.patterns) if isinstance(each, Query)]
        groups[self._candidates.columns[known]] = 0
        return groups

    def _judge_all(self, number: int) -> Judged:
        columns = np.arange(self.max_t.statistics.shape[1])
        statistics, p = self.max_t.statistics[number], self.max_t.p(number, columns)
        holds = (p <= ERROR_RATE) | self.max_t.are_discoveries(number, columns)
        holds &= np.sign(statistics) * self._leans[number] > 0
        for which, permutations in enumerate(self._permutations):
            if isinstance(permutations, ByExample) and permutations.has_witnesses:
                for own, block in self._blocks(holds, which):
                    holds[own] = permutations.witnesses_agree(block, number, np.sign(statistics[own]))
        holds &= not self._population.design.is_withheld
        return Judged(statistics, p, holds & (p <= ERROR_RATE), holds & (p > ERROR_RATE))

    def _blocks(self, chosen: Flags, which: int) -> Iterator[tuple[Ints, sparse.csc_array | Shares]]:
        """The counts of the chosen columns that have these controls, a few at a time."""
        counts, first = self._counts, self.first_choice
        plain = np.flatnonzero(chosen[:first] & (self._which == which))
        for own in in_blocks(plain, counts.sizes):
            yield own, counts.presence(own)
        for own in in_blocks(np.flatnonzero(chosen[first:] & (which == 0)), counts.choice_sizes):
            yield first + own, counts.shares(own)

    def _leanings(self, which: int) -> Leanings:
        y, cells = self._labels.y, self._controls[which].cells

        def residuals(number: int) -> tuple[Floats, Floats]:
            pair = self._response(number, False, which), Response(y == number, np.ones(len(y)), cells)
            weighted, plain = (each.residual(each.values).astype(np.float32) for each in pair)
            return weighted, plain

        return Leanings(list(map(residuals, range(self._labels.classes))), y, cells)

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
        order = np.lexsort((costs, -merits, judged.likely[columns]))[:_MOST_FOLDED]
        numbers, columns, merits = numbers[order], columns[order], merits[order]
        if words:
            entries = list_words(self._candidates, shapes, numbers.tolist())
        else:
            entries = self._constructions(number, against, numbers, columns, merits)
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

    def _constructions(
        self, number: int, against: bool, numbers: Ints, columns: Ints, merits: Floats
    ) -> list[Place]:
        # Of the candidates with the very same trees, the simplest stands for all.
        first = np.sort(np.unique(columns, return_index=True)[1])
        controls, entries = np.r_[self._which, np.zeros(len(self._choices), int)][columns[first]], []
        for which in np.unique(controls).tolist():
            own = first[controls == which]
            strengths = np.abs(self.max_t.statistics[number, columns[own]])
            passed = Passed(numbers[own], strengths, merits[own], *self._rows(numbers[own], columns[own]))
            response = self._response(number, against, which).at(self._sampled)
            entries += Folding(passed, self._shapes, response).places()
        return [place for _, place in sorted(entries, key=lambda each: -each[0])]

    def _rows(self, numbers: Ints, columns: Ints) -> tuple[sparse.csr_array, sparse.csr_array, Ints, Floats]:
        """The `hits`, `trials`, `scope` and `expected` of `Passed`."""
        counted, choices = self._choices.counted, columns - self.first_choice
        is_choice = choices >= 0
        is_absent = is_choice & ((numbers - self._shapes.first_choice) % 2 == 1)
        parts = [
            self._candidates.counted.take(self._candidates.firsts[columns[~is_choice]]),
            counted.hits.take(choices[is_choice & ~is_absent]),
            counted.take(choices[is_absent]).misses(),
        ]
        order = np.argsort(np.argsort(is_choice.astype(int) + is_absent, kind="stable"))
        hits = Packed.beside(parts).take(order).matrix(*self._candidates.rows).T
        scope, expected = np.zeros(len(columns), np.int64), np.zeros(len(columns))
        scope[is_choice] = counted.scope[choices[is_choice]]
        expected[is_choice] = abs(is_absent[is_choice] - self._choices.overall_shares[choices[is_choice]])
        return hits, self._choices.trials.T, scope, expected

    def _response(self, number: int, against: bool, which: int) -> Response:
        values, permutations = self._labels.towards(number), self._permutations[which]
        values = -values if against else values
        if isinstance(permutations, ExampleStrata):
            return Response(values, np.ones(len(values)), permutations.strata)
        sizes = np.bincount(self._population.unit)[self._population.unit]
        return Response(values, 1 / (1 + sizes / FULL_DOCUMENT), self._controls[which].cells)
