"""The part of the sidebar under the menu: what is open, and what is under way."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.shell.compilation import is_compiling
from pages.widgets.shell.jobs import POLL_SECONDS, describe_progress
from pages.widgets.shell.navigation import PAGES, go_to, link_to
from pages.widgets.shell.session import chosen_L, gives_a_study, loaded_data, open_study, workspace
from pages.widgets.text import counted, escape
from tkcore import Study


def show_what_is_open(study: Study | None) -> None:
    data, L = loaded_data(), chosen_L()
    _entry("Data", data.name if data else None, counted(len(data.bank), "tree") if data else "")
    _entry("Study", study.name if study else None, f"shown at L = {L:g}" if study and L else "")


def _entry(heading: str, name: str | None, detail: str = "") -> None:
    shown = ":gray[None yet]" if name is None else f"**{escape(name)}**"
    st.markdown(f":small[:gray[{' · '.join(filter(None, [heading, detail]))}]]  \n{shown}")


def show_jobs(page: str) -> None:
    """`page` is the address of the page being shown, which needs no link to itself."""
    st.session_state["watched jobs"] = watched = _under_way()
    if watched:
        _watch(watched, page, _requested_page())
    if is_compiling():
        st.caption(
            ":material/hourglass_top: Compiling for this computer. It happens once and takes about a "
            "minute; you can carry on meanwhile."
        )
    for job in filter(gives_a_study, workspace().jobs):
        if job.state == "done" and st.button(f"Finished: {escape(job.title)}", f"finished-{job.id}"):
            open_study(job.result)
            go_to("train" if job.key.startswith("train") else "fragments")
    unfinished = sum(
        job.state == "interrupted" or (job.state == "failed" and gives_a_study(job))
        for job in workspace().jobs
    )
    if unfinished and page != "studies":
        link_to("studies", f":orange[{counted(unfinished, 'unfinished job')}]")


def _under_way() -> set[str]:
    return {job.id for job in workspace().jobs if job.active}


def _requested_page() -> str:
    context = get_script_run_ctx()
    return context.page_script_hash if context else ""


@st.fragment(run_every=2 * POLL_SECONDS)
def _watch(watched: set[str], page: str, drawn_for: str) -> None:
    # A poll that was sent from the page before arrives under that page's name, and blanks the browser.
    if _requested_page() != drawn_for:
        go_to(page or next(iter(PAGES)))
    if _under_way() != watched:
        st.rerun()
    for job in workspace().jobs:
        if job.active:
            st.progress(job.share, f"**{escape(job.title)}**  \n{escape(describe_progress(job))}")
