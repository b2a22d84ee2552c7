"""A query as steps over variables, each of which stands for a node.

`VP < NP=object !< PP` becomes

    Find(1, steps=[Has(1, VP),
                   Find(object, origin=1, child, named, steps=[Has(object, NP)]),
                   Exists(negated, steps=[Find(2, origin=1, child, steps=[Has(2, PP)])])])

A step `needs` the variables that earlier steps must have set, and sets those in `names` for later ones.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from tkcore.common.patterns import GuardedPattern
from tkcore.queries.index.base import Bools, Index, Ints

UNMATCHED = -1
Variables = frozenset[str]


class Relation(NamedTuple):
    """A relation of node a to the nodes b from `low` up to `high` of `window(index, a)` that pass `test`.

    Where each b has only one a, `origins(index)` lists them, with -1 for none.
    """

    window: Callable[[Any, Ints], tuple[Ints, Ints]]
    test: Callable[[Any, Ints, Ints], Bools] | None = None
    origins: Callable[[Any], Ints] | None = None


def whole_sentence(index: Index, nodes: Ints) -> tuple[Ints, Ints]:
    return index.sentence_start(nodes), index.sentence_end(nodes)


def earlier_in_sentence(index: Index, nodes: Ints) -> tuple[Ints, Ints]:
    return index.sentence_start(nodes), nodes


SAME_SENTENCE = Relation(whole_sentence)


def same_text(first_column: str, second_column: str, *, negated: bool = False) -> Relation:
    """Both nodes must have a text, whether they are to agree or to differ."""

    def test(index: Index, a: Ints, b: Ints) -> Bools:
        first, second = index.column(first_column), index.column(second_column)
        left, right = first.texts[first.codes[a]], second.texts[second.codes[b]]
        return (left != "") & (right != "") & ((left == right) != negated)

    return Relation(whole_sentence, test)


@dataclass(frozen=True)
class LabelTest:
    """A test, passed by a node that has a text in the column which fits or, if negated, does not.

    A text fits if it is among the literals or matches the pattern. With neither, any text fits.
    """

    column: str
    literals: tuple[str, ...] = ()
    pattern: GuardedPattern | None = None
    whole: bool = False
    negated: bool = False


@dataclass(eq=False)
class Has:
    variable: str
    test: LabelTest

    def __post_init__(self) -> None:
        self.names = Variables()
        self.needs = Variables([self.variable])


@dataclass(eq=False)
class Related:
    """A step that checks the relation of two nodes that are both set already."""

    first: str
    relation: Relation
    second: str

    def __post_init__(self) -> None:
        self.names = Variables()
        self.needs = Variables([self.first, self.second])


@dataclass(eq=False)
class Find:
    """A step that sets a variable to each node that the origin is related to and that passes the steps."""

    variable: str
    steps: Sequence["Step"]
    named: bool = False
    origin: str = ""
    relation: Relation = SAME_SENTENCE

    def __post_init__(self) -> None:
        self.names = names_of(self.steps) | ({self.variable} if self.named else set())
        self.needs = (needs_of(self.steps) - {self.variable}) | {self.origin}
        # Steps that depend on this node alone need doing only once for each node.
        self.own_steps: list[Step] = []
        self.shared_steps: list[Step] = []
        for step in self.steps:
            is_own = not step.names and step.needs <= {self.variable}
            (self.own_steps if is_own else self.shared_steps).append(step)


@dataclass(eq=False)
class Exists:
    """A step that asks whether the steps can, or cannot, be passed. What they name is forgotten."""

    steps: Sequence["Step"]
    negated: bool = False

    def __post_init__(self) -> None:
        self.names = Variables()
        self.needs = needs_of(self.steps)


@dataclass(eq=False)
class Either:
    """A step that takes any branch. A name that only other branches set is `UNMATCHED`."""

    branches: Sequence[Sequence["Step"]]

    def __post_init__(self) -> None:
        self.names = Variables().union(*map(names_of, self.branches))
        self.needs = Variables().union(*map(needs_of, self.branches))


@dataclass(eq=False)
class AtMostOnce:
    """The first way to pass the steps, in the order of the `keys`. Without one, their names are `UNMATCHED`.

    With `backwards`, the first key's nodes are tried from the last.
    """

    steps: Sequence["Step"]
    keys: Sequence[str]
    backwards: bool

    def __post_init__(self) -> None:
        self.names = names_of(self.steps)
        self.needs = needs_of(self.steps)


Step = Has | Related | Find | Exists | Either | AtMostOnce
# The alternatives for the top node. They have no origin.
Plan = Sequence[Find]


def names_of(steps: Sequence[Step]) -> Variables:
    return Variables().union(*(step.names for step in steps))


def needs_of(steps: Sequence[Step]) -> Variables:
    needs: set[str] = set()
    for step in reversed(steps):
        needs -= step.names
        needs |= step.needs
    return Variables(needs)
