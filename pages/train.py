"""Train on the loaded trees, and show how well the open study's classifiers do."""

import streamlit as st

from pages.widgets.evidence.lists import show_early_findings
from pages.widgets.shell.jobs import follow_job, is_running, preview_of
from pages.widgets.shell.navigation import next_step
from pages.widgets.shell.session import (
    current_study,
    loaded_data,
    offer_recent_studies,
    open_study,
    shown_study,
)
from pages.widgets.text import notice
from pages.widgets.train.results import show_results
from pages.widgets.train.start import offer_study_data, show_start

st.title("Train")
st.caption(
    "The computer learns to predict your classes or numbers, keeps the pieces of syntax (fragments) that it "
    "relied on, and is scored on trees that it has never seen."
)

data, study = loaded_data(), current_study()
trained = data is not None and study is not None and study.was_trained_on(data.bank, data.test)
with st.container():
    if data is not None:
        show_start(data, busy=is_running("train"), again=trained)
    training = follow_job("train", open_study)
    if early := preview_of("train"):
        show_early_findings(early)

if study is not None and not training:
    if data is not None and not trained:
        notice(
            "warning",
            "The results below are from other trees, classes or another view than those now loaded. "
            "Press Train for new ones; the study below stays saved.",
        )
    show_results(shown_study())
    if not trained:
        offer_study_data(study)
elif data is None and not training:
    notice("info", "There is nothing to train on yet. Choose the sample, or bring your own trees.")
    next_step("data", "Choose data")
    offer_recent_studies()
