"""The fragments for and against each class, drawn, with the evidence for each one click away."""

import streamlit as st

from pages.widgets.charts import table_download
from pages.widgets.diagrams import sheet_downloads
from pages.widgets.evidence.cards import show_cards
from pages.widgets.evidence.dialog import show_opened_fragment
from pages.widgets.evidence.filters import choose_options, reset_filters
from pages.widgets.evidence.state import choice_in_address, choose_class, current_evidence, open_fragment
from pages.widgets.evidence.tables import glossary_html
from pages.widgets.shell.navigation import next_step
from pages.widgets.shell.session import require_study
from pages.widgets.text import counted, escape, notice
from tkcore.drawing.sheets import captioned_fragments, for_spreadsheet, with_annotations
from tkcore.drawing.trees.markup import key_to
from tkcore.evidence.glossary import MARKS, ORDERS, WEIGHTS, Term
from tkcore.fragments.feature import Fragment

PAGE_LENGTH = 24

st.title("Fragments")
evidence, annotations = current_evidence(), require_study().notes

label = choose_class(evidence.classes)
toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    looks = {
        "label": "Side",
        "label_visibility": "collapsed",
        "required": True,
        "format_func": str.capitalize,
    }
    side = choice_in_address("side", ["for", "against"], st.segmented_control, **looks)
    starred = tuple(
        feature for (name, feature), saved in annotations.items() if name == label and saved.starred
    )
    options = choose_options(evidence, side == "against", starred)
    st.button("Type a fragment", icon=":material/edit:", on_click=open_fragment, args=(label, Fragment("")))
show_opened_fragment(evidence, options)

ranking = evidence.ranking(label, options)
entries = with_annotations(ranking.table, annotations)
summary = f"{counted(len(ranking.rows), 'fragment')} {side} **{escape(label)}**"
if len(entries) < len(ranking.rows):
    summary += f", folded into {counted(len(entries), 'entry', 'entries')}"
if ranking.hidden:
    summary += f"; {ranking.hidden:,} hidden for being in under {options.min_documents} documents"
st.caption(
    f"{summary}. Click a card for its evidence.  \n"
    "A dashed box stands for anything below that label. Bars show matches per 1,000 trees. "
    f"“Confirmed” means that it holds in the class's {evidence.held_out_amount(label)} kept out of training."
)
with st.container():
    for note in ranking.notes:
        notice("info", note)
if entries.empty:
    notice("info", "No fragment passes the search and filters. Loosen them under “Order and filter”.")
    st.button("Clear the search and filters", on_click=reset_filters)
    st.stop()

gallery, page_count = st.container(), -(-len(entries) // PAGE_LENGTH)
page = st.pagination(page_count, key=f"page-{label}-{hash(options)}-{page_count}") if page_count > 1 else 1
shown = entries.iloc[(page - 1) * PAGE_LENGTH : page * PAGE_LENGTH]
with gallery:
    show_cards(evidence, shown)

captioned = captioned_fragments(evidence, shown)
with toolbar, st.popover("Export", icon=":material/download:"):
    st.caption(f"The {counted(len(shown), 'diagram')} of this page, on one sheet:")
    sheet_downloads(captioned, f"Fragments {side} {label}", "sheet")
    table_download(
        for_spreadsheet(entries), f"Fragments {side} {label}", "ranking-csv", "The whole list as CSV"
    )

terms = [
    Term("Diagram", key_to(diagram for _, diagram in captioned)),
    Term("Order", f"{ORDERS[options.order].meaning} The order and the bars come from training data alone."),
    *(Term(mark.capitalize(), meaning) for mark, meaning in MARKS.items()),
    WEIGHTS["weight"],
    WEIGHTS["frequency"],
    Term("Similar", "Near-copies that are folded under this fragment. Open the card to unfold them."),
]
with toolbar, st.popover("Key", icon=":material/help:"), st.container(width=600):
    st.html(glossary_html(terms))
next_step("compare", "Compare the classes", primary=False)
