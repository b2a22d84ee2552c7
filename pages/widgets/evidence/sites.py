"""The download of a study's examples for R."""

import streamlit as st

from pages.widgets.evidence.controls import chosen_control
from pages.widgets.shell.session import require_study
from tkcore.drawing.tables import safe_file_name, to_r_csv


def sites_download() -> None:
    study, control = require_study(), chosen_control()
    st.download_button(
        "Table for R",
        lambda: to_r_csv(study.sites(control=control)),
        file_name=f"{safe_file_name(study.name)}-sites.csv",
        mime="text/csv",
        help="A row for each example, with its metadata and a 0/1 column for each finding and each star.",
        icon=":material/table:",
        on_click="ignore",
    )
