"""A class's findings, the model's fragments or the starred ones, drawn, with their evidence a click away."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.charts import table_download
from pages.widgets.diagrams import sheet_downloads
from pages.widgets.evidence.cards import show_pages
from pages.widgets.evidence.controls import choose_controls
from pages.widgets.evidence.dialog import show_opened_pattern
from pages.widgets.evidence.filters import choose_options, choose_search
from pages.widgets.evidence.lists import findings_list, model_list, show_likely, starred_list
from pages.widgets.evidence.state import (
    MODEL_ADDS,
    choice_in_address,
    choose_class,
    choose_list,
    open_text,
    require_mined,
    tested_study,
)
from pages.widgets.evidence.tables import glossary_html
from pages.widgets.shell.session import current_study_id
from pages.widgets.studies.exports import methods_button, report_button, sites_button
from pages.widgets.text import counted
from pages.widgets.warnings import show_warnings
from tkcore.drawing import ORDERS, VERDICTS, WEIGHTS, Diagram, Term, captioned_fragments, key_to, list_title
from tkcore.learning.listing.ranking import RankingOptions
from tkcore.studies.lists import conditions, exported
from tkcore.studies.sample import SAMPLE_NOTE, is_sample

PAGE_LENGTH = 24


def show_lists(*names: str) -> None:
    """`names` are the lists to choose from."""
    study = tested_study()

    label = choose_class(study)
    with st.container(horizontal=True, vertical_alignment="center"):
        which = choose_list(*names) if names[1:] else names[0]
        looks = {
            "label": "Side",
            "label_visibility": "collapsed",
            "required": True,
            "format_func": str.capitalize,
        }
        side = (
            "for"
            if which == "starred" or study.bank.numeric
            else choice_in_address("side", ["for", "against"], st.segmented_control, **looks)
        )
        choose_controls(study)
    if which == "model":
        require_mined(study, MODEL_ADDS)
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    with toolbar:
        search = choose_search()
        options = choose_options(study, side == "against", search) if which == "model" else None
        st.button("Type a fragment", icon=":material/edit:", on_click=open_text, args=(label, ""))
        sites_button(study)
        methods_button(study)
        report_button(current_study_id() or "", study.name)
    show_opened_pattern(study, options)
    if doubts := [*study.data_warnings, *[SAMPLE_NOTE] * is_sample(study.bank)]:
        with st.expander(
            f"{counted(len(doubts), 'thing')} to bear in mind about these data", icon=":material/warning:"
        ):
            show_warnings(doubts, study.bank.skipped)

    if options is not None:
        entries, title = model_list(study, label, options), f"Fragments {side} {label}"
    elif which == "starred":
        entries, title = starred_list(study, label, search), f"Starred for {label}"
    else:
        entries, title = (
            findings_list(study, label, side == "against", search),
            list_title(study.bank, label, side == "against"),
        )
    if entries.empty:
        if which == "findings":
            show_likely(study, label, side == "against", search)
        st.stop()

    shown = show_pages(study, entries, PAGE_LENGTH, "", sets_apart=which == "findings")
    captioned = captioned_fragments(study.analysis, shown)
    with toolbar, st.popover("Export", icon=":material/download:"):
        st.caption(f"The {counted(len(captioned), 'diagram')} of this page, on one sheet:")
        sheet_downloads(captioned, title, "sheet", conditions(study))
        table_download(lambda: exported(study, entries), title, "ranking-csv", "The whole list as CSV")

    with toolbar, st.popover("Key", icon=":material/help:"), st.container(width=600):
        st.html(glossary_html(_terms(captioned, options)))
    if which == "findings":
        show_likely(study, label, side == "against", search)


def _terms(captioned: Sequence[tuple[str, Diagram]], options: RankingOptions | None) -> list[Term]:
    return [
        Term("Diagram", key_to(diagram for _, diagram in captioned)),
        *(Term(verdict.capitalize(), meaning) for verdict, meaning in VERDICTS.items()),
        Term("Similar", "Fragments that add little to this one are folded under it. Its card lists them."),
        *([Term("Order", ORDERS[options.order].meaning), WEIGHTS["weight"]] if options else []),
    ]
