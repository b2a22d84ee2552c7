"""Fragments on cards, and single words in a strip. Each opens its evidence."""

from collections.abc import Iterable, Mapping
from html import escape as literal
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets.evidence.state import open_fragment
from pages.widgets.search.like import search_button
from pages.widgets.shell.session import current_study_id, require_study, workspace
from pages.widgets.text import escape, user_errors
from tkcore.analysis.evidence import Evidence
from tkcore.analysis.findings.findings import CHANCE, FINDING, HOLDS_ALONE
from tkcore.drawing.captions import (
    choice_text,
    other_fillers,
    per_thousand,
    percent,
    spread_text,
    verdict_text,
)
from tkcore.drawing.sheets import small_curves, study_diagram, with_annotations
from tkcore.drawing.trees.markup import diagram_html, quote_html, small_curve_html
from tkcore.labels.outcomes import HIGHER
from tkcore.patterns.pattern import QueryFeature
from tkcore.studies.study import Subject
from tkcore.views.view import MASK

_LOOKS = {FINDING: ("finding", "✓ "), HOLDS_ALONE: ("single", ""), CHANCE: ("chance", "")}
_FILLERS_SHOWN = 3


def show_cards(
    evidence: Evidence,
    entries: pd.DataFrame,
    name: str = "",
    *,
    brief: bool = False,
    with_buttons: bool = True,
) -> None:
    """`entries` have their cards' figures. `name` tells apart the lists of one page.

    `other`, if a column, names the class that a row is set against, and `before` holds its earlier ratio.
    """
    rows = with_annotations(entries, require_study().notes if with_buttons else {}).to_dict("records")
    curves = small_curves(evidence, entries)
    with st.grid(min_column_width=232, gap="small", key=f"cards{name}"):
        for place, row in enumerate(rows):
            key, widget = (row["class"], row["feature"]), f"{place}{name}"
            with st.container(key=f"card-{widget}", gap=None, height="stretch"):
                st.html(_card(evidence, row, curves[place], 170 if brief else 300))
                if not with_buttons:
                    continue
                st.button(f"Open fragment {row['rank']}", f"open-{widget}", on_click=open_fragment, args=key)
                star_button(key, row["starred"], f"star-{widget}", "tertiary")
                search_button(evidence, *key, f"like-{widget}", small=True)


def show_words(entries: pd.DataFrame, label: str) -> None:
    """Single words, tags and punctuation, as a strip of small buttons."""
    rows = entries.to_dict("records")
    if choice_text(rows[0]):
        unit = f"the share of {label} with each and without it"
        figures = [
            f"{percent(row['share_with'])} with, {percent(row['share_without'])} without" for row in rows
        ]
    else:
        # A number reads from its lower half to its higher, whichever has more.
        order, sign = (-1 if label == HIGHER else 1, "→") if "side" in entries else (1, "against")
        sides = rows[0].get("side", f"in {label}"), rows[0].get("other", "elsewhere")
        unit = "trees per 1,000 " + f" {sign} ".join(sides[::order])
        figures = [
            f" {sign} ".join(map(per_thousand, (row["rate"], row["other_rate"])[::order])) for row in rows
        ]
    masked = f". {MASK} is any masked word" * any(row["name"].endswith(f" {MASK}") for row in rows)
    with st.container(key="words", horizontal=True, gap="xsmall", vertical_alignment="center"):
        st.caption(escape(f"Single words and tags ({unit}{masked})"), width="content")
        for place, (row, figure) in enumerate(zip(rows, figures, strict=True)):
            name = escape(row["name"])
            st.button(
                f"{f'*{name}*' if row['words'] and row['name'].isalpha() else name} :gray[{figure}]",
                f"word-{place}",
                on_click=open_fragment,
                args=(row["class"], row["feature"]),
            )


def star_button(key: Subject, starred: bool, widget_key: str, type: Any = "secondary") -> None:
    label = ":orange[★]" if starred else "☆"
    if type != "tertiary":
        label += " Starred" if starred else " Star"
    st.button(label, widget_key, on_click=annotate, args=(key,), kwargs={"starred": not starred}, type=type)


def annotate(key: Subject, **change: Any) -> None:
    with user_errors():
        workspace().studies.annotate(current_study_id() or "", key, **change)


def verdict_html(verdict: str, against: bool) -> str:
    style, sign = _LOOKS.get(verdict, ("rare", ""))
    return f'<span class="mark {style}">{sign}{verdict_text(verdict, against)}</span>'


def times(log_ratio: float) -> str:
    """A ratio of rates, as in "3.2 times as common"."""
    ratio = 2**log_ratio
    return f"{ratio:,.0f}" if ratio >= 9.95 else f"{ratio:.1f}" if ratio >= 0.95 else f"{ratio:.2f}"


def _card(evidence: Evidence, row: Mapping[Any, Any], curve: str, height: int) -> str:
    diagram = study_diagram(evidence, row["feature"], row["words"])
    is_query = isinstance(row["feature"], QueryFeature)
    picture = (
        f"<code>{literal(row['feature'].text)}</code>"
        if is_query
        else diagram_html(diagram, max_height=height)
    )
    if row["rival"]:
        rival = diagram_html(study_diagram(evidence, row["rival"]), max_height=height)
        picture = f'<div class="orders">{picture}<span>rather than</span>{rival}</div>'
    others = other_fillers(row["fillers"], _FILLERS_SHOWN)
    facts = [
        spread_text(row),
        *([f"weight {row['weight']:+.2f}".replace("-", "−")] if "weight" in row else []),
    ]
    folded = f"+{len(row['folded']):,} similar" if row["folded"] else ""
    is_masked = not diagram.slots and any(node.label == MASK for node in diagram.nodes)
    example = f'<div class="example" dir="auto">{quote_html(row["example"])}</div>' if row["example"] else ""
    return (
        f'<div class="card {"against" if row["against"] else "for"}" style="--tallest:{height - 10}px">'
        f'<div class="top"><b>{row["rank"]}</b>{verdict_html(row["verdict"], row["against"])}'
        f'<span>{folded}</span></div><div class="picture">{picture}'
        + _line("source", evidence.source(row["feature"].term))
        + _line("source", f"{MASK} is any masked word" * is_masked)
        + (f'<div class="fillers">or <i dir="auto">{literal(others)}</i></div>' if others else "")
        + f"</div>{example}{_line('note', row['note'])}{_curve(evidence, curve)}{_bars(row)}"
        + f"{_line('facts', ' · '.join(facts))}{_line('facts', _effect(row))}</div>"
    )


def _effect(row: Mapping[Any, Any]) -> str:
    if pd.isna(row.get("before")):
        return ""
    after = "unknown" if pd.isna(row["adjusted_log_ratio"]) else f"×{times(row['adjusted_log_ratio'])}"
    return f"×{times(row['before'])} before the control, {after} after"


def _line(style: str, text: str) -> str:
    return f'<div class="{style}" dir="auto">{literal(text)}</div>' if text else ""


def _curve(evidence: Evidence, curve: str) -> str:
    if not curve:
        return ""
    low, high = (f"<span>{end(evidence.bank.labels or ()):.6g}</span>" for end in (min, max))
    return f'<div class="trend">{low}{small_curve_html(curve)}{high}</div>'


def _bars(row: Mapping[Any, Any]) -> str:
    names = row.get("side", row["class"]), row.get("other", "others")
    if row["rival"] and not pd.isna(row["order_share"]):
        shares = row["order_share"], row["other_order_share"]
        return _line("choice", "Share of this order") + _two_bars(names, shares, map(percent, shares))
    if choice := choice_text(row):
        shares = row["share_with"], row["share_without"]
        return _line("choice", "W" + choice[1:]) + _two_bars(("with", "without"), shares, ("", ""))
    rates = row["rate"], row["other_rate"]
    return _two_bars(names, (rate / (max(rates) or 1) for rate in rates), map(per_thousand, rates))


def _two_bars(names: Iterable[str], lengths: Iterable[float], texts: Iterable[str]) -> str:
    bars = "".join(
        f'<span class="name">{literal(name)}</span><span class="track"><span class="{style}" '
        f'style="width:{0 if pd.isna(length) else length:.1%}"></span></span><span>{text}</span>'
        for name, style, length, text in zip(names, ("own", "rest"), lengths, texts, strict=True)
    )
    return f'<div class="bars">{bars}</div>'
