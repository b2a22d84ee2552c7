"""Keep the loaded treebank in step with the Data page's choices."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import streamlit as st

from pages.widgets.data.state import OpenFiles, chosen_question, open_files, recall, remember
from pages.widgets.shell.jobs import follow_job, start_job, tab_job
from pages.widgets.shell.navigation import go_to
from pages.widgets.shell.session import loaded_data, set_loaded_data, this_tab, workspace
from pages.widgets.shell.study import study_the_data
from pages.widgets.shell.tabs import LoadedData
from pages.widgets.text import notice
from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.labels.outcomes import MAX_CLASSES
from tkcore.reading.options import ReadOptions
from tkcore.reading.preview import readable_examples
from tkcore.reading.profile import Profile, profile_of
from tkcore.reading.read import build_like, build_treebank
from tkcore.reading.summary import summarise
from tkcore.reading.warnings import check_test_classes, data_warnings
from tkcore.studies.ready import CHANGE
from tkcore.tasks.registry import SENTENCES

_JOB = "prepare"
# Up to here the trees are ready sooner than a job's progress bar would be.
_SENTENCES_WITHOUT_A_JOB = 7000


@dataclass(frozen=True, eq=False)
class Prepared:
    """`test_problem` says why the test files are not used, and `examples` are positions for each class."""

    request: tuple[OpenFiles, ReadOptions]
    data: LoadedData
    summary: dict[str, Any]
    warnings: list[str]
    profile: Profile | None
    examples: dict[str, list[int]]
    test_problem: str | None

    @property
    def is_usable(self) -> bool:
        return self.profile is not None and self.test_problem is None


def prepare(files: OpenFiles, options: ReadOptions) -> Prepared | None:
    """The treebank for these choices, or None while a job makes it or if it cannot be made."""
    tab, request = this_tab(), (files, options)
    job = tab_job(_JOB)
    earlier, tab.memory["wanted"] = tab.memory.get("wanted"), request

    def work(progress: Progress) -> Prepared:
        prepared = _build(files, options, progress)
        progress.check()
        if tab.memory["wanted"] != request:
            return prepared  # A newer run of the page has asked for other trees meanwhile.
        # The job loads the trees itself, because the user may have gone on to another page.
        tab.memory["prepared"] = prepared
        if prepared.is_usable:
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


def _build(files: OpenFiles, options: ReadOptions, progress: Progress) -> Prepared:
    bank = build_treebank(files.corpus, options, progress.part(0, 0.85, "applying the view"))
    test, problem = None, None
    profile = profile_of(bank)
    if files.test is not None and bank.labels is not None:
        try:
            test = build_like(bank, files.test, progress.part(0.85, 1, "preparing the test trees"))
            if test.labels is None:
                raise InputError("its trees have no label of the kind chosen here")
            if profile is not None:
                check_test_classes(bank, test)
        except InputError as error:
            test, problem = None, f"The test data cannot be used: {error}. Remove it, or choose other classes"
    data = LoadedData(files.name, bank, test)
    warnings = data_warnings(bank, test, profile)
    return Prepared(
        (files, options), data, summarise(bank, test), warnings, profile, readable_examples(bank), problem
    )


def _accept(prepared: Prepared) -> Prepared:
    options, classes = prepared.request[1], prepared.summary["classes"]
    if options.task != SENTENCES and not recall(task_classes_name(options), None):
        # A task's classes are known only once its examples are cut, and the class widgets need them.
        remember(task_classes_name(options), list(classes))
        if classes:
            st.rerun()
    if prepared.test_problem:
        _refuse(prepared.test_problem)
    elif len(classes) == 1 and options.numeric:
        _refuse("Every tree has the same number, so there is no change to study")
    elif len(classes) == 1:
        advice = (
            "Choose another" if options.classes.keep else "Add more files, or take the classes from elsewhere"
        )
        _refuse(
            f"There is only one class, {next(iter(classes))}, and a comparison needs at least two. {advice}"
        )
    elif len(classes) > MAX_CLASSES:
        _refuse(f"There are {len(classes):,} classes, and at most {MAX_CLASSES} can be compared")
    elif not classes and chosen_question() == CHANGE:
        _refuse("These trees have no numbers yet")
    elif not classes:
        _refuse("These trees have no classes yet, and a comparison needs at least two")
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
        label, type="primary", icon=":material/account_tree:", disabled=not prepared.is_usable, width=width
    ):
        _go_to_findings(prepared)


def run_ready_study(files: OpenFiles, prepared: Prepared) -> None:
    """Only once, so that the user can come back and change its choices."""
    if files.is_ready_study and prepared.is_usable and not recall("has run", False):
        remember("has run", True)
        _go_to_findings(prepared)


def _go_to_findings(prepared: Prepared) -> None:
    set_loaded_data(prepared.data)
    study_the_data(prepared.data)
    go_to("fragments")
