"""Every class's first findings on one screen, and how each fares in all the classes."""

import streamlit as st

from pages.widgets.charts import show_chart
from pages.widgets.evidence.cards import show_cards
from pages.widgets.evidence.controls import choose_control
from pages.widgets.evidence.dialog import show_opened_fragment
from pages.widgets.evidence.lists import with_figures
from pages.widgets.evidence.state import (
    chart_round,
    choose_list,
    class_title,
    current_evidence,
    matching_the_model,
    open_fragment,
    opened_fragment,
    require_model,
)
from pages.widgets.shell.choices import Choices
from pages.widgets.shell.navigation import link_to, next_step
from pages.widgets.shell.session import current_study_id
from pages.widgets.text import escape
from tkcore.drawing.plots.comparisons import heat_map_figure

st.title("Overview")
evidence = current_evidence(needs_model=False)
with st.container(horizontal=True, vertical_alignment="center"):
    which = choose_list("findings", "model")
    control = choose_control(evidence)
    looks = {"options": [2, 4, 8], "required": True, "label_visibility": "collapsed"}
    top = Choices("overview", current_study_id).ask(
        st.segmented_control, "For each class", "top", 4, format_func="First {}".format, **looks
    )
if which == "model":
    require_model(evidence)
    with matching_the_model():
        leading = evidence.leading(top, control, mined=True)
else:
    leading = evidence.leading(top, control, mined=False)
leading = with_figures(evidence, leading, control)

cards, heat_map = st.tabs(["Cards", "Heat map"])
with cards:
    for number, label in enumerate(evidence.classes):
        with st.container(key=f"class-{number}"):
            link_to("fragments", f"**{class_title(evidence, label)}**", **{"class": label, "list": which})
            if len(own := leading[leading["class"] == label]):
                show_cards(evidence, own, f"-{number}", brief=True)
            elif which == "findings":
                st.caption(escape(evidence.findings.why_no_constructions(label, control)))

with heat_map:
    if leading.empty:
        st.caption("No class has a construction to show.")
    else:
        st.caption(
            "Each number is a log ratio: +1 is twice as common in that class as in the others, +2 four "
            "times, and −1 half as common. Click a cell for its evidence."
        )
        features = list(dict.fromkeys(leading["feature"]))
        ratios, key = evidence.log_ratios(features), f"heat-map-{hash(tuple(features))}-{chart_round()}"
        points = show_chart(heat_map_figure(ratios), ratios, "log ratios by class", key=key, selectable=True)
        if points and opened_fragment() is None:
            row, column = map(int, points[0]["customdata"][:2])
            open_fragment(evidence.classes[column], features[row])

show_opened_fragment(evidence)
next_step("compare", "Compare two classes", primary=False)
