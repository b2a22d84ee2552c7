"""Ranked fragments made ready for export: as captioned diagrams, or as rows of a spreadsheet."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from tkcore.analysis.analysis import Analysis
from tkcore.drawing.captions import other_fillers, rates_text, spread_text, verdict_text
from tkcore.drawing.plots.trend_small import small_curve
from tkcore.drawing.trees.diagram import Diagram, pattern_diagram, with_arcs
from tkcore.patterns.notation import Notation
from tkcore.patterns.pattern import Pattern
from tkcore.reading.tables import numbered

Annotations = Mapping[tuple[str, Pattern], tuple[bool, str]]


def study_diagram(analysis: Analysis, pattern: Pattern, words: Iterable[str] = ()) -> Diagram:
    diagram = pattern_diagram(pattern, words, analysis.bank.markers())
    return with_arcs(diagram, analysis.matcher.word_order(pattern))


def small_curves(analysis: Analysis, table: pd.DataFrame) -> list[str]:
    """For each card of a numeric outcome, an SVG of its rate or its order's share. Otherwise "" for each."""
    if not analysis.bank.numeric or table.empty:
        return [""] * len(table)
    bank, pairs = analysis.bank, list(zip(table["pattern"], table["rival"], strict=True))
    patterns = list(dict.fromkeys(each for pair in pairs for each in pair if each))
    present = dict(zip(patterns, analysis.matcher.columns(patterns).T.toarray(), strict=True))
    numbers = np.array(bank.labels)
    documents = None if bank.groups is None else numbered(bank.groups)
    return [small_curve(present[pattern], numbers, documents, present.get(rival)) for pattern, rival in pairs]


def captioned_fragments(analysis: Analysis, table: pd.DataFrame) -> list[tuple[str, Diagram]]:
    """`table` holds entries of one or more lists, with their cards' figures."""
    analysis.match_together(table)
    captioned = []
    for row in table.to_dict("records"):
        weight = f"weight {row['weight']:+.2f}, " if "weight" in row else ""
        others = other_fillers(row["fillers"], 4)
        lines = [
            f"{row['class']} {row['rank']}: {weight}{verdict_text(row['verdict'], row['against'])}",
            rates_text(row),
            spread_text(row),
            row["pattern"].source(analysis.matcher),
            others and f"also with {others}",
            row["example"] and row["example"].bracketed(),
        ]
        captioned.append(
            ("\n".join(filter(None, lines)), study_diagram(analysis, row["pattern"], row["words"]))
        )
        if row["rival"]:
            captioned.append(
                (f"{row['class']} {row['rank']}: the other order", study_diagram(analysis, row["rival"]))
            )
    return captioned


def with_annotations(table: pd.DataFrame, annotations: Annotations) -> pd.DataFrame:
    """Add the columns `starred` and `note`."""
    keys = zip(table["class"], table["pattern"], strict=True)
    found = [annotations.get(key, (False, "")) for key in keys]
    return table.assign(starred=[starred for starred, _ in found], note=[note for _, note in found])


def for_spreadsheet(table: pd.DataFrame, notation: Notation) -> pd.DataFrame:
    """Fragments hold spaces, so a list of them needs a separator of its own."""
    shown = notation.spelt_out(table)
    return shown.assign(folded=shown["folded"].map(" | ".join))
