"""A study's methods section, and the command and the Python that make it again."""

import streamlit as st

from tkcore import Study
from tkcore.studies.report.methods import REFERENCES, methods_paragraphs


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
