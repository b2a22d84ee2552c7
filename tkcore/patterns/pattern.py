"""A feature of a model or a finding: a fragment of a tree, a flat feature, or a user's query.

Users name one by a text and a number called `tree`: the term of the kernel sum, -1 for a flat feature, or
-2 for a query. Only this module knows that convention. Tables of many features keep the same number in a
column `term`.
"""

from dataclasses import dataclass, replace
from typing import ClassVar

import pandas as pd

from tkcore.common.errors import InputError
from tkcore.kernels.kernel import KernelSum, TreeKernel

_FLAT, _QUERY = -1, -2
_DOTS = ("…", "...")


@dataclass(frozen=True, slots=True)
class Fragment:
    """Brackets, which match the trees that one term of the kernel reads, in the way that it matches.

    `gapped` lets children be skipped although that term does not. Where it does, `gapped` is false.
    """

    text: str
    term: int = 0
    gapped: bool = False

    @property
    def spelling(self) -> str:
        """What `feature_of` reads back, for an address or a key."""
        return f"{_DOTS[0]} {self.text}" if self.gapped else self.text

    def rules(self, kernel: KernelSum) -> TreeKernel:
        """The kernel that matches as this fragment does."""
        term = kernel.terms[self.term]
        return replace(term, name="pt") if self.gapped else term


@dataclass(frozen=True, slots=True)
class FlatFeature:
    """A name in the examples' vectors. In any order of columns, flat features come before all fragments."""

    text: str
    term: ClassVar[int] = _FLAT
    gapped: ClassVar[bool] = False

    @property
    def spelling(self) -> str:
        return self.text


@dataclass(frozen=True, slots=True)
class QueryFeature:
    """Tregex or Grew, which matches the sentences as annotated. No model has one."""

    text: str
    term: ClassVar[int] = _QUERY
    gapped: ClassVar[bool] = False

    @property
    def spelling(self) -> str:
        return self.text


Feature = Fragment | FlatFeature | QueryFeature


def feature_of(text: str, term: int) -> Feature:
    """Dots before the brackets make a fragment gapped."""
    if term == _FLAT:
        return FlatFeature(text)
    if term == _QUERY:
        return QueryFeature(text.strip())
    return (
        Fragment(text.lstrip("…. "), int(term), True) if text.startswith(_DOTS) else Fragment(text, int(term))
    )


def skips_children(feature: Feature, kernel: KernelSum) -> bool:
    return isinstance(feature, Fragment) and feature.rules(kernel).kind.skips_children


def terms_of(kernel: KernelSum) -> range:
    """The numbers that a feature of this kernel can have."""
    return range(_FLAT if kernel.vector else 0, len(kernel.terms))


def checked_feature(text: str, term: int, kernel: KernelSum, gapped: bool = False) -> Feature:
    """From a user's arguments."""
    if term != _QUERY and term not in terms_of(kernel):
        raise InputError(f"this study has no tree number {term!r}")
    feature = feature_of(str(text), term)
    if not isinstance(feature, Fragment):
        return feature
    return replace(
        feature, gapped=bool(gapped or feature.gapped) and not kernel.terms[term].kind.skips_children
    )


def published(table: pd.DataFrame, tree_before: str | None = None) -> pd.DataFrame:
    """A table as users get it, with `fragment` and `tree` in the place of its column `feature`.

    `tree` comes next to `fragment`, or before the column that is named. `folded` features are spelt out.
    """
    features = table["feature"].tolist()
    table = table.assign(feature=pd.array([each.text for each in features], dtype=str))
    place = table.columns.get_loc(tree_before) if tree_before else table.columns.get_loc("feature") + 1
    table.insert(place, "tree", pd.array([each.term for each in features], dtype=int))
    if "folded" in table:
        table["folded"] = [tuple(each.spelling for each in folded) for folded in table["folded"]]
    return table.rename(columns={"feature": "fragment"})
