"""Ranked fragments made ready for export: as captioned diagrams, or as rows of a spreadsheet."""

from collections.abc import Iterable, Mapping

import pandas as pd

from tkcore.drawing.trees.diagram import Diagram, feature_diagram
from tkcore.evidence.evidence import Evidence
from tkcore.fragments.feature import Feature, published
from tkcore.trees.brackets import readable

Annotations = Mapping[tuple[str, Feature], tuple[bool, str]]


def other_fillers(fillers: tuple[str, ...], most: int) -> str:
    """The words of a pattern after the one that is drawn, or "" if it has no others."""
    others = [readable(word) for word in fillers[1:]]
    more = f" and {len(others) - most:,} more" if len(others) > most else ""
    return ", ".join(others[:most]) + more


def study_diagram(evidence: Evidence, feature: Feature, words: Iterable[str] = ()) -> Diagram:
    return feature_diagram(feature, evidence.kernel, words, evidence.bank.markers())


def captioned_fragments(evidence: Evidence, table: pd.DataFrame) -> list[tuple[str, Diagram]]:
    """`table` holds entries of one or more rankings."""
    captioned = []
    for row in table.to_dict("records"):
        lines = [
            f"{row['class']} {row['rank']}: weight {row['weight']:+.2f}, {row['mark']}",
            f"{row['rate']:.1f} per 1,000 trees, {row['other_rate']:.1f} elsewhere",
        ]
        if source := evidence.source(row["feature"].term):
            lines.append(source)
        if others := other_fillers(row["fillers"], 4):
            lines.append(f"also with {others}")
        captioned.append(("\n".join(lines), study_diagram(evidence, row["feature"], row["words"])))
    return captioned


def with_annotations(table: pd.DataFrame, annotations: Annotations) -> pd.DataFrame:
    """Add the columns `starred` and `note`."""
    keys = zip(table["class"], table["feature"], strict=True)
    found = [annotations.get(key, (False, "")) for key in keys]
    return table.assign(starred=[starred for starred, _ in found], note=[note for _, note in found])


def for_spreadsheet(table: pd.DataFrame) -> pd.DataFrame:
    """Fragments hold spaces, so a list of them needs a separator of its own."""
    return published(table).assign(folded=table["folded"].map(" | ".join)).reset_index(drop=True)
