"""Mark hits right or wrong, one at a time, from the keyboard."""

from html import escape as literal

import numpy as np
import streamlit as st

from pages.widgets.diagrams import show_arcs, show_diagram
from pages.widgets.evidence.matches import halves
from pages.widgets.paper.earlier import offer_earlier_work
from pages.widgets.paper.state import choices_for, record, show_printed
from pages.widgets.text import counted, escape
from tkcore import Study
from tkcore.analysis.checking.hits import Hits
from tkcore.analysis.checking.recording import with_cells
from tkcore.analysis.checking.sheet import KEEP, RIGHT, WRONG
from tkcore.analysis.checking.sites import Sites
from tkcore.drawing import printed_precision, tree_diagram

_RANDOM, _IN_ORDER, _REJECTED = "In random order", "In the files' order", "The rejected"
_STATES = {RIGHT: ":green-badge[Right]", WRONG: ":red-badge[Rejected]", "": ":gray-badge[Not checked]"}


def show_checking(study: Study, sites: Sites) -> None:
    hits, choices = sites.hits, choices_for(sites.hits.selection)
    marks = hits.coded[KEEP].to_numpy()
    checked, rejected = np.sum(marks != ""), np.sum(marks == WRONG)
    if not checked:
        offer_earlier_work(study, hits)
    with st.container(horizontal=True, vertical_alignment="center"):
        looks = {
            "options": [_RANDOM, _IN_ORDER, _REJECTED],
            "required": True,
            "label_visibility": "collapsed",
        }
        order = choices.ask(st.segmented_control, "Order", "order", _RANDOM, **looks)
        st.text(f"{checked:,} of {counted(len(hits), 'hit')} checked, {rejected:,} rejected")
    numbers = hits.random_order if order == _RANDOM else np.arange(len(hits))
    numbers = numbers[marks[numbers] == WRONG] if order == _REJECTED else numbers
    if not len(numbers):
        st.caption("No hit has been rejected.")
        return
    place = min(choices.recall(f"place {order}", int(np.argmax(marks[numbers] == ""))), len(numbers) - 1)
    number = int(numbers[place])

    def mark(value: str | None, step: int) -> None:
        cells = {KEEP: {hits.ids[number]: value or ""}}
        if value is None or record(hits.selection, lambda hits: with_cells(hits, cells)):
            leaves_the_list = order == _REJECTED and value in (RIGHT, "")
            choices.remember(f"place {order}", max(place + step * (not leaves_the_list), 0))

    with st.container(horizontal=True, vertical_alignment="center"):
        for label, key, value, step in (
            ("Right", "Y", RIGHT, 1),
            ("Wrong", "N", WRONG, 1),
            ("Restore" if marks[number] == WRONG else "Clear", "U", "", 0),
            ("Back", "Left", None, -1),
            ("Skip", "Right", None, 1),
        ):
            # With the id in its key, a press that comes too soon cannot mark a hit that was never shown.
            st.button(label, f"{key}-{number}", on_click=mark, args=(value, step), shortcut=key)
        st.markdown(f"Hit {place + 1:,} of {len(numbers):,} {_STATES[marks[number]]}", width="content")
    _show_hit(hits, number)
    if study.bank.units and not hits.are_examples:
        st.caption(
            "A wrong hit leaves this pattern only. To strike out a whole example, choose those under Hits."
        )
    _show_precision(hits)


def _show_hit(hits: Hits, number: int) -> None:
    [(found, match)] = hits.matches([number])
    before, after = map(literal, hits.neighbours(match.position))
    context = hits.source.contexts[match.position]
    with st.container(border=True, key="hit"):
        if hits.classes[number] and not hits.source.numeric:
            st.markdown(f"**{escape(hits.classes[number])}**")
        origin = literal(f"{hits.ids[number]} · {context.file}, line {context.line}")
        st.html(
            f'<div class="sentence"><p dir="auto"><small>{before}</small></p>'
            f'<p dir="auto">{" ".join(halves(found, match.narrowed()))}</p>'
            f'<p dir="auto"><small>{after}</small></p><br><small>{origin}</small></div>'
        )
        if (tree := st.expander("The tree", key="hit tree", on_change="rerun")).open:
            with tree:
                whole, context = hits.checker.source.matcher.searchable().annotated(
                    hits.source.sentence_rows[match.position]
                )
                if context.heads is None:
                    show_diagram(tree_diagram(whole, context), max_height=900)
                else:
                    show_arcs(context, match.focus)


def _show_precision(hits: Hits) -> None:
    if size := hits.checked_at_random:
        table = printed_precision(hits.precision(size))
        note = (
            "Only the hits that were checked in random order, up to the first that was skipped, count here."
        )
        show_printed(table._replace(caption=f"Precision in a random sample of {size:,}", notes=(note,)))
    else:
        st.caption("Check some hits in random order, and their precision appears here. A hundred is usual.")
