"""The download of a study's examples for R."""

import streamlit as st

from tkcore import Study
from tkcore.drawing import safe_file_name, to_r_csv
from tkcore.studies.lists import control_words


def sites_download(study: Study) -> None:
    name = f"{study.name} sites controlled for {control_words(study.work.controls)}"
    st.download_button(
        "Table for R",
        lambda: to_r_csv(study.sites()),
        file_name=f"{safe_file_name(name)}.csv",
        mime="text/csv",
        help="A row for each example, with its metadata and a 0/1 column for each finding and each star.",
        icon=":material/table:",
        on_click="ignore",
    )
