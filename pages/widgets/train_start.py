"""The button that starts a training, with what it will do and what it will need."""

import streamlit as st

from pages.widgets.compilation import is_compiling
from pages.widgets.navigation import next_step
from pages.widgets.session import job_key, loaded_data, set_loaded_data, workspace
from pages.widgets.tabs import LoadedData
from pages.widgets.text import as_sentence, counted, escape, notice, user_errors
from pages.widgets.train_form import Form
from pages.widgets.train_settings import choose_training
from pages.widgets.wording import describe_settings
from tkcore.common.errors import InputError
from tkcore.learning.plan import Plan, estimate
from tkcore.studies.recipes import Training
from tkcore.studies.sample import SAMPLE_NOTE, is_sample
from tkcore.studies.study import Study


def show_start(data: LoadedData, *, busy: bool, again: bool) -> None:
    """`again` says that there are results below, which should then draw the eye."""
    form = Form(data)
    classes = len(form.classes)
    if classes < 2:
        found = "have no classes" if classes == 0 else "are all of one class"
        notice("warning", f"Training needs at least two classes to compare, and these trees {found}.")
        next_step("data", "Choose the classes")
        return
    with st.container(border=True):
        heading, advice = st.container(horizontal=True, vertical_alignment="center"), st.container()
        try:
            with st.expander("Settings", icon=":material/tune:"):
                training = choose_training(form)
            plan = estimate(training.bank, training.settings)
        except InputError as error:
            heading.markdown(_describe(data, classes))
            with advice:
                notice("error", f"A setting needs changing: {error}")
            return
        detail = f"{describe_settings(training.settings)}\n{plan.description if plan.fits else ''}"
        heading.markdown(f"{_describe(data, classes)}  \n:small[{escape(detail)}]")
        start = heading.button(
            "Train",
            key="train",
            icon=":material/play_arrow:",
            type="secondary" if again else "primary",
            disabled=busy or not plan.fits,
            width=150,
        )
        with advice, user_errors():
            if data.is_sample and not again:
                st.caption(SAMPLE_NOTE)
            if not busy:
                _advise(training, plan, form)
            elif is_compiling():
                notice("info", "The program is compiling for this computer, so this first run is slower.")
            if start and not busy:
                _start(training)


def _describe(data: LoadedData, classes: int) -> str:
    sizes = f"{counted(len(data.bank), 'tree')} in {classes} classes"
    if data.test is not None:
        sizes += f", and {len(data.test):,} to test on"
    return f"**{escape(data.name)}**: {sizes}"


def _advise(training: Training, plan: Plan, form: Form) -> None:
    if not training.settings.kernel_sum.linearisable:
        notice(
            "warning",
            "A polynomial kernel cannot be taken apart into single features (linearised), so this "
            "training will give scores but no fragments. Choose the linear one to see fragments.",
        )
    parts = plan.suggested_splits
    if not plan.fits:
        notice("error", as_sentence(plan.refusal))
    elif parts:
        notice(
            "info",
            f"Learning from all these trees at once will be slow. Split learns from {parts} parts "
            "separately and then joins their fragments, which is much faster.",
        )
    if parts:
        st.button(
            f"Train with Split in {parts} parts",
            type="primary",
            icon=":material/call_split:",
            on_click=_ask_for_split,
            args=(form, parts),
        )
    if st.session_state.pop("start at once", False) and plan.fits:
        _start(training)


def _ask_for_split(form: Form, parts: int) -> None:
    form.set("splits", parts)
    st.session_state["start at once"] = True


def _start(training: Training) -> None:
    workspace().train(training, job_key("train"))
    st.rerun()


def offer_study_data(study: Study) -> None:
    """For a study whose trees are not the loaded ones."""
    whole, start, data = study.experiment.bank, study.experiment.test_file_start, loaded_data()
    if data is not None and data.bank.ids == whole.ids[:start]:
        return
    if st.button("Load this study's trees, to train on them again", icon=":material/replay:"):
        bank = whole.take(range(start or len(whole)))
        test = None if start is None else whole.take(range(start, len(whole)))
        set_loaded_data(LoadedData(study.name, bank, test, is_sample(bank)))
        st.rerun()
