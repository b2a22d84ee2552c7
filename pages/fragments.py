"""A class's findings, or the model's own fragments, drawn, with the evidence for each one click away."""

import streamlit as st

from pages.widgets.charts import table_download
from pages.widgets.diagrams import sheet_downloads
from pages.widgets.evidence.cards import show_cards
from pages.widgets.evidence.controls import choose_control
from pages.widgets.evidence.dialog import show_opened_fragment
from pages.widgets.evidence.filters import choose_options, choose_search
from pages.widgets.evidence.lists import findings_list, model_list, starred_list, with_figures
from pages.widgets.evidence.sites import sites_download
from pages.widgets.evidence.state import (
    choice_in_address,
    choose_class,
    choose_list,
    current_evidence,
    open_fragment,
    require_model,
)
from pages.widgets.evidence.tables import glossary_html
from pages.widgets.paging import choose_page
from pages.widgets.shell.navigation import next_step
from pages.widgets.shell.session import require_study, shown_study
from pages.widgets.studies.methods import methods_button
from pages.widgets.text import counted
from tkcore.analysis.glossary import ORDERS, VERDICTS, WEIGHTS, Term
from tkcore.drawing.captions import list_title
from tkcore.drawing.sheets import captioned_fragments, for_spreadsheet, with_annotations
from tkcore.drawing.trees.markup import key_to
from tkcore.patterns.pattern import Fragment

PAGE_LENGTH = 24

st.title("Fragments")
evidence, annotations = current_evidence(needs_model=False), require_study().notes

label = choose_class(evidence)
with st.container(horizontal=True, vertical_alignment="center"):
    which = choose_list("findings", "model", "starred")
    looks = {
        "label": "Side",
        "label_visibility": "collapsed",
        "required": True,
        "format_func": str.capitalize,
    }
    side = (
        "for"
        if which == "starred" or evidence.bank.numeric
        else choice_in_address("side", ["for", "against"], st.segmented_control, **looks)
    )
    control = choose_control(evidence)
if which == "model":
    require_model(evidence)
toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    search = choose_search()
    options = choose_options(evidence, side == "against", search) if which == "model" else None
    st.button("Type a fragment", icon=":material/edit:", on_click=open_fragment, args=(label, Fragment("")))
    sites_download()
    methods_button(shown_study())
show_opened_fragment(evidence, options)

if options is not None:
    entries, title = model_list(evidence, label, options), f"Fragments {side} {label}"
elif which == "starred":
    entries, title = starred_list(evidence, label, search), f"Starred for {label}"
else:
    entries, title = (
        findings_list(evidence, label, side == "against", search, control),
        list_title(evidence, label, side == "against"),
    )
if entries.empty:
    st.stop()

gallery = st.container()
page = choose_page(len(entries), PAGE_LENGTH, f"{title}-{hash((options, search, control))}")
shown = with_figures(evidence, entries.iloc[page], control)
with gallery:
    show_cards(evidence, shown)

captioned = captioned_fragments(evidence, shown)
with toolbar, st.popover("Export", icon=":material/download:"):
    st.caption(f"The {counted(len(captioned), 'diagram')} of this page, on one sheet:")
    sheet_downloads(captioned, title, "sheet")
    table_download(
        lambda: for_spreadsheet(with_annotations(evidence.cards.describe(entries, control), annotations)),
        title,
        "ranking-csv",
        "The whole list as CSV",
    )

terms = [
    Term("Diagram", key_to(diagram for _, diagram in captioned)),
    *(Term(verdict.capitalize(), meaning) for verdict, meaning in VERDICTS.items()),
    Term("Similar", "Fragments that add little to this one are folded under it. Open the card to see them."),
    *([Term("Order", ORDERS[options.order].meaning), WEIGHTS["weight"]] if options else []),
]
with toolbar, st.popover("Key", icon=":material/help:"), st.container(width=600):
    st.html(glossary_html(terms))
next_step("overview", "See every class", primary=False)
