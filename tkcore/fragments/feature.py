"""A feature of a model or a finding: a fragment of a tree, or a flat feature.

Users name one by a text and a number called `tree`: the term of the kernel sum, or -1 for a flat feature.
Only this module knows that convention. Tables of many features keep the same number in a column `term`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

import pandas as pd

from tkcore.common.errors import InputError
from tkcore.kernels.kernel import KernelSum

_FLAT = -1


@dataclass(frozen=True, slots=True)
class Fragment:
    """Brackets, which match the trees that one term of the kernel reads, in the way that it matches."""

    text: str
    term: int = 0


@dataclass(frozen=True, slots=True)
class FlatFeature:
    """A name in the examples' vectors. In any order of columns, flat features come before all fragments."""

    text: str
    term: ClassVar[int] = _FLAT


Feature = Fragment | FlatFeature


def feature_of(text: str, term: int) -> Feature:
    return FlatFeature(text) if term == _FLAT else Fragment(text, int(term))


def features_of(texts: Iterable[str], terms: Iterable[int]) -> list[Feature]:
    return list(map(feature_of, texts, terms))


def terms_of(kernel: KernelSum) -> range:
    """The numbers that a feature of this kernel can have."""
    return range(_FLAT if kernel.vector else 0, len(kernel.terms))


def checked_feature(text: str, term: int, kernel: KernelSum) -> Feature:
    """From a user's arguments."""
    if term not in terms_of(kernel):
        raise InputError(f"this study has no tree number {term!r}")
    return feature_of(str(text), term)


def published(table: pd.DataFrame, tree_before: str | None = None) -> pd.DataFrame:
    """A table as users get it, with `fragment` and `tree` in the place of its column `feature`.

    `tree` comes next to `fragment`, or before the column that is named.
    """
    features = table["feature"].tolist()
    table = table.assign(feature=pd.array([each.text for each in features], dtype=str))
    place = table.columns.get_loc(tree_before) if tree_before else table.columns.get_loc("feature") + 1
    table.insert(place, "tree", pd.array([each.term for each in features], dtype=int))
    return table.rename(columns={"feature": "fragment"})
