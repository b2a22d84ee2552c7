"""Which nodes pass a test of their label. Each distinct text is tried once in a search."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from tkcore.queries.index.base import Bools, Index, Ints
from tkcore.queries.matching.budget import Budget
from tkcore.queries.matching.initials import initials_of, possible_matches
from tkcore.queries.matching.plan import LabelTest
from tkcore.trees.columns import Column

# Comparing a whole array with up to this many values is quicker than looking each element up.
_FEW = 4


class _Decision(NamedTuple):
    """A column's `codes`, with a verdict for each of its texts and the codes that are `passing`."""

    codes: Ints
    verdicts: Bools
    passing: Ints


class _Lexicon:
    """The distinct `texts` of a column, in which the text with the code c has the place `places[c]`."""

    def __init__(self, texts: NDArray[np.object_]) -> None:
        self.texts, self.places = Column.of(texts)
        self.place_of = dict(zip(self.texts.tolist(), range(len(self.texts)), strict=True))
        self.is_filled: Bools = texts != ""

    @cached_property
    def initials(self) -> Column:
        return initials_of(self.texts.tolist())


# Findings put dozens of queries to one index.
_LEXICONS: WeakKeyDictionary[Index, dict[str, _Lexicon]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Memory:
    """What several searches of one index can share: the verdicts, and the nodes that pass in each block."""

    decisions: dict[LabelTest, _Decision] = field(default_factory=dict)
    passing: dict[tuple[LabelTest, range], Ints] = field(default_factory=dict)


class LabelTester:
    def __init__(self, index: Index, budget: Budget, memory: Memory | None = None) -> None:
        self.index = index
        self.budget = budget
        self._decisions = memory.decisions if memory else {}
        self._passing = memory.passing if memory else None

    def passes(self, test: LabelTest, nodes: Ints) -> Bools:
        codes, verdicts, _ = self._decided(test)
        return verdicts.take(codes.take(nodes))

    def passing_in(self, test: LabelTest, block: range) -> Ints:
        if self._passing is None:
            return self._passing_in(test, block)
        if (test, block) not in self._passing:
            self._passing[test, block] = self._passing_in(test, block)
        return self._passing[test, block]

    def _passing_in(self, test: LabelTest, block: range) -> Ints:
        codes, verdicts, passing = self._decided(test)
        codes = codes[block.start : block.stop]
        passed = _is_among(codes, passing) if len(passing) <= _FEW else verdicts.take(codes)
        return np.add(np.flatnonzero(passed), block.start, dtype=np.int32, casting="unsafe")

    def is_ever_passed(self, test: LabelTest) -> bool:
        return len(self._decided(test).passing) > 0

    def has_text(self, column: str, text: str) -> bool:
        return bool(text) and text in self._lexicon(column).place_of

    def _lexicon(self, column: str) -> _Lexicon:
        lexicons = _LEXICONS.setdefault(self.index, {})
        if column not in lexicons:
            lexicons[column] = _Lexicon(self.index.column(column).texts)
        return lexicons[column]

    def _decided(self, test: LabelTest) -> _Decision:
        if test not in self._decisions:
            lexicon = self._lexicon(test.column)
            if test.negated:
                fits = ~self._decided(replace(test, negated=False)).verdicts
            else:
                fits = self._fits(test, lexicon).take(lexicon.places)
            verdicts, codes = fits & lexicon.is_filled, self.index.column(test.column).codes
            self._decisions[test] = _Decision(codes, verdicts, np.flatnonzero(verdicts))
        return self._decisions[test]

    def _fits(self, test: LabelTest, lexicon: _Lexicon) -> Bools:
        fits = np.full(len(lexicon.texts), test.pattern is None and not test.literals)
        if test.pattern is None:
            fits[[lexicon.place_of[each] for each in test.literals if each in lexicon.place_of]] = True
        else:
            tried = possible_matches(test.pattern, lexicon.initials, whole=test.whole)
            fits[tried] = test.pattern.which_match(
                lexicon.texts[tried].tolist(), self.budget.check, whole=test.whole
            )
        return fits


def _is_among(codes: Ints, wanted: Ints) -> Bools:
    found = np.zeros(len(codes), bool)
    for code in wanted.tolist():
        found |= codes == code
    return found
