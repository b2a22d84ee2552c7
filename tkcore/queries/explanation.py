"""Why a query has no matches, in plain words."""

from bisect import bisect_left

from tkcore.common.progress import Progress
from tkcore.queries.absent import absent_labels
from tkcore.queries.index.base import Index
from tkcore.queries.matching.budget import Budget, Limits
from tkcore.queries.matching.labels import LabelTester
from tkcore.queries.matching.matcher import BlockMatcher
from tkcore.queries.matching.plan import Plan
from tkcore.queries.query import Query
from tkcore.queries.searching import checked


def explain_no_matches(
    index: Index, query: Query | str, *, limits: Limits | None = None, progress: Progress | None = None
) -> str:
    """Blames the first part with which the matches run out. It is "" if the query does have a match."""
    query = checked(index, query)
    labels = LabelTester(index, Budget(limits, progress))
    # Each part can only lose matches, so the first that loses them all is found by halving.
    counts = range(1, len(query.parts) + 1)
    failing = bisect_left(counts, True, key=lambda count: not _has_match(labels, query.shortened(count)))
    if failing == len(query.parts):
        return ""
    start, end, tests = query.parts[failing]
    for test in tests:
        if not labels.is_ever_passed(test) and (absent := absent_labels(labels, test)):
            return absent
    part = " ".join(query.text[start:end].split())
    if failing == 0:
        return f"Nothing matches “{part}”."
    return f"The query has matches until “{part}” is added, which none of them fits."


def _has_match(labels: LabelTester, plan: Plan) -> bool:
    blocks = labels.index.blocks()
    return any(any(BlockMatcher(labels, block).matches(top)) for block in blocks for top in plan)
