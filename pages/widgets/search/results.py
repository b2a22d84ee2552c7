"""What a search found: its lines, in an order or as a sample, and its counts."""

import math
from collections.abc import Callable
from operator import attrgetter
from typing import Any, TypeVar

import streamlit as st

from pages.widgets.charts import table_download
from pages.widgets.search.lines import LINES, show_lines
from pages.widgets.search.state import CHOICES
from pages.widgets.shell.session import tab_memory
from pages.widgets.text import counted, notice
from tkcore.reading.search.counting import MOST_READ, Aspect, aspects_of, counts, sorted_by
from tkcore.reading.search.results import Results

Made = TypeVar("Made")
_ROW_PIXELS = 28
_COLUMNS: dict[str, Any] = {
    "share": st.column_config.NumberColumn("Share", format="percent"),
    "sentences": st.column_config.NumberColumn("Sentences", format="localized"),
    "per_1000": st.column_config.NumberColumn("Per 1,000 sentences", format="%.1f"),
}


def show_results(results: Results) -> None:
    for note in results.notes():
        notice("warning", note)
    if not len(results):
        return
    offered = {"options": aspects_of(results), "format_func": attrgetter("title")}
    lines, tallies = st.tabs(["Matches", "Counts"], key="search tab", on_change="rerun")
    with tallies if tallies.open else lines:
        (_show_counts if tallies.open else _show_matches)(results, offered)
        if len(results) > MOST_READ:
            st.caption(
                f"Over {MOST_READ:,} matches are too many to count or sort by words, or to download whole."
            )


def heading(results: Results) -> str:
    return f"{counted(len(results), 'match', 'matches')} in {counted(results.sentence_count, 'sentence')}"


def _show_matches(results: Results, offered: dict[str, Any]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        order = CHOICES.ask(
            st.selectbox, "Sort by", "order", None, placeholder="The order of the files", width=230, **offered
        )
        size = CHOICES.ask(
            st.number_input,
            "Random sample of",
            "sample",
            None,
            min_value=1,
            step=50,
            placeholder="All",
            width=150,
        )
        seed = CHOICES.ask(st.number_input, "Seed", "seed", 0, min_value=0, width=120) if size else 0
        shown = _remembered("search order", _arranged, results, order, size, seed)
        st.space("stretch")
        key = str(hash((results.searchable, results.matches.query, order, size, seed)))
        pages = math.ceil(len(shown) / LINES)
        page = st.pagination(pages, max_visible_pages=3, key=f"page-{key}") if pages > 1 else 1
        if len(shown) <= MOST_READ:
            table_download(shown.table, "matches", "matches-csv", f"{counted(len(shown), 'line')} as CSV")
    show_lines(shown, page, key)


def _arranged(results: Results, order: Aspect | None, size: int | None, seed: int) -> Results:
    sampled = results.sample(size, seed) if size else results
    return sampled if order is None else sorted_by(sampled, order)


def _show_counts(results: Results, offered: dict[str, Any]) -> None:
    aspect = CHOICES.ask(st.selectbox, "Count by", "count by", offered["options"][0], width=320, **offered)
    table = _remembered("search counts", counts, results, aspect)
    bars = st.column_config.ProgressColumn(
        "Matches", format="localized", min_value=0, max_value=int(table["matches"].max())
    )
    columns: dict[str, Any] = _COLUMNS | {"value": "Value", "matches": bars}
    st.dataframe(table, hide_index=True, column_config=columns, row_height=_ROW_PIXELS)
    table_download(table, f"counts by {aspect.title}", "counts-csv", "These counts as CSV")


def _remembered(name: str, make: Callable[..., Made], *arguments: object) -> Made:
    """The page runs again at every click, and this need not."""
    memory = tab_memory()
    if memory.get(name, [None])[0] != arguments:
        memory[name] = (arguments, make(*arguments))
    return memory[name][1]
