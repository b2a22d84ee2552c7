"""The first screen: what the user wants to know, with an example of each question."""

import streamlit as st

from pages.widgets.data.sources import download_size, open_ready_study
from pages.widgets.data.state import QUESTION
from tkcore.studies.ready import GROUPS, QUESTIONS, READY_STUDIES, ReadyStudy

_EXAMPLES_SHOWN = 2


def choose_question(*, with_examples: bool) -> None:
    with st.container(key="question"):
        QUESTION.ask(
            st.radio,
            "What do you want to know?",
            "question",
            GROUPS,
            options=list(QUESTIONS),
            format_func=lambda name: QUESTIONS[name].title,
            captions=[each.description for each in QUESTIONS.values()],
            horizontal=True,
            label_visibility="collapsed",
            width="stretch",
        )
    if not with_examples:
        return
    for column, question in zip(st.columns(len(QUESTIONS)), QUESTIONS, strict=True):
        with column, st.container(gap=None):
            for ready in [each for each in READY_STUDIES if each.question == question][:_EXAMPLES_SHOWN]:
                _offer(ready)


def _offer(ready: ReadyStudy) -> None:
    size = "the sample" if ready.corpus is None else download_size(ready.corpus)
    st.button(
        f"Example: {ready.title} :gray[({size})]" if size else f"Example: {ready.title}",
        key=f"example {ready.title}",
        icon=":material/play_arrow:",
        type="tertiary",
        help="One click loads the trees and shows the findings.",
        on_click=open_ready_study,
        args=(ready,),
    )
