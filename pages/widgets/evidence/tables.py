"""The tables of a fragment's evidence: its statistics by class, and the fragments folded with it."""

from collections.abc import Iterable, Sequence
from html import escape as literal
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets.charts import table_download
from pages.widgets.evidence.cards import per_thousand
from pages.widgets.evidence.state import open_fragment
from tkcore.evidence.evidence import Evidence
from tkcore.evidence.glossary import STATISTICS, Term
from tkcore.evidence.subsets import SubsetName
from tkcore.fragments.feature import Feature, published

_SUBSETS: dict[SubsetName, str] = {"all": "All trees", "training": "Training", "held_out": "Held out"}
_ROLES = {"entry": "Heads the group", "filler": "Another word", "near-copy": "Near-copy"}


def show_statistics(evidence: Evidence, feature: Feature) -> None:
    subset = st.segmented_control(
        "Counted on",
        list(_SUBSETS),
        default="all",
        required=True,
        format_func=_SUBSETS.__getitem__,
        label_visibility="collapsed",
        size="small",
        key="statistics-part",
    )
    table = evidence.statistics(feature, subset)
    names = [
        name
        for name in STATISTICS
        if evidence.subsets.all.has_documents or name not in ("documents", "dispersion")
    ]
    rows = ([row["class"], *(_cell(row, name) for name in names)] for row in table.to_dict("records"))
    st.html(_table(["Class", *(STATISTICS[name].title for name in names)], rows))
    st.html(glossary_html(STATISTICS[name] for name in names))
    st.caption(
        "Training trees chose this fragment and so flatter it. Only held-out trees are an independent check."
    )
    table_download(table, f"statistics {feature.text}", "statistics-csv")


def _cell(row: dict[Any, Any], name: str) -> str:
    value = row["log_ratio_low" if name == "interval" else name]
    if pd.isna(value):
        return "–"
    if name in ("trees", "documents"):
        return f"{value:,.0f} of {row['of_' + name]:,.0f}"
    if name == "interval":
        return f"{value:+.1f} to {row['log_ratio_high']:+.1f}".replace("-", "−")
    if name == "rate":
        return per_thousand(value)
    return format(value, {"log_ratio": "+.1f", "log_likelihood": ",.1f", "dispersion": ".2f"}[name]).replace(
        "-", "−"
    )


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f"<th>{literal(cell)}</th>" for cell in header)
    body = "".join(f"<tr>{''.join(f'<td>{literal(cell)}</td>' for cell in row)}</tr>" for row in rows)
    return (
        f'<div class="figures-table"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
    )


def glossary_html(terms: Iterable[Term]) -> str:
    entries = "".join(f"<dt>{literal(title)}</dt><dd>{literal(meaning)}</dd>" for title, meaning in terms)
    return f'<dl class="glossary">{entries}</dl>'


def show_variants(variants: pd.DataFrame, opened: Feature) -> None:
    """`variants` is the entry of a ranking that the `opened` fragment stands under, unfolded."""

    def open_row() -> None:
        for row, _ in st.session_state[key].selection.cells:
            open_fragment(*variants.iloc[row][["class", "feature"]])

    key = f"variants-{opened}"
    st.caption(
        "The list shows these as one entry: fragments with another word in the same place, and near-copies, "
        "which contain one another and match nearly the same trees. Click one for its own evidence."
    )
    number = st.column_config.NumberColumn
    st.dataframe(
        published(variants).assign(role=variants["role"].map(_ROLES))[
            ["fragment", "role", "weight", "rate", "other_rate", "mark"]
        ],
        hide_index=True,
        key=key,
        on_select=open_row,
        selection_mode="single-cell",
        column_config={
            "fragment": st.column_config.TextColumn("Fragment", width=330),
            "role": "Kind",
            "weight": number("Weight", format="%+.3f"),
            "rate": number("Per 1,000", format="%.1f"),
            "other_rate": number("Elsewhere", format="%.1f"),
            "mark": "Held-out data",
        },
    )
    table_download(published(variants).reset_index(drop=True), f"similar {opened.text}", "variants-csv")
