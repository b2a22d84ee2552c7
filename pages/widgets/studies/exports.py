"""What a study gives for a paper: its report, its table for R, its methods and a script."""

import streamlit as st

from pages.widgets.charts import download
from pages.widgets.shell.session import chosen_L, current_study_id, workspace
from tkcore import Study
from tkcore.drawing import to_r_csv
from tkcore.studies.lists import control_words
from tkcore.studies.report.methods import REFERENCES, methods_paragraphs
from tkcore.studies.report.page import write_report


def report_button(study_id: str, name: str) -> None:
    """The open study's is at the L that its pages show."""
    studies, L = workspace().studies, chosen_L() if study_id == current_study_id() else None
    help = "One web page that works offline: data, findings and examples, and any model's scores."
    looks = {"key": f"report-{study_id}", "icon": ":material/description:", "help": help}
    download("Report", lambda: write_report(studies.open(study_id, L)), name, ".html", **looks)


def sites_button(study: Study) -> None:
    name = f"{study.name} sites controlled for {control_words(study.work.controls)}"
    help = "A row for each example, with its metadata and a 0/1 column for each finding and each star."
    download("Table for R", lambda: to_r_csv(study.sites()), name, ".csv", icon=":material/table:", help=help)


def methods_button(study: Study) -> None:
    if st.button("Methods", icon=":material/article:", help="A methods section to copy, and a script."):
        _show_methods(study)


@st.dialog("Methods", width="large")
def _show_methods(study: Study) -> None:
    words, command, python = st.tabs(["In words", "As a command", "In Python"])
    with words:
        text = "\n\n".join([*methods_paragraphs(study), "\n".join(REFERENCES)])
        st.code(text, language=None, wrap_lines=True)
    command.code(study.command(), language="bash", wrap_lines=True)
    python.code(study.python(), language="python", wrap_lines=True)
