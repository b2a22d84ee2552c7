"""Run a search at once if it is quick, and otherwise as a job that can be cancelled."""

from functools import partial

from pages.widgets.shell.jobs import result_of
from tkcore import Matches, Pattern, Query
from tkcore.patterns.matcher import Matcher
from tkcore.queries import Limits, parse_query
from tkcore.reading.search.searchable import Searchable

_INDEXED_AT_ONCE = 7000
_WITHOUT_A_JOB = Limits(seconds=1.5)


def matches_of(matcher: Matcher, pattern: Pattern, key: str) -> Matches | None:
    """None while a job looks for them, and after it has failed or was cancelled."""
    if isinstance(pattern, Query) and not is_ready(matcher.searchable(parse_query(pattern.text).kind), key):
        return None
    work = partial(matcher.matches, pattern)
    return result_of("Searching", key, (matcher, pattern), work, partial(work, limits=_WITHOUT_A_JOB))


def is_ready(searchable: Searchable, key: str) -> bool:
    """Whether the trees are indexed, or soon can be. If that takes long, a job does it."""
    if searchable.is_indexed or len(searchable.sentences) <= _INDEXED_AT_ONCE:
        return True
    return result_of("Indexing the trees", f"index for {key}", searchable, searchable.index) is not None
