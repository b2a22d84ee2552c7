"""The sweep's plots, two to a row."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.charts import show_curve, table_download
from pages.widgets.shell.session import choose_L
from pages.widgets.sweep.choice import SWEEP, shown_L
from pages.widgets.text import notice
from tkcore import Study
from tkcore.drawing import (
    SERIES,
    Curve,
    automatic_table,
    is_numeric,
    margin_verdict,
    norm_cap_note,
    sweep_curves,
    theory_curves,
)
from tkcore.learning.experiments.sweep import Sweep


def show_curves(sweep: Sweep, study: Study) -> None:
    classes = list(sweep.points["class"].unique())
    chosen = classes
    if len(classes) > 2:
        chosen = SWEEP.ask(
            st.multiselect, "Classes to plot", "plotted", classes[: len(SERIES)], options=classes
        )
    if clicked := _in_pairs(sweep_curves(sweep, chosen or classes, shown_L(study)), selectable=True):
        choose_L(clicked)
        st.rerun()
    for note in filter(None, [norm_cap_note(study.settings.min_frequency), *sweep.notes]):
        notice("info", note)
    with st.expander("The automatic L of each class"):
        st.caption(
            "Beyond this L, more fragments add little to the retained norm. It needs no held-out trees."
        )
        st.dataframe(automatic_table(sweep), hide_index=True)
    table_download(sweep.points, "sweep", "sweep-points", "Every figure of the sweep (CSV)")


def show_theory(sweep: Sweep) -> None:
    st.caption(
        "The method comes with mathematical guarantees, from Pighin's thesis “Greedy Pattern Selection in "
        "Tree Kernel Spaces” (2010). Here they stand beside what happens on your trees."
    )
    classes = list(sweep.points["class"].unique())
    label = SWEEP.ask(st.selectbox, "Class", "class", classes[0], options=classes, width=320)
    verdict = margin_verdict(sweep, label)
    why = "predicts a number" if is_numeric(sweep) else "was trained in parts"
    notice("info", verdict or f"This study {why}, so it has no single boundary with a margin.")
    _in_pairs(theory_curves(sweep, label))


def _in_pairs(curves: Sequence[Curve], *, selectable: bool = False) -> float | None:
    """Returns the L of a point that has just been clicked."""
    clicked = None
    for start in range(0, len(curves), 2):
        for column, curve in zip(st.columns(2, gap="large"), curves[start : start + 2], strict=False):
            with column:
                points = show_curve(curve, selectable=selectable)
            L = next((point["customdata"][0] for point in points if point.get("customdata")), None)
            # A plot goes on reporting its last click.
            if L is not None and st.session_state.get(f"clicked {curve.title}") != L:
                clicked = float(L)
            st.session_state[f"clicked {curve.title}"] = L
    return clicked
