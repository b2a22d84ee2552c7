"""Which nodes pass a test of their label. Each distinct text is tried once in a search."""

import numpy as np

from tkcore.queries.index.base import Bools, Index, Ints
from tkcore.queries.matching.budget import Budget
from tkcore.queries.matching.plan import LabelTest


class LabelTester:
    def __init__(self, index: Index, budget: Budget) -> None:
        self.index = index
        self.budget = budget
        self._verdicts: dict[LabelTest, tuple[Bools, Ints]] = {}

    def passes(self, test: LabelTest, nodes: Ints) -> Bools:
        verdicts, codes = self._decided(test)
        return verdicts.take(codes.take(nodes))

    def is_ever_passed(self, test: LabelTest) -> bool:
        return bool(self._decided(test)[0].any())

    def _decided(self, test: LabelTest) -> tuple[Bools, Ints]:
        if test not in self._verdicts:
            texts, codes = self.index.column(test.column)
            fits = np.array(self._fits(test, texts.tolist()), bool)
            self._verdicts[test] = (fits != test.negated) & (texts != ""), codes
        return self._verdicts[test]

    def _fits(self, test: LabelTest, texts: list[str]) -> list[bool]:
        if test.pattern is None:
            literals = set(test.literals)
            return [not literals or text in literals for text in texts]
        return test.pattern.which_match(texts, self.budget.check, whole=test.whole)
