"""Run a search at once if it is quick, and otherwise as a job that can be cancelled."""

from contextlib import suppress

import streamlit as st

from pages.widgets.shell.jobs import follow_job, start_job, tab_job
from pages.widgets.shell.session import tab_memory, workspace
from tkcore.analysis.evidence import Evidence
from tkcore.common.errors import BudgetError
from tkcore.queries import Limits, Query
from tkcore.reading.search.results import Results, find
from tkcore.reading.search.searchable import Searchable

_JOB, _INDEXING = "search", "index"
_INDEXED_AT_ONCE = 7000
_WITHOUT_A_JOB = Limits(seconds=1.5)


def results_of(searchable: Searchable, query: Query, key: str = _JOB) -> Results | None:
    """None while a job looks for them, and after it has failed or was cancelled."""
    memory, request = tab_memory(), (searchable, query)
    job, asked, answered = tab_job(key), f"{key} request", f"{key} results"
    if job is not None and memory.get(asked) != request:
        job.cancel()
        workspace().jobs.dismiss(job)
        job = None
    found: Results | None = memory.get(answered)
    if found is not None and (found.searchable, found.matches.query) == request:
        return found
    # To start a dismissed job again unasked would undo the cancelling.
    was_dismissed = job is None and memory.get(asked) == request
    if was_dismissed and not st.button("Search again", icon=":material/replay:"):
        return None
    if job is None:
        memory.pop(asked, None)
        with suppress(BudgetError):
            memory[answered] = find(searchable, query, limits=_WITHOUT_A_JOB)
            return memory[answered]
        start_job("Searching", lambda progress: find(searchable, query, progress), key)
        memory[asked] = request
    follow_job(key, lambda results: memory.update({answered: results, asked: None}))
    return None


def is_searched(evidence: Evidence, query: str, key: str) -> bool:
    """Whether a study's evidence has the query's matches yet."""
    finder = evidence.occurrences.queries
    results = results_of(*finder.request(query), key=key)
    if results is not None:
        finder.find(query, results)
    return results is not None


def is_ready(searchable: Searchable) -> bool:
    """Whether the trees are indexed. If that takes long, a job does it."""
    if not searchable.is_indexed and len(searchable.sentences) > _INDEXED_AT_ONCE:
        if tab_job(_INDEXING) is None:
            start_job("Indexing the trees", searchable.index, _INDEXING)
        follow_job(_INDEXING)
        return False
    if (job := tab_job(_INDEXING)) is not None and not job.active:
        workspace().jobs.dismiss(job)
    searchable.index()
    return True
