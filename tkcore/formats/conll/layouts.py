"""Which column holds what in the CoNLL dependency formats, and how to tell them apart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tkcore.common.errors import InputError

Columns = tuple[int, ...]
_DECLARED = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Layout:
    """Which column of a CoNLL file holds what.

    Each field lists its columns, from 0, best first: gold before predicted. `width` is the fewest columns a
    row may have. The roles of each predicate follow `predicate`, unless `listed_roles` gives the columns of a
    predicate and of its list of arguments. `numbered` rows have their number in the column `number`.
    """

    width: int
    form: Columns
    head: Columns
    relation: Columns
    lemma: Columns = ()
    upos: Columns = ()
    xpos: Columns = ()
    features: Columns = ()
    misc: Columns = ()
    predicate: int | None = None
    numbered: bool = True
    listed_roles: tuple[int, int] | None = None
    number: int = 0

    def fit(self, rows: Sequence[Sequence[str]]) -> float:
        """The share of rows with a number for a head and a name for a relation."""
        score = 0.0
        for row in rows:
            if len(row) < self.width or (self.numbered and not row[0].isdecimal()):
                continue
            if not self.numbered and len(row) > self.width:
                continue
            if any(row[column].isdecimal() for column in self.head):
                names = [row[column] for column in self.relation]
                if not any(name.isdecimal() for name in names):
                    score += 1 if any(name not in ("_", "-", "") for name in names) else 0.6
        return score / max(len(rows), 1)


CONLL_U = Layout(
    8, form=(1,), lemma=(2,), upos=(3,), xpos=(4,), features=(5,), head=(6,), relation=(7,), misc=(9,)
)
CONLL_2008 = Layout(
    11, form=(5, 1), lemma=(6, 2), xpos=(3, 7, 4), head=(8,), relation=(9,), predicate=10
)  # The split forms come first: they are what the heads count.
CONLL_2009 = Layout(
    12, form=(1,), lemma=(2, 3), xpos=(4, 5), features=(6, 7), head=(8, 9), relation=(10, 11), predicate=13
)
CORENLP = Layout(7, form=(1,), lemma=(2,), xpos=(3,), head=(5,), relation=(6,))
MALT_TAB = Layout(4, form=(0,), xpos=(1,), head=(2,), relation=(3,), numbered=False)
MALT_TAB_UNLABELLED = replace(MALT_TAB, width=3, relation=())


def declared_layout(head: str) -> Layout | None:
    """CoNLL-U Plus names its columns in a comment."""
    declared = _DECLARED.search(head, 0, 2000)
    names = declared[1].upper().split() if declared else []
    if "FORM" not in names:
        return None
    form, head_column, relation, lemma, upos, xpos, features, misc = (
        (names.index(name),) if name in names else ()
        for name in ("FORM", "HEAD", "DEPREL", "LEMMA", "UPOS", "XPOS", "FEATS", "MISC")
    )
    layout = Layout(len(names), form, head_column, relation, lemma, upos, xpos, features, misc)
    layout = replace(layout, number=names.index("ID")) if "ID" in names else replace(layout, numbered=False)
    if {"UP:PRED", "UP:ARGHEADS"} <= set(names):
        return replace(layout, listed_roles=(names.index("UP:PRED"), names.index("UP:ARGHEADS")))
    return layout


def check_one_declaration(text: str) -> None:
    """Files joined into one may each declare other columns."""
    first, *others = _DECLARED.finditer(text)
    for other in others:
        if other[1].upper().split() != first[1].upper().split():
            line = text.count("\n", 0, other.start()) + 1
            raise InputError(
                "other columns are declared here than at the top; cut the file in two", line=line
            )


def with_propositions(layout: Layout, rows: Sequence[Sequence[str]]) -> Layout:
    """Universal Propositions adds its columns after CoNLL-U's ten, or after eight with a Y as in 2009."""
    if layout != CONLL_U:
        return layout
    if any(len(row) > 10 and row[8] == "Y" for row in rows):
        return replace(layout, predicate=9, misc=())
    if any(len(row) > 11 and re.fullmatch(r".+\.\w+", row[10]) for row in rows):
        return replace(layout, predicate=10)
    return layout
