"""A card's figures and a list's title in words, for the dashboard, the report and the command alike."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import pandas as pd

from tkcore.analysis.findings.results import FINDING, LIKELY
from tkcore.labels.outcomes import HIGHER
from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import readable

Row: TypeAlias = Mapping[Any, Any] | pd.Series
_FINE = 0.03


class Figures(NamedTuple):
    """The two numbers that a card sets side by side."""

    kind: Literal["share", "adjusted share", "choice", "rate", "adjusted"]
    own: float
    other: float


def card_figures(row: Row) -> Figures:
    """Those that were plainly counted, unless it takes the controls to make them agree with the verdict."""
    plain = Figures("rate", row["rate"], row["other_rate"])
    adjusted = Figures("adjusted", row.get("adjusted_rate", 0), row.get("adjusted_other_rate", 0))
    if row.get("rival"):
        plain = Figures("share", row["share"], row["other_share"])
        adjusted = Figures("adjusted share", row["adjusted_share"], row["adjusted_other_share"])
    elif not pd.isna(row.get("share_with")):
        plain = Figures("choice", row["share_with"], row["share_without"])
    sign = -1 if row["against"] else 1
    return next((each for each in (plain, adjusted) if sign * (each.own - each.other) > 0), plain)


def other_fillers(fillers: tuple[str, ...], most: int) -> str:
    """The words of a frame after the one that is drawn, or "" if it has no others."""
    others = [readable(word) for word in fillers[1:]]
    more = f" and {len(others) - most:,} more" if len(others) > most else ""
    return ", ".join(others[:most]) + more


def per_thousand(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 9.95 or rate == 0 else f"{rate:.1f}"


def verdict_text(verdict: str, against: bool) -> str:
    return f"{verdict} against" if against and verdict in (FINDING, LIKELY) else verdict


def spread_text(row: Row) -> str:
    """How many trees and documents show a card's pattern, on the side that has more."""
    trees = row["other_trees" if row["against"] else "trees"]
    noun = "tree" if trees == 1 else "trees"
    text = f"{trees:,} other {noun}" if row["against"] else f"{trees:,} {noun}"
    if pd.isna(row["documents"]):
        return text
    whose, unit = _where(row)[bool(row["against"])], row.get("witnesses", "documents")
    return f"{text}, in {row['documents']:,.0f} of the {row['of_documents']:,.0f} {unit} {whose}"


def percent(share: float) -> str:
    if pd.isna(share):
        return "none"
    return f"{share:.1%}" if 0 < min(share, 1 - share) < _FINE else f"{share:.0%}"


def choice_text(row: Row) -> str:
    """For a variant: "with this, 85% zero; without, 47%". Other classes have no such figures."""
    if pd.isna(row.get("share_with")):
        return ""
    return f"with this, {percent(row['share_with'])} {row['class']}; without, {percent(row['share_without'])}"


def rates_text(row: Row) -> str:
    """A card's figures in one phrase, whichever kind it has."""
    (kind, own, other), (here, there) = card_figures(row), _where(row)
    if row.get("rival"):
        counted = f"{percent(row['share'])} and {percent(row['other_share'])}"
        plain = f", allowing for the controls ({counted} without them)"
        return f"{percent(own)} of {row['among']} {here}, and {percent(other)} {there}" + plain * (
            kind != "share"
        )
    if kind == "choice":
        return choice_text(row)
    text = f"{own:.1f} per 1,000 trees {here}, and {other:.1f} {there}"
    plain = f", allowing for the controls ({row['rate']:.1f} and {row['other_rate']:.1f} without them)"
    return text + plain * (kind == "adjusted")


def brief_figures(row: Row) -> str:
    """Such as "29% against 12%". A number reads from its lower half to its higher."""
    kind, *figures = card_figures(row)
    is_rate = kind in ("rate", "adjusted")
    own, other = map(per_thousand if is_rate else percent, figures)
    text = f"{own} against {other}"
    if "side" in row:
        text = f"{other} → {own}" if row["class"] == HIGHER else f"{own} → {other}"
    return text + " per 1,000" * is_rate


def _where(row: Row) -> tuple[str, str]:
    return (
        (row["side"], row["other"])
        if "side" in row
        else (f"in {row['class']}", f"in {row['other']}" if "other" in row else "elsewhere")
    )


def list_title(bank: Treebank, label: str, against: bool = False) -> str:
    """Of a class's findings."""
    if bank.numeric:
        return "What rises" if (label == HIGHER) != against else "What falls"
    return f"Findings {'against' if against else 'for'} {label}"
