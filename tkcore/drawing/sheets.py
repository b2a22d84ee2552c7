"""Ranked fragments made ready for export: as captioned diagrams, or as rows of a spreadsheet."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from tkcore.analysis.cards import published_cards
from tkcore.analysis.evidence import Evidence
from tkcore.drawing.captions import other_fillers, rates_text, spread_text, verdict_text
from tkcore.drawing.plots.trend_small import small_curve
from tkcore.drawing.trees.diagram import Diagram, feature_diagram, with_arcs
from tkcore.patterns.pattern import Feature, published
from tkcore.reading.tables import numbered

Annotations = Mapping[tuple[str, Feature], tuple[bool, str]]


def study_diagram(evidence: Evidence, feature: Feature, words: Iterable[str] = ()) -> Diagram:
    diagram = feature_diagram(feature, evidence.kernel, words, evidence.bank.markers())
    return with_arcs(diagram, evidence.word_order(feature))


def small_curves(evidence: Evidence, table: pd.DataFrame) -> list[str]:
    """For each card of a numeric outcome, an SVG of its rate or its order's share. Otherwise "" for each."""
    if not evidence.bank.numeric or table.empty:
        return [""] * len(table)
    bank, pairs = evidence.bank, list(zip(table["feature"], table["rival"], strict=True))
    features = list(dict.fromkeys(each for pair in pairs for each in pair if each))
    present = dict(zip(features, evidence.occurrences.columns(features).T.toarray(), strict=True))
    numbers = np.array(bank.labels)
    documents = None if bank.groups is None else numbered(bank.groups)
    return [small_curve(present[feature], numbers, documents, present.get(rival)) for feature, rival in pairs]


def captioned_fragments(evidence: Evidence, table: pd.DataFrame) -> list[tuple[str, Diagram]]:
    """`table` holds entries of one or more lists, with their cards' figures."""
    evidence.match_together(table)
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
