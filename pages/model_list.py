"""The fragments that carry each class's model."""

import streamlit as st

from pages.widgets.evidence.list_page import show_lists
from pages.widgets.shell.navigation import next_step

st.title("The model's list")
show_lists("model")
next_step("sweep", "See how few fragments carry the model", primary=False)
