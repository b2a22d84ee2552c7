"""Which nodes pass a test of their label. Each distinct text is tried once in a search."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkcore.queries.index.base import Bools, Index, Ints
from tkcore.queries.matching.budget import Budget
from tkcore.queries.matching.initials import possible_matches
from tkcore.queries.matching.plan import LabelTest

# Comparing a whole array with up to this many values is quicker than looking each element up.
_FEW = 4


class _Decision(NamedTuple):
    """A column's `codes`, with a verdict for each of its texts and the codes that are `passing`."""

    codes: Ints
    verdicts: Bools
    passing: list[int]


class LabelTester:
    def __init__(self, index: Index, budget: Budget) -> None:
        self.index = index
        self.budget = budget
        self._decisions: dict[LabelTest, _Decision] = {}

    def passes(self, test: LabelTest, nodes: Ints) -> Bools:
        codes, verdicts, _ = self._decided(test)
        return verdicts.take(codes.take(nodes))

    def passing_in(self, test: LabelTest, block: range) -> Ints:
        codes, verdicts, passing = self._decided(test)
        codes = codes[block.start : block.stop]
        passed = _is_among(codes, passing) if len(passing) <= _FEW else verdicts.take(codes)
        return (np.flatnonzero(passed) + block.start).astype(np.int32)

    def is_ever_passed(self, test: LabelTest) -> bool:
        return bool(self._decided(test).passing)

    def passing_texts(self, test: LabelTest) -> set[str]:
        return set(self.index.column(test.column).texts[self._decided(test).passing])

    def _decided(self, test: LabelTest) -> _Decision:
        if test not in self._decisions:
            texts, codes = self.index.column(test.column)
            verdicts = (self._fits(test, texts) != test.negated) & (texts != "")
            self._decisions[test] = _Decision(codes, verdicts, np.flatnonzero(verdicts).tolist())
        return self._decisions[test]

    def _fits(self, test: LabelTest, texts: NDArray[np.object_]) -> Bools:
        if test.pattern is not None:
            fits, tried = np.zeros(len(texts), bool), possible_matches(test.pattern, texts, whole=test.whole)
            fits[tried] = test.pattern.which_match(texts[tried].tolist(), self.budget.check, whole=test.whole)
            return fits
        if not test.literals:
            return np.ones(len(texts), bool)
        if len(test.literals) <= _FEW:
            return _is_among(texts, test.literals)
        return np.fromiter(map(set(test.literals).__contains__, texts.tolist()), bool, len(texts))


def _is_among(values: NDArray[Any], wanted: Sequence[object]) -> Bools:
    found = np.zeros(len(values), bool)
    for value in wanted:
        found |= values == np.array(value, values.dtype)
    return found
