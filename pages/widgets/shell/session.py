"""The visitor's workspace, and the data, study and L that this tab has open."""

import time
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.shell.cookies import visitor_token
from pages.widgets.shell.tabs import LoadedData, Tab, Tabs
from pages.widgets.text import notice
from tkcore import InputError, Study
from tkcore.common.plain import finite_number
from tkcore.server import Job, Workspace, Workspaces

Made = TypeVar("Made")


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
    """A job belongs to whatever follows the @ in its key: a study, some data, or by default this tab."""
    return key if "@" in key else f"{key}@{this_tab().id}"


def study_key(kind: str) -> str:
    return f"{kind}@{current_study_id()}"


def gives_a_study(job: Job) -> bool:
    return job.key.startswith(("analyse@", "train@"))


def _tabs_with_jobs(space: Workspace, active_only: bool = False) -> set[str]:
    jobs = [job for job in space.jobs if job.active or (job.state == "done" and not active_only)]
    return {job.key.rpartition("@")[2] for job in jobs}


def tab_memory() -> dict[str, Any]:
    """Files and results, which survive a reload. A new tab gets a shallow copy. Controls use `Choices`."""
    return this_tab().memory


def remembered(name: str, make: Callable[..., Made], *arguments: object) -> Made:
    """The page runs again at every click, and this need not. Large arguments must be the same objects."""
    memory, asked = tab_memory(), [each if isinstance(each, Hashable) else id(each) for each in arguments]
    if memory.get(name, [None])[0] != asked:
        memory[name] = (asked, make(*arguments), arguments)  # While they are kept, their ids are not reused.
    return memory[name][1]


def loaded_data() -> LoadedData | None:
    return this_tab().data


def set_loaded_data(data: LoadedData | None) -> None:
    this_tab().data = data


def open_study(study_id: str | None) -> None:
    _set_study(study_id, None)
    write_address()


def _set_study(study_id: str | None, L: float | None) -> None:
    tab = this_tab()
    tab.study_id, tab.L = study_id, L
    for job in workspace().jobs:
        owner = job.key.partition("@")[2]
        # A finished job waits to be shown, and must not displace a study that was asked for since.
        if job.state == "done" and gives_a_study(job) and study_id in (job.result, owner):
            tab.origins[job.result] = tab.origins.get(owner, owner)
            workspace().jobs.dismiss(job)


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


def chosen_L() -> float | None:
    """The L that the user picked, or None for the one that the study was trained with."""
    return this_tab().L


def choose_L(L: float | None) -> None:
    this_tab().L = L
    write_address()


def follow_address() -> None:
    """Open the study and L that the address names, if it is not the address that this tab last wrote."""
    tab = this_tab()
    tab.used = time.monotonic()
    named = (st.query_params.get("study"), st.query_params.get("L"))
    # A rerun can still carry an address that the browser has not yet replaced.
    if named[0] and named not in st.session_state.get("addresses", ()):
        L = finite_number(named[1] or "") or 0
        _set_study(named[0], L if L > 0 else None)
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
