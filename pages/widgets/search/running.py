"""Run a search at once if it is quick, and otherwise as a job that can be cancelled."""

from functools import partial

from pages.widgets.shell.jobs import result_of
from tkcore.analysis.evidence import Evidence
from tkcore.queries import Limits, Query
from tkcore.reading.search.results import Results, find
from tkcore.reading.search.searchable import Searchable

_INDEXED_AT_ONCE = 7000
_WITHOUT_A_JOB = Limits(seconds=1.5)


def results_of(searchable: Searchable, query: Query, key: str = "search") -> Results | None:
    """None while a job looks for them, and after it has failed or was cancelled."""
    work = partial(find, searchable, query)
    return result_of("Searching", key, (searchable, query), work, partial(work, limits=_WITHOUT_A_JOB))


def is_searched(evidence: Evidence, query: str, key: str) -> bool:
    """Whether a study's evidence has the query's matches yet."""
    finder = evidence.occurrences.queries
    results = results_of(*finder.request(query), key=key)
    if results is not None:
        finder.find(query, results)
    return results is not None


def is_ready(searchable: Searchable) -> bool:
    """Whether the trees are indexed. If that takes long, a job does it."""
    if searchable.is_indexed or len(searchable.sentences) <= _INDEXED_AT_ONCE:
        searchable.index()
        return True
    return result_of("Indexing the trees", "index", searchable, searchable.index) is not None
