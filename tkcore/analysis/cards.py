"""What a card says of a feature in any list: its counts in the corpus, a verdict and an example."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.controls import DEFAULT, resolve_controls
from tkcore.analysis.findings.findings import Control, Findings, Keys, Verdict
from tkcore.labels.numbers import are_years, written
from tkcore.labels.outcomes import LOWER, dividing_number
from tkcore.learning.listing.subsets import Subsets
from tkcore.patterns import statistics
from tkcore.patterns.concordance import matches_in
from tkcore.patterns.occurrences import Occurrences
from tkcore.patterns.pattern import Feature, published
from tkcore.patterns.quotes import Quote, awkwardness, quote
from tkcore.patterns.tally import Contrast
from tkcore.reading.treebank import Treebank
from tkcore.tasks.registry import VARIANTS

FIGURES = [
    *("verdict", "against", "p", "example", "rate", "other_rate", "trees", "other_trees", "of_trees"),
    *("of_other_trees", "documents", "of_documents", "log_ratio", "adjusted_log_ratio", "statistic"),
    *("rival", "order_share", "other_order_share"),
]


class Card(NamedTuple):
    """The `FIGURES`. `documents` and `of_documents` are whole, or not a number where there are none."""

    verdict: Verdict
    example: Quote | None
    order_share: float
    other_order_share: float
    rate: float
    other_rate: float
    trees: int
    other_trees: int
    of_trees: int
    of_other_trees: int
    documents: float
    of_documents: float
    log_ratio: float

    def figures(self) -> dict[str, Any]:
        return self._asdict() | self.verdict._asdict() | {"verdict": self.verdict.status}


# All that a card depends on in one treebank: its class, the controls, its feature and whether that was mined.
CardKey = tuple[str, Keys, Feature, bool]


class Cards:
    """Works out only the cards that are not `known`, and adds them."""

    def __init__(
        self,
        bank: Treebank,
        occurrences: Occurrences,
        findings: Findings,
        subsets: Subsets,
        was_mined: Callable[[Feature], bool],
        known: dict[CardKey, Card],
    ) -> None:
        self._bank, self._occurrences, self._findings = bank, occurrences, findings
        self._subsets, self._was_mined, self._known = subsets, was_mined, known

    def of(self, subjects: Sequence[tuple[str, Feature]], control: Control = DEFAULT) -> list[Card]:
        """One for each class and feature."""
        keys = resolve_controls(self._bank, control)
        asked = [(label, keys, feature, self._was_mined(feature)) for label, feature in subjects]
        if new := [each for each in dict.fromkeys(asked) if each not in self._known]:
            self._add(new, keys)
        return [self._known[each] for each in asked]

    def describe(self, rows: pd.DataFrame, control: Control = DEFAULT) -> pd.DataFrame:
        """Add `FIGURES` to rows that have a `class` and a `feature`, in the place of any of those names.

        The `example` and the `documents` with a match are from the side that has more. For a number,
        `side` and `other` name the two halves whose rates are given.
        """
        cards = self.of(list(zip(rows["class"].tolist(), rows["feature"].tolist(), strict=True)), control)
        figures = pd.DataFrame([card.figures() for card in cards], columns=FIGURES)
        rows = rows.drop(columns=FIGURES, errors="ignore").reset_index(drop=True).join(figures)
        if self._bank.numeric:
            least = written(self._dividing_number)
            is_year = are_years(self._dividing_number, self._dividing_number)
            sides = np.array([f"from {least}", f"{'before' if is_year else 'below'} {least}"])
            is_lower = (rows["class"] == LOWER).to_numpy(int)
            rows = rows.assign(side=sides[is_lower], other=sides[1 - is_lower])
        return with_shares(rows) if self._bank.options.task == VARIANTS else rows

    def describe_pair(self, rows: pd.DataFrame, control: Control) -> pd.DataFrame:
        """For rows that are already counted in their class and one `other`, and keep those counts."""
        # The shares of an order are those against all the other classes, and so would mislead here.
        described = self.describe(rows, control).assign(rival=None)
        return rows.reset_index(drop=True).assign(
            **{name: described[name] for name in FIGURES if name not in rows}
        )

    def _add(self, new: list[CardKey], keys: Keys) -> None:
        """The features of all the classes are matched in one pass over the trees."""
        self._occurrences.trees_with([feature for _, _, feature, _ in new])
        for label in dict.fromkeys(label for label, *_ in new):
            own = [each for each in new if each[0] == label]
            features = [feature for _, _, feature, _ in own]
            cards = self._work_out(label, features, self._occurrences.columns(features), keys)
            self._known.update(zip(own, cards, strict=True))

    def _work_out(
        self, label: str, features: list[Feature], presence: sparse.csc_array, keys: Keys
    ) -> list[Card]:
        contrast = self._subsets.all.tally(presence).contrast(label, np.arange(len(features)))
        verdicts = self._findings.verdicts(
            label, features, presence, keys, list(map(self._was_mined, features))
        )
        against = np.array([each.against for each in verdicts])
        examples = [
            self._example(feature, positions, (self._labels[positions] == label) != is_against)
            for feature, positions, is_against in zip(
                features, np.split(presence.indices, presence.indptr[1:-1]), against, strict=True
            )
        ]
        shares = self._orders(label, contrast, [each.rival for each in verdicts])
        numbers = pd.DataFrame(shares | counts(contrast, against)).to_dict("records")
        cards = zip(verdicts, examples, numbers, strict=True)
        return [Card(verdict, example, **own) for verdict, example, own in cards]

    def _orders(self, label: str, contrast: Contrast, rivals: list[Feature | None]) -> dict[str, Any]:
        """Of the trees with either order, the share with this one: in the class, and elsewhere."""
        places = [place for place, rival in enumerate(rivals) if rival]
        shares = np.full((2, len(rivals)), np.nan)
        if places:
            presence = self._occurrences.columns(list(filter(None, rivals)))
            theirs = self._subsets.all.tally(presence).contrast(label, np.arange(len(places)))
            own = np.array([contrast.inside.trees(), contrast.outside.trees()])[:, places]
            both = own + np.array([theirs.inside.trees(), theirs.outside.trees()])
            shares[:, places] = own / np.where(both > 0, both, np.nan)
        return {"order_share": shares[0], "other_order_share": shares[1]}

    def _example(self, feature: Feature, positions: np.ndarray, is_on_its_side: np.ndarray) -> Quote | None:
        if not len(positions):
            return None
        best = int(positions[np.lexsort((positions, self._awkwardness[positions], ~is_on_its_side))[0]])
        return quote(next(iter(matches_in(self._bank, self._occurrences, feature, best).values())))

    @cached_property
    def _dividing_number(self) -> float:
        return dividing_number(self._bank.labels or ())

    @cached_property
    def _awkwardness(self) -> np.ndarray:
        return awkwardness(self._bank)

    @cached_property
    def _labels(self) -> np.ndarray:
        return np.array(self._bank.classes(), object)


def counts(contrast: Contrast, against: np.ndarray) -> dict[str, np.ndarray | int]:
    """The `FIGURES` that are only counted."""
    inside, outside = contrast.inside, contrast.outside
    known = 1 if contrast.has_documents else np.nan
    return {
        "rate": statistics.rate(inside),
        "other_rate": statistics.rate(outside),
        "trees": inside.trees().astype(int),
        "other_trees": outside.trees().astype(int),
        "of_trees": inside.size,
        "of_other_trees": outside.size,
        "documents": known * np.where(against, outside.documents(), inside.documents()),
        "of_documents": known * np.where(against, outside.document_count, inside.document_count),
        "log_ratio": statistics.log_ratio(contrast),
    }


def with_shares(rows: pd.DataFrame) -> pd.DataFrame:
    """Add how often a row's variant is chosen: `share_with` its feature, and `share_without` it."""
    own, others, all_own, all_others = (
        rows[name].astype(float) for name in ("trees", "other_trees", "of_trees", "of_other_trees")
    )
    lacking = all_own + all_others - own - others
    return rows.assign(share_with=own / (own + others), share_without=(all_own - own) / lacking)


def published_cards(table: pd.DataFrame) -> pd.DataFrame:
    """As users get them: plain text and numbers. `gapped` is the argument that finds the same matches."""
    shown = published(table).reset_index(drop=True)
    shown.insert(shown.columns.get_loc("tree") + 1, "gapped", [each.gapped for each in table["feature"]])
    return shown.assign(
        example=[str(each or "") for each in table["example"]],
        rival=[each and each.text for each in table["rival"]],
    )
