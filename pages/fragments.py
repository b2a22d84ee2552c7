"""What sets each class apart."""

import streamlit as st

from pages.widgets.evidence.list_page import show_lists
from pages.widgets.shell.navigation import next_step

st.title("Fragments")
show_lists("findings", "model", "starred")
with st.container(horizontal=True):
    next_step("overview", "See every class", primary=False)
    next_step("paper", "Check, code and model", primary=False)
