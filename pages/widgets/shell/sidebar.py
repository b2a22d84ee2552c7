"""The part of the sidebar under the menu: what is open, and what is under way."""

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.shell.compilation import is_compiling
from pages.widgets.shell.jobs import POLL_SECONDS, describe_progress, tab_job
from pages.widgets.shell.navigation import PAGES, go_to, link_to
from pages.widgets.shell.session import chosen_L, loaded_data, workspace
from pages.widgets.text import counted, escape
from tkcore.studies.study import Study


def show_what_is_open(study: Study | None) -> None:
    data, L = loaded_data(), chosen_L()
    if data is None:
        _entry("Data", None)
    else:
        _entry("Data", data.name, counted(len(data.bank), "tree"))
    if study is None:
        _entry("Study", None)
    else:
        _entry("Study", study.name, "" if L is None else f"shown at L = {L:g}")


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
    training = tab_job("train")
    if training is not None and not training.active and page != "train":
        link_to("train", "See the new results" if training.state == "done" else "Training did not finish")
    interrupted = sum(job.state == "interrupted" for job in workspace().jobs)
    if interrupted and page != "studies":
        link_to("studies", f":orange[{counted(interrupted, 'interrupted job')}]")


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
