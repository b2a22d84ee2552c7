"""What a share is made of: a feature's trees among all trees, or its matches among its own and a rival's."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.analysis.evidence import Evidence
from tkcore.common.errors import InputError
from tkcore.patterns.concordance import Concordance
from tkcore.patterns.pattern import Feature, FlatFeature, Fragment, QueryFeature


class BinomialCounts(NamedTuple):
    """For each example, `hits` out of `trials`.

    `names` are the feature and any rival as the user wrote them, and `matches` are theirs as counted.
    """

    hits: np.ndarray
    trials: np.ndarray
    names: tuple[str, ...]
    matches: tuple[Concordance, ...]
    notes: tuple[str, ...] = ()
    is_of_variants: bool = False

    @property
    def has_rival(self) -> bool:
        return len(self.names) > 1

    @property
    def sides(self) -> tuple[str, ...]:
        """What to call the feature and its rival in a heading."""
        return self.names if self.is_of_variants else ("A", "B")

    def table(self, examples: pd.DataFrame, by: list[str], **more: tuple[str, str]) -> pd.DataFrame:
        """Counts and the share for groups of `examples`, which is indexed by their positions in the bank.

        `more` are further columns, as `DataFrame.agg` takes them.
        """
        counted = examples.assign(matches=self.hits[examples.index], total=self.trials[examples.index])
        groups = counted[counted["total"] > 0].groupby(by)
        table = groups.agg(**more, matches=("matches", "sum"), total=("total", "sum")).reset_index()
        if self.has_rival:
            table.insert(len(table.columns) - 1, "rival_matches", table["total"] - table["matches"])
        return table.assign(share=table["matches"] / table["total"])


def contest_of(evidence: Evidence, feature: Feature, rival: Feature | None = None) -> BinomialCounts:
    size = len(evidence.bank)
    own = _matches(evidence, feature, "there is no match to count")
    if rival is None:
        return BinomialCounts(
            evidence.present(feature).astype(int), np.ones(size, int), (feature.spelling,), (own,)
        )
    own, other, notes = divided(own, _matches(evidence, rival, "the rival has no match"))
    if not len(own) or not len(other):
        raise InputError("the rival matches in exactly the same places, so there is no choice to count")
    hits, misses = (np.bincount(each.positions, minlength=size) for each in (own, other))
    return BinomialCounts(hits, hits + misses, (feature.spelling, rival.spelling), (own, other), notes)


def variant_contest(evidence: Evidence, name: str, rival: str | None = None) -> BinomialCounts:
    """One variant among the places of all, or of itself and another."""
    if name == rival:
        raise InputError("a variant cannot be its own rival")
    labels = np.array(evidence.bank.labels, object)
    rivals = [each for each in evidence.classes if each != name] if rival is None else [rival]
    sides = labels == name, np.isin(labels, rivals)
    matches = tuple(_marked_words(evidence, np.flatnonzero(side)) for side in sides)
    hits, misses = (side.astype(int) for side in sides)
    return BinomialCounts(hits, hits + misses, (name, ", ".join(rivals)), matches, is_of_variants=True)


def _marked_words(evidence: Evidence, positions: np.ndarray) -> Concordance:
    """A line for each of these examples. Any flat feature will do, since its match is the marked words."""
    return Concordance(
        evidence.experiment, evidence.occurrences, FlatFeature(""), positions, np.zeros_like(positions)
    )


def _matches(evidence: Evidence, feature: Feature, complaint: str) -> Concordance:
    if not len(found := evidence.concordance(feature)):
        raise InputError(f"{complaint}. {evidence.why_unmatched(feature)}")
    return found


def divided(own: Concordance, other: Concordance) -> tuple[Concordance, Concordance, tuple[str, ...]]:
    """Where one is a special case of the other, as a negated clause is of a clause, it alone counts."""
    places = _places(own, other)
    if places is None:
        return own, other, ()
    own_shared, other_shared = places[0].isin(places[1]), places[1].isin(places[0])
    if not own_shared.any():
        return own, other, ()
    if not own_shared.all() and not other_shared.all():
        return (
            own,
            other,
            (f"Places that both A and B match, and that count for both: {own_shared.sum():,}.",),
        )
    if own_shared.all():
        note = "B matches wherever A does, so only its other matches count for it."
        return own, other.take(~other_shared), (note,)
    note = "A matches wherever B does, so only its other matches count for it."
    return own.take(~own_shared), other, (note,)


def _places(*pair: Concordance) -> list[pd.MultiIndex] | None:
    """Each match's example and top node, and those named in both queries. None if they cannot be compared."""
    features = [each.feature for each in pair]
    if all(isinstance(each, Fragment) for each in features) and features[0].term == features[1].term:
        return [pd.MultiIndex.from_arrays([each.positions, each.roots]) for each in pair]
    if not all(isinstance(each, QueryFeature) for each in features):
        return None
    first, second = (each.occurrences.queries.find(each.feature.text).results.matches for each in pair)
    if first.query.kind != second.query.kind:
        return None
    names = [name for name in first.named if name in second.named]
    return [
        pd.MultiIndex.from_arrays(
            [
                each.positions,
                *(nodes[each.roots] for nodes in (found.top, *map(found.named.__getitem__, names))),
            ]
        )
        for each, found in zip(pair, (first, second), strict=True)
    ]
