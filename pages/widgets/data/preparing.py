"""Keep the loaded treebank in step with the Data page's choices."""

from dataclasses import replace
from typing import Literal, NamedTuple

import streamlit as st

from pages.widgets.data.state import OpenFiles, chosen_question, open_files, recall, remember
from pages.widgets.shell.jobs import follow_job, start_job, tab_job
from pages.widgets.shell.navigation import go_to
from pages.widgets.shell.session import loaded_data, set_loaded_data, this_tab, workspace
from pages.widgets.shell.study import study_the_data
from pages.widgets.shell.tabs import LoadedData
from pages.widgets.text import notice
from tkcore import InputError, Progress
from tkcore.reading.options import ReadOptions
from tkcore.reading.preview import Preview
from tkcore.studies.ready import CHANGE
from tkcore.tasks.registry import SENTENCES

_JOB = "prepare"
# Up to here the trees are ready sooner than a job's progress bar would be.
_SENTENCES_WITHOUT_A_JOB = 7000


class Prepared(NamedTuple):
    request: tuple[OpenFiles, ReadOptions]
    data: LoadedData
    preview: Preview


def prepare(files: OpenFiles, options: ReadOptions) -> Prepared | None:
    """The treebank for these choices, or None while a job makes it or if it cannot be made."""
    tab, request = this_tab(), (files, options)
    job = tab_job(_JOB)
    earlier, tab.memory["wanted"] = tab.memory.get("wanted"), request

    def work(progress: Progress) -> Prepared:
        preview = Preview.of(files.corpus, options, files.test, progress)
        prepared = Prepared(request, LoadedData(files.name, preview.bank, preview.test), preview)
        progress.check()
        if tab.memory["wanted"] != request:
            return prepared  # A newer run of the page has asked for other trees meanwhile.
        # The job loads the trees itself, because the user may have gone on to another page.
        tab.memory["prepared"] = prepared
        if not prepared.preview.problem:
            tab.data = prepared.data
        return prepared

    if job is not None and (job.state == "done" or earlier != request):
        workspace().jobs.dismiss(job)
        job = None
    if "prepared" not in tab.memory or tab.memory["prepared"].request != request:
        is_quick = options.task == SENTENCES and len(files.corpus.sentences) <= _SENTENCES_WITHOUT_A_JOB
        try:
            if is_quick:
                return _accept(work(Progress()))
            if job is None:
                start_job("Preparing the trees", work, _JOB)
        except InputError as error:
            _refuse(str(error))
            return None
        follow_job(_JOB)
        return None
    return _accept(tab.memory["prepared"])


def _accept(prepared: Prepared) -> Prepared:
    options, classes = prepared.request[1], prepared.preview.summary["classes"]
    if options.task != SENTENCES and not recall(task_classes_name(options), None):
        # A task's classes are known only once its examples are cut, and the class widgets need them.
        remember(task_classes_name(options), list(classes))
        if classes:
            st.rerun()
    if not classes and chosen_question() == CHANGE:
        _refuse("These trees have no numbers yet")
    elif prepared.preview.problem:
        _refuse(prepared.preview.problem)
    return prepared


def task_classes_name(options: ReadOptions) -> str:
    switches = replace(options.task_options, flat_features=False)  # They change no example's class.
    files = open_files()
    return (
        f"classes of {options.task} {switches} {options.source_names} {files and len(files.corpus.sentences)}"
    )


def _refuse(reason: str) -> None:
    data = loaded_data()
    kept = f" What was loaded before ({data.name}, {len(data.bank):,} trees) stays loaded." if data else ""
    notice("warning", f"{reason[:1].upper()}{reason[1:]}.{kept}")


def offer_findings(prepared: Prepared, label: str, width: Literal["stretch", "content"]) -> None:
    if st.button(
        label,
        type="primary",
        icon=":material/account_tree:",
        disabled=bool(prepared.preview.problem),
        width=width,
    ):
        _go_to_findings(prepared)


def run_ready_study(files: OpenFiles, prepared: Prepared) -> None:
    """Only once, so that the user can come back and change its choices."""
    if files.is_ready_study and not prepared.preview.problem and not recall("has run", False):
        remember("has run", True)
        _go_to_findings(prepared)


def _go_to_findings(prepared: Prepared) -> None:
    set_loaded_data(prepared.data)
    study_the_data(prepared.data)
    go_to("fragments")
