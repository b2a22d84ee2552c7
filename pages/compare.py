"""One class against another, and every class's top fragments side by side."""

import pandas as pd
import streamlit as st

from pages.widgets.charts import show_chart
from pages.widgets.evidence.dialog import show_opened_fragment
from pages.widgets.evidence.state import (
    chart_round,
    choice_in_address,
    current_evidence,
    open_fragment,
    opened_fragment,
)
from pages.widgets.shell.navigation import next_step
from tkcore.drawing.plots.comparisons import heat_map_figure, scatter_figure
from tkcore.fragments.feature import published


def open_clicked(points: list[dict], fragments: pd.DataFrame) -> None:
    if points and opened_fragment() is None:
        open_fragment(*fragments.iloc[int(points[0]["customdata"][0])][["class", "feature"]])


st.title("Compare")
st.caption(
    "Which fragments belong to one class, and which are shared. Click a point or a cell for its evidence."
)
evidence = current_evidence()
classes = evidence.classes
two_classes, all_classes = st.tabs(["Two classes", "All classes"])

with two_classes:
    with st.container(horizontal=True):
        first = choice_in_address("first", classes, st.selectbox, label="Class", width=260)
        others = [name for name in classes if name != first]
        second = choice_in_address("second", others, st.selectbox, label="Set against", width=260)
    rates = evidence.compare_classes(first, second)
    key = f"scatter-{first}-{second}-{chart_round()}"
    named = published(rates)
    table = named.rename(columns={"first": f"per 1,000 in {first}", "second": f"per 1,000 in {second}"})
    figure = scatter_figure(named, first, second).update_layout(height=460)
    open_clicked(show_chart(figure, table, f"{first} against {second}", key=key, selectable=True), rates)
    st.caption(
        "Each point is a top fragment for either class, counted on the training trees. On the dotted "
        "line it is equally common in both. The further from the line, the better it tells the two apart."
    )

with all_classes:
    top = st.slider("Fragments for each class", 1, 12, 4 if len(classes) < 10 else 2, width=260)
    st.caption(
        "Each number is a log ratio on the training trees: +1 is twice as common in that class as in the "
        "others, +2 four times, and −1 half as common."
    )
    fragments, ratios = evidence.class_profiles(top)
    key = f"heat-map-{top}-{chart_round()}"
    open_clicked(
        show_chart(heat_map_figure(ratios), ratios, "log ratios by class", key=key, selectable=True),
        fragments,
    )

show_opened_fragment(evidence)
next_step("explain", "Explain single trees", primary=False)
