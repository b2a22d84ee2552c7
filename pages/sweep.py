"""How many fragments are needed: the curves over L, the theory measured, and the miners compared."""

import streamlit as st

from pages.widgets.shell.jobs import follow_job
from pages.widgets.shell.navigation import next_step
from pages.widgets.shell.session import require_study
from pages.widgets.sweep.choice import choose_shown_L, offer_sweep
from pages.widgets.sweep.curves import show_curves, show_theory
from pages.widgets.sweep.miners import show_miner_comparison
from pages.widgets.text import notice

st.title("Sweep")
st.caption(
    "How many fragments does it take to predict well? A fragment is kept when it weighs at least "
    "1/L of the heaviest small fragment, so a higher L keeps more. The sweep tries several values."
)
study = require_study()
if not study.settings.kernel.linearisable:
    notice("info", "This study uses a polynomial kernel, which has no fragments to list or to sweep over.")
    next_step("train", "Train with another kernel")
    st.stop()
if follow_job("sweep"):
    st.stop()

if study.sweep is None:
    offer_sweep(study)
    with st.expander("Compare the miners"):
        show_miner_comparison()
    next_step("fragments", "Go straight to the fragments", primary=False)
    st.stop()

choose_shown_L(study.sweep)
curves, theory, miners, again = st.tabs(
    ["Curves", "The theory, measured", "Compare the miners", "Other values of L"],
    key="sweep-tab",
    on_change="rerun",
)
if curves.open:
    with curves:
        show_curves(study.sweep, study.settings)
if theory.open:
    with theory:
        show_theory(study.sweep)
if miners.open:
    with miners:
        show_miner_comparison()
if again.open:
    with again:
        offer_sweep(study)
