"""The saved studies: open, rename, compare, export, import and delete them, and resume their jobs."""

import streamlit as st

from pages.widgets.shell.jobs import show_all_jobs
from pages.widgets.shell.navigation import next_step
from pages.widgets.shell.session import workspace
from pages.widgets.studies.cards import show_importer, show_studies
from pages.widgets.studies.comparison import show_comparison
from pages.widgets.text import notice

st.title("Studies")
st.caption(
    "A study is saved as you work, with its trees, findings, controls, stars and notes, and any model."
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
        notice("info", "There are no studies yet. Load some trees, or import a colleague's study.")
        next_step("data", "Choose data")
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
