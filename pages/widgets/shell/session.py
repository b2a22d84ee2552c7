"""The visitor's workspace, and the data, study and L that this tab has open."""

import math
import time
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.shell.cookies import visitor_token
from pages.widgets.shell.navigation import link_to, next_step
from pages.widgets.shell.tabs import LoadedData, Tab, Tabs
from pages.widgets.text import escape, notice
from tkcore.common.errors import InputError
from tkcore.server.workspace import Workspace, Workspaces
from tkcore.studies.study import Study

_RECENT_STUDIES = 3


@st.cache_resource(show_spinner=False)
def _server() -> tuple[Workspaces, dict[Workspace, Tabs]]:
    return Workspaces(), {}


def workspace() -> Workspace:
    return _server()[0].of(visitor_token())


def this_tab() -> Tab:
    if "tab" not in st.session_state:
        st.session_state["tab"] = _claim_tab()
    return st.session_state["tab"]


def _claim_tab() -> Tab:
    context, tabs = get_script_run_ctx(), _server()[1]
    assert context is not None
    own = tabs.setdefault(workspace(), Tabs(_is_connected))
    tab = own.claim(context.session_id, st.query_params.get("tab"), _tabs_with_jobs(workspace()))
    for space, theirs in list(tabs.items()):
        theirs.forget_old(_tabs_with_jobs(space, active_only=True))
    return tab


def _is_connected(session: str) -> bool:
    return runtime.exists() and runtime.get_instance().is_active_session(session)


def job_key(key: str) -> str:
    """A key for the workspace's jobs that only this tab uses, so that two tabs can work at once."""
    return f"{key}@{this_tab().id}"


def _tabs_with_jobs(space: Workspace, active_only: bool = False) -> set[str]:
    jobs = [job for job in space.jobs if job.active or (job.state == "done" and not active_only)]
    return {job.key.rpartition("@")[2] for job in jobs}


def tab_memory() -> dict[str, Any]:
    """Files and results, which survive a reload. A new tab gets a shallow copy. Controls use `Choices`."""
    return this_tab().memory


def loaded_data() -> LoadedData | None:
    return this_tab().data


def set_loaded_data(data: LoadedData | None) -> None:
    this_tab().data = data


def open_study(study_id: str | None) -> None:
    _set_study(study_id, None)
    write_address()


def _set_study(study_id: str | None, L: float | None) -> None:
    tab, training = this_tab(), workspace().jobs.latest(job_key("train"))
    is_another = study_id not in (None, tab.study_id)
    tab.study_id, tab.L = study_id, L
    # A finished training waits to be shown, and must not displace a study that was asked for since.
    if is_another and training is not None and training.state == "done":
        workspace().jobs.dismiss(training)


def current_study_id() -> str | None:
    return this_tab().study_id


def current_study() -> Study | None:
    """A study that can no longer be opened is closed, with a notice of why."""
    study_id = current_study_id()
    if study_id is None:
        return None
    try:
        return workspace().studies.open(study_id)
    except InputError as error:
        open_study(None)
        notice("warning", error)
        return None


def require_study() -> Study:
    """The open study. Without one, this offers a way on and stops the page."""
    study = current_study()
    if study is None:
        _offer_way_to_results()
        st.stop()
    return study


def _offer_way_to_results() -> None:
    training = workspace().jobs.latest(job_key("train"))
    if training is not None and training.state == "done":
        open_study(training.result)
        workspace().jobs.dismiss(training)
        st.rerun()
    if training is not None and training.active:
        notice("info", "Training is under way. This page will fill in when it has finished.")
        if training.previews:
            next_step("train", "See the first findings")
    elif loaded_data() is not None:
        notice("info", "This page shows the results of training. Your trees are loaded: train on them next.")
        next_step("train", "Go to Train")
    else:
        notice("info", "This page shows the results of training. First choose some trees, or the sample.")
        next_step("data", "Choose data")
    offer_recent_studies()


def offer_recent_studies() -> None:
    saved = [(each.id, each.summary.name) for each in workspace().studies.listings() if each.summary]
    if not saved:
        return
    st.caption("Or open a saved study:")
    with st.container(horizontal=True, vertical_alignment="center"):
        for study_id, name in saved[:_RECENT_STUDIES]:
            st.button(escape(name), key=f"recent-{study_id}", on_click=open_study, args=(study_id,))
        link_to("studies", "All studies")


def chosen_L() -> float | None:
    """The L that the user picked, or None for the one that the study was trained with."""
    return this_tab().L


def choose_L(L: float | None) -> None:
    this_tab().L = L
    write_address()


def shown_study() -> Study:
    """The open study at the chosen L. Stops the page if no study is open."""
    trained, L = require_study(), chosen_L()
    if L is None:
        return trained
    try:
        with st.spinner("Finding the fragments at this L…", show_time=True):
            return workspace().studies.open(current_study_id() or "", L)
    except InputError as error:
        choose_L(None)
        notice("warning", f"L = {L:g} cannot be shown, so this is the study as it was trained. {error}")
        return trained


def follow_address() -> None:
    """Open the study and L that the address names, if it is not the address that this tab last wrote."""
    tab = this_tab()
    tab.used = time.monotonic()
    named = (st.query_params.get("study"), st.query_params.get("L"))
    # A rerun can still carry an address that the browser has not yet replaced.
    if named[0] and named not in st.session_state.get("addresses", ()):
        _set_study(named[0], _positive_number(named[1]))
    write_address()


def write_address() -> None:
    tab = this_tab()
    L = None if tab.L is None or tab.study_id is None else f"{tab.L:.12g}"
    st.session_state.setdefault("addresses", set()).add((tab.study_id, L))
    wanted = {"study": tab.study_id, "L": L, "tab": tab.id}
    for name, value in wanted.items():
        if value is None:
            st.query_params.pop(name, None)
    changed = {name: value for name, value in wanted.items() if value and st.query_params.get(name) != value}
    if changed:
        st.query_params.update(changed)


def _positive_number(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if 0 < number < math.inf else None
