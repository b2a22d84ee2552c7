"""A card's figures and a list's title in words, for the dashboard, the report and the command alike."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import pandas as pd

from tkcore.analysis.findings.results import FINDING
from tkcore.labels.outcomes import HIGHER
from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import readable

Row: TypeAlias = Mapping[Any, Any] | pd.Series


def other_fillers(fillers: tuple[str, ...], most: int) -> str:
    """The words of a frame after the one that is drawn, or "" if it has no others."""
    others = [readable(word) for word in fillers[1:]]
    more = f" and {len(others) - most:,} more" if len(others) > most else ""
    return ", ".join(others[:most]) + more


def per_thousand(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 9.95 or rate == 0 else f"{rate:.1f}"


def verdict_text(verdict: str, against: bool) -> str:
    return f"{verdict} against" if against and verdict == FINDING else verdict


def spread_text(row: Row) -> str:
    """How many trees and documents show a card's pattern, on the side that has more."""
    trees = row["other_trees" if row["against"] else "trees"]
    noun = "tree" if trees == 1 else "trees"
    text = f"{trees:,} other {noun}" if row["against"] else f"{trees:,} {noun}"
    if pd.isna(row["documents"]):
        return text
    return f"{text} in {row['documents']:,.0f} of {row['of_documents']:,.0f} documents"


def percent(share: float) -> str:
    return "none" if pd.isna(share) else f"{share:.0%}"


def choice_text(row: Row) -> str:
    """For a variant: "with this, 85% zero; without, 47%". Other classes have no such figures."""
    if pd.isna(row.get("share_with")):
        return ""
    return f"with this, {percent(row['share_with'])} {row['class']}; without, {percent(row['share_without'])}"


def order_text(row: Row) -> str:
    """For one of two orders: "this order in 31% of cases before 1600, and 14% from 1600"."""
    if not row.get("rival"):
        return ""
    own, other = _where(row)
    share, other_share = percent(row["order_share"]), percent(row["other_order_share"])
    return f"this order in {share} of cases {own}, and {other_share} {other}"


def rates_text(row: Row) -> str:
    """A card's figures in one phrase, whichever kind it has."""
    own, other = _where(row)
    rates = f"{row['rate']:.1f} per 1,000 trees {own}, and {row['other_rate']:.1f} {other}"
    return order_text(row) or choice_text(row) or rates


def _where(row: Row) -> tuple[str, str]:
    return (row["side"], row["other"]) if "side" in row else (f"in {row['class']}", "elsewhere")


def list_title(bank: Treebank, label: str, against: bool = False) -> str:
    """Of a class's findings."""
    if bank.numeric:
        return "What rises" if (label == HIGHER) != against else "What falls"
    return f"Findings {'against' if against else 'for'} {label}"
