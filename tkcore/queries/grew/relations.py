"""Grew's relations between words. In `A -> B`, a is the word on the left and b that on the right."""

import operator
from typing import NamedTuple

from tkcore.queries.index.base import Bools, Index, Ints
from tkcore.queries.index.dependencies import DependencyIndex as Words
from tkcore.queries.matching.plan import Relation, earlier_in_sentence, whole_sentence

_COMPARISONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


class Link(NamedTuple):
    """A relation in both directions, since either word may be found first. Low `reach` means few pairs."""

    forward: Relation
    backward: Relation
    reach: int


def _dependents(words: Words, a: Ints) -> tuple[Ints, Ints]:
    low, high = words.dependents_window
    return low[a], high[a]


def _dominates(words: Words, a: Ints, b: Ints) -> Bools:
    first, after = words.preorder
    return (first[a] < first[b]) & (first[b] < after[a])


def anywhere(relation: Relation) -> Link:
    """For a relation whose window is the whole sentence."""
    test = relation.test
    assert test is not None
    return Link(relation, Relation(whole_sentence, lambda words, a, b: test(words, b, a)), reach=2)


EDGE = Link(
    Relation(_dependents, lambda words, a, b: words.head[b] == a, lambda words: words.head),
    Relation(lambda words, a: (words.head[a], words.head[a] + 1)),
    reach=0,
)
PATH = anywhere(Relation(whole_sentence, _dominates))
PRECEDES = Link(
    Relation(lambda words, a: (a + 1, words.sentence_end(a))), Relation(earlier_in_sentence), reach=3
)
JUST_PRECEDES = Link(
    Relation(lambda words, a: (a + 1, (a + 2).clip(max=words.sentence_end(a)))),
    Relation(lambda words, a: ((a - 1).clip(min=words.sentence_start(a)), a)),
    reach=1,
)
DISTINCT = Relation(whole_sentence, lambda words, a, b: a != b)


def distance(comparison: str, number: int, *, signed: bool) -> Link:
    def test(words: Index, a: Ints, b: Ints) -> Bools:
        return _COMPARISONS[comparison](b - a if signed else abs(b - a), number)

    return anywhere(Relation(whole_sentence, test))
