"""What the findings hold constant. The choice is saved in the study, and holds on every page."""

import streamlit as st

from pages.widgets.shell.session import current_study_id, workspace
from pages.widgets.text import escape, user_errors
from tkcore import Study
from tkcore.analysis.findings.controls import LENGTH
from tkcore.studies.lists import control_words

TESTING = "Testing the fragments of your trees on every document…"


def choose_controls(study: Study) -> None:
    saved, titles = study.work.controls, study.analysis.breakdown.titles
    heads = {part: f"The head word of {part}" for part in study.bank.part_lengths()}
    titles = titles | heads
    keys = [key for key in saved if key != LENGTH]
    # New keys make the widgets show what is saved, even if another tab saved it.
    subject, title = f"{current_study_id()} {saved}", f"Controlled for {escape(control_words(saved))}"
    with st.popover(title, icon=":material/balance:", key="controls"), st.container(width=420):
        st.caption(
            "A control compares like with like. To compare periods, hold the genre constant; to compare "
            "writers, the period. The choice is saved with the study."
        )
        length = st.checkbox("Sentence length", LENGTH in saved, key=f"length {subject}")
        if offered := list(dict.fromkeys([*heads, *study.analysis.breakdown.keys, *keys])):
            keys = st.multiselect(
                "Also hold constant",
                offered,
                keys,
                lambda key: titles.get(key, key),
                key=f"keys {subject}",
                placeholder="Choose a key",
            )
        else:
            st.caption("These files say nothing else about their sentences that could be held constant.")
    with user_errors():
        if (chosen := study.controls(keys, length)) != saved and {*chosen} != {*saved}:
            with st.spinner(TESTING, show_time=True):
                workspace().studies.set_controls(current_study_id() or "", chosen)
            st.rerun()
