"""The button that starts a training, with what it will do and what it will need."""

import streamlit as st

from pages.widgets.shell.compilation import is_compiling
from pages.widgets.shell.navigation import next_step
from pages.widgets.shell.session import job_key, set_loaded_data, workspace
from pages.widgets.shell.tabs import LoadedData
from pages.widgets.text import counted, escape, notice, user_errors
from pages.widgets.train.advice import START_AT_ONCE, advise
from pages.widgets.train.form import Form
from pages.widgets.train.settings import choose_training
from pages.widgets.wording import describe_settings
from tkcore.common.errors import InputError
from tkcore.studies.sample import SAMPLE_NOTE, is_sample
from tkcore.studies.study import Study
from tkcore.studies.training import Training


def show_start(data: LoadedData, *, busy: bool, again: bool) -> None:
    """`again` says that these trees' results are below, and should then draw the eye."""
    form = Form(data)
    if len(form.classes) < 2:
        found = "are all of one class" if form.classes else "have no classes"
        notice("warning", f"Training needs at least two classes to compare, and these trees {found}.")
        next_step("data", "Choose the classes")
        return
    with st.container(border=True):
        heading, advice = st.container(horizontal=True, vertical_alignment="center"), st.container()
        try:
            # A new key folds the settings away, so that progress and results come into view.
            with st.expander("Settings", icon=":material/tune:", key=f"settings {_trainings()}"):
                training = choose_training(form)
            plan = training.plan()
        except InputError as error:
            with heading:
                _show_heading(form, "", primary=False, disabled=True)
            with advice:
                notice("error", f"A setting needs changing: {error}")
            return
        detail = (
            f"{describe_settings(training.settings, training.tune)}\n{plan.description if plan.fits else ''}"
        )
        with heading:
            primary = not again and not plan.suggested_splits
            start = _show_heading(form, detail, primary=primary, disabled=busy or not plan.fits)
        with advice:
            if data.is_sample and not again:
                st.caption(SAMPLE_NOTE)
            if not busy:
                if start or st.session_state.pop(START_AT_ONCE, False):
                    with user_errors():
                        _start(training)
                with user_errors():
                    advise(training, plan, form)
            elif is_compiling():
                notice("info", "The program is compiling for this computer, so this first run is slower.")


def _show_heading(form: Form, detail: str, *, primary: bool, disabled: bool) -> bool:
    """Whether the button was pressed."""
    data = form.data
    outcome = "with a number each" if data.bank.numeric else f"in {len(form.classes)} classes"
    sizes = f"{counted(len(data.bank), 'tree')} {outcome}"
    if data.test is not None:
        sizes += f", and {len(data.test):,} to test on"
    st.markdown(f"**{escape(data.name)}**: {sizes}  \n:small[{escape(detail)}]", width="stretch")
    return st.button(
        "Train",
        key="train",
        icon=":material/play_arrow:",
        type="primary" if primary else "secondary",
        disabled=disabled,
        width=160,
    )


def _start(training: Training) -> None:
    workspace().train(training, job_key("train"))
    st.session_state["trainings"] = _trainings() + 1
    st.rerun()


def _trainings() -> int:
    return st.session_state.get("trainings", 0)


def offer_study_data(study: Study) -> None:
    """For a study whose trees are not the loaded ones."""
    if st.button("Load this study's trees, to train on them again", icon=":material/replay:"):
        bank, test = study.experiment.banks()
        set_loaded_data(LoadedData(study.name, bank, test, is_sample(bank)))
        st.rerun()
