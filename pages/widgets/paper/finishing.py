"""The methods, and the script that makes all that is starred again."""

from dataclasses import replace

import streamlit as st

from pages.widgets.charts import download
from pages.widgets.paper.state import as_callback, save
from pages.widgets.shell.session import current_study_id
from pages.widgets.studies.exports import report_button
from pages.widgets.text import as_sentence, notice
from tkcore import InputError, Study
from tkcore.analysis.checking.sites import Sites
from tkcore.drawing import to_r_csv
from tkcore.studies.paper.wording import citation, exhibit_title
from tkcore.studies.report.methods import methods_paragraphs, references


def show_finishing(study: Study, sites: Sites) -> None:
    def cite() -> None:
        save(lambda study: replace(study.work, citation=st.session_state[key].strip()))

    key, looks = (
        f"citation {current_study_id()}",
        {"placeholder": "Its name (authors and year)", "max_chars": 500},
    )
    st.text_input("The corpus, as you cite it", citation(study), key=key, on_change=cite, **looks)  # type: ignore[call-overload]
    st.caption("The methods and the script cover all that is starred, and the last regression of any hits.")
    for number, exhibit in enumerate(study.work.exhibits):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(exhibit_title(study, exhibit), width="stretch")
            change = (lambda study, exhibit=exhibit: study.work.without(exhibit),)
            st.button(
                "Leave out", f"exhibit-{number}", on_click=as_callback(save), args=change, type="tertiary"
            )
        try:
            study.result(exhibit)
        except InputError as error:
            notice("warning", f"This can no longer be worked out. {as_sentence(error)}")
    with st.container(horizontal=True):
        download(
            "Script",
            study.python,
            study.name,
            ".py",
            help="Python that makes all of it again from your files.",
        )
        download("Table for R", lambda: to_r_csv(study.sites(sites.hits.selection)), "sites", ".csv")
        report_button(current_study_id() or "", study.name)
    with st.spinner("Writing the methods…"):
        text = "\n\n".join([*methods_paragraphs(study), "\n".join(references(study))])
    st.code(text, language=None, wrap_lines=True)
