"""Ranked fragments made ready for export: as captioned diagrams, or as rows of a spreadsheet."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from tkcore.drawing.plots.trend_small import small_curve
from tkcore.drawing.trees.diagram import Diagram, feature_diagram, with_arcs
from tkcore.evidence.cards import published_cards
from tkcore.evidence.evidence import Evidence
from tkcore.evidence.findings.findings import FINDING
from tkcore.fragments.feature import Feature, published
from tkcore.labels.outcomes import HIGHER
from tkcore.reading.tables import numbered
from tkcore.trees.brackets import readable

Annotations = Mapping[tuple[str, Feature], tuple[bool, str]]


def other_fillers(fillers: tuple[str, ...], most: int) -> str:
    """The words of a pattern after the one that is drawn, or "" if it has no others."""
    others = [readable(word) for word in fillers[1:]]
    more = f" and {len(others) - most:,} more" if len(others) > most else ""
    return ", ".join(others[:most]) + more


def study_diagram(evidence: Evidence, feature: Feature, words: Iterable[str] = ()) -> Diagram:
    diagram = feature_diagram(feature, evidence.kernel, words, evidence.bank.markers())
    return with_arcs(diagram, evidence.word_order(feature))


def per_thousand(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 9.95 or rate == 0 else f"{rate:.1f}"


def verdict_text(verdict: str, against: bool) -> str:
    return f"{verdict} against" if against and verdict == FINDING else verdict


def spread_text(row: "Mapping[Any, Any] | pd.Series") -> str:
    """How many trees and documents show a card's feature, on the side that has more."""
    trees = row["other_trees" if row["against"] else "trees"]
    noun = "tree" if trees == 1 else "trees"
    text = f"{trees:,} other {noun}" if row["against"] else f"{trees:,} {noun}"
    if pd.isna(row["documents"]):
        return text
    return f"{text} in {row['documents']:,.0f} of {row['of_documents']:,.0f} documents"


def percent(share: float) -> str:
    return "none" if pd.isna(share) else f"{share:.0%}"


def choice_text(row: "Mapping[Any, Any] | pd.Series") -> str:
    """For a variant: "with this, 85% zero; without, 47%". Other classes have no such figures."""
    if pd.isna(row.get("share_with")):
        return ""
    return f"with this, {percent(row['share_with'])} {row['class']}; without, {percent(row['share_without'])}"


def order_text(row: "Mapping[Any, Any] | pd.Series") -> str:
    """For one of two orders: "this order in 31% of cases before 1600, and 14% from 1600"."""
    if not row.get("rival"):
        return ""
    own, other = _where(row)
    share, other_share = percent(row["order_share"]), percent(row["other_order_share"])
    return f"this order in {share} of cases {own}, and {other_share} {other}"


def rates_text(row: "Mapping[Any, Any] | pd.Series") -> str:
    """A card's figures in one phrase, whichever kind it has."""
    own, other = _where(row)
    rates = f"{row['rate']:.1f} per 1,000 trees {own}, and {row['other_rate']:.1f} {other}"
    return order_text(row) or choice_text(row) or rates


def _where(row: "Mapping[Any, Any] | pd.Series") -> tuple[str, str]:
    return (row["side"], row["other"]) if "side" in row else (f"in {row['class']}", "elsewhere")


def list_title(evidence: Evidence, label: str, against: bool = False) -> str:
    """Of a class's findings."""
    if evidence.bank.numeric:
        return "What rises" if (label == HIGHER) != against else "What falls"
    return f"Findings {'against' if against else 'for'} {label}"


def small_curves(evidence: Evidence, table: pd.DataFrame) -> list[str]:
    """For each card of a numeric outcome, an SVG of its rate or its order's share. Otherwise "" for each."""
    if not evidence.bank.numeric or table.empty:
        return [""] * len(table)
    bank, pairs = evidence.bank, list(zip(table["feature"], table["rival"], strict=True))
    features = list(dict.fromkeys(each for pair in pairs for each in pair if each))
    present = dict(zip(features, evidence.occurrences.presence(features).T.toarray(), strict=True))
    numbers = np.array(bank.labels)
    documents = None if bank.groups is None else numbered(bank.groups)
    return [small_curve(present[feature], numbers, documents, present.get(rival)) for feature, rival in pairs]


def captioned_fragments(evidence: Evidence, table: pd.DataFrame) -> list[tuple[str, Diagram]]:
    """`table` holds entries of one or more lists, with their cards' figures."""
    captioned = []
    for row in table.to_dict("records"):
        weight = f"weight {row['weight']:+.2f}, " if "weight" in row else ""
        others = other_fillers(row["fillers"], 4)
        lines = [
            f"{row['class']} {row['rank']}: {weight}{verdict_text(row['verdict'], row['against'])}",
            rates_text(row),
            spread_text(row),
            evidence.source(row["feature"].term),
            others and f"also with {others}",
            row["example"] and row["example"].bracketed(),
        ]
        captioned.append(
            ("\n".join(filter(None, lines)), study_diagram(evidence, row["feature"], row["words"]))
        )
        if row["rival"]:
            captioned.append(
                (f"{row['class']} {row['rank']}: the other order", study_diagram(evidence, row["rival"]))
            )
    return captioned


def with_annotations(table: pd.DataFrame, annotations: Annotations) -> pd.DataFrame:
    """Add the columns `starred` and `note`."""
    keys = zip(table["class"], table["feature"], strict=True)
    found = [annotations.get(key, (False, "")) for key in keys]
    return table.assign(starred=[starred for starred, _ in found], note=[note for _, note in found])


def as_published(table: pd.DataFrame) -> pd.DataFrame:
    """A list with or without its cards' figures."""
    return published_cards(table) if "example" in table else published(table).reset_index(drop=True)


def for_spreadsheet(table: pd.DataFrame) -> pd.DataFrame:
    """Fragments hold spaces, so a list of them needs a separator of its own."""
    shown = as_published(table)
    return shown.assign(folded=shown["folded"].map(" | ".join))
