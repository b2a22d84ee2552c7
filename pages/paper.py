"""From hits to a journal's table: check them, code them, count them, and fit one model."""

import streamlit as st

from pages.widgets.evidence.state import load_styles
from pages.widgets.paper.checking import show_checking
from pages.widgets.paper.coding import show_coding
from pages.widgets.paper.counting import show_counts, show_own_curve
from pages.widgets.paper.finishing import show_finishing
from pages.widgets.paper.modelling import show_modelling
from pages.widgets.paper.selection import choose_hits
from pages.widgets.paper.state import TAB, show_messages
from pages.widgets.shell.study import require_study
from pages.widgets.text import user_errors

STEPS = {
    "Check": show_checking,
    "Code": show_coding,
    "Count": show_counts,
    "Curve": show_own_curve,
    "Model": show_modelling,
    "Write up": show_finishing,
}

st.title("Paper")
st.caption("Strike out false hits, add your own columns, and fit one model. The study saves each step.")
study = require_study()
load_styles()
with user_errors():
    if (sites := choose_hits(study)) is not None:
        with st.container():
            show_messages()
        for tab, show in zip(st.tabs(list(STEPS), key=TAB, on_change="rerun"), STEPS.values(), strict=True):
            if tab.open:
                with tab, user_errors():
                    show(study, sites)
