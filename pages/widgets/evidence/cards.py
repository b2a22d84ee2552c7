"""A page of fragments, each on a card that opens its evidence."""

from collections.abc import Mapping
from html import escape as literal
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets.evidence.state import open_fragment
from pages.widgets.shell.session import current_study_id, workspace
from pages.widgets.text import counted, user_errors
from tkcore.drawing.sheets import other_fillers, study_diagram
from tkcore.drawing.trees.markup import diagram_html
from tkcore.evidence.evidence import Evidence
from tkcore.evidence.mined.confirmation import CONFIRMED, TOO_RARE, UNCONFIRMED
from tkcore.studies.study import Subject
from tkcore.views.view import MASK

_MARKS = {CONFIRMED: ("confirmed", "✓ "), UNCONFIRMED: ("unconfirmed", ""), TOO_RARE: ("rare", "")}
_FILLERS_SHOWN = 3


def show_cards(evidence: Evidence, entries: pd.DataFrame) -> None:
    """`entries` are rows of a ranking's table, with their stars and notes."""
    with st.grid(min_column_width=232, gap="small", key="cards"):
        for place, row in enumerate(entries.to_dict("records")):
            key = (row["class"], row["feature"])
            with st.container(key=f"card-{place}", gap=None, height="stretch"):
                st.html(_card(evidence, row))
                st.button(f"Open fragment {row['rank']}", f"open-{place}", on_click=open_fragment, args=key)
                star_button(key, row["starred"], f"star-{place}", "tertiary")


def star_button(key: Subject, starred: bool, widget_key: str, type: Any = "secondary") -> None:
    label = ":orange[★]" if starred else "☆"
    if type != "tertiary":
        label += " Starred" if starred else " Star"
    st.button(label, widget_key, on_click=annotate, args=(key,), kwargs={"starred": not starred}, type=type)


def annotate(key: Subject, **change: Any) -> None:
    with user_errors():
        workspace().studies.annotate(current_study_id() or "", key, **change)


def mark_html(mark: str) -> str:
    style, sign = _MARKS[mark]
    return f'<span class="mark {style}">{sign}{mark}</span>'


def per_thousand(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 9.95 or rate == 0 else f"{rate:.1f}"


def _card(evidence: Evidence, row: Mapping[Any, Any]) -> str:
    diagram = study_diagram(evidence, row["feature"], row["words"])
    others = other_fillers(row["fillers"], _FILLERS_SHOWN)
    facts = [f"weight {row['weight']:+.2f}".replace("-", "−"), f"frequency {row['frequency']:,}"]
    if pd.notna(row["documents"]):
        facts.append(counted(int(row["documents"]), "document"))
    folded = f"+{len(row['folded']):,} similar" if row["folded"] else ""
    return (
        f'<div class="card {"for" if row["weight"] > 0 else "against"}">'
        f'<div class="top"><b>{row["rank"]}</b>{mark_html(row["mark"])}<span>{folded}</span></div>'
        f'<div class="picture">{diagram_html(diagram, max_height=300)}'
        + _line("source", evidence.source(row["feature"].term))
        + _line("source", f"{MASK} is any masked word" * any(node.label == MASK for node in diagram.nodes))
        + (f'<div class="fillers">or <i dir="auto">{literal(others)}</i></div>' if others else "")
        + f"</div>{_line('note', row['note'])}{_bars(row)}{_line('facts', ' · '.join(facts))}</div>"
    )


def _line(style: str, text: str) -> str:
    return f'<div class="{style}" dir="auto">{literal(text)}</div>' if text else ""


def _bars(row: Mapping[Any, Any]) -> str:
    longest = max(row["rate"], row["other_rate"]) or 1
    bars = "".join(
        f'<span class="name">{literal(name)}</span><span class="track"><span class="{style}" '
        f'style="width:{rate / longest:.1%}"></span></span><span>{per_thousand(rate)}</span>'
        for name, style, rate in ((row["class"], "own", row["rate"]), ("others", "rest", row["other_rate"]))
    )
    return f'<div class="bars">{bars}</div>'
