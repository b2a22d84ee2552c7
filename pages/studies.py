"""The saved studies: open, rename, compare, export, import and delete them, and resume their jobs."""

import streamlit as st

from pages.widgets.shell.jobs import show_all_jobs
from pages.widgets.shell.navigation import next_step
from pages.widgets.shell.session import loaded_data, workspace
from pages.widgets.studies.cards import show_importer, show_studies
from pages.widgets.studies.comparison import show_comparison
from pages.widgets.text import notice

st.title("Studies")
st.caption(
    "Every training is saved as a study, with its trees, settings, results, stars and notes. "
    "Opening one needs no retraining."
)
show_all_jobs()

listings = workspace().studies.listings()
saved, comparing, importing = st.tabs(
    ["Saved", "Compare two", "Import"], key="studies-section", on_change="rerun"
)
with saved:
    if listings:
        show_studies(listings)
    else:
        notice("info", "There are no studies yet. Train on some trees, or import a colleague's study.")
        if loaded_data() is None:
            next_step("data", "Choose data")
        else:
            next_step("train", "Go to Train")
with comparing:
    if comparing.open:
        show_comparison(listings)
with importing:
    show_importer()

if workspace().mode.shared:
    st.caption(
        "These studies are private to this browser, which is recognised by a cookie. "
        "Export those that you want to keep before you clear your cookies or change computers."
    )
else:
    st.caption("Studies are kept in this folder:")
    st.code(str(workspace().studies.folder), language=None, wrap_lines=True)
