"""Why a query has no matches, in plain words."""

import re
from bisect import bisect_left
from typing import NamedTuple

from tkcore.common.progress import Progress
from tkcore.queries.index.base import Index
from tkcore.queries.index.constituents import CATEGORY, LABEL
from tkcore.queries.index.dependencies import RELATION, RELATION_PIECES, DependencyIndex
from tkcore.queries.matching.budget import Budget, Limits
from tkcore.queries.matching.labels import LabelTester
from tkcore.queries.matching.matcher import BlockMatcher
from tkcore.queries.matching.plan import LabelTest, Plan
from tkcore.queries.nearest import nearest_labels, nearest_sentence
from tkcore.queries.query import Query
from tkcore.queries.searching import checked

_NOUNS = {
    LABEL: "label or word",
    CATEGORY: "basic category",
    RELATION: "relation",
    **{column: column.removeprefix("the ").replace("'s", "") for column in RELATION_PIECES.values()},
}
_PLAIN_STRETCH = re.compile(r"\w[\w:-]*")
_NOT_PLAIN = re.compile(r"\\.|\(\?\w*:?|\[[^\]]*\]")


class Explanation(NamedTuple):
    """`query.text[start:end]` is the part that failed, and `nearest` are labels to offer in its place."""

    message: str
    start: int
    end: int
    nearest: tuple[str, ...] = ()


def explain_no_matches(
    index: Index, query: Query | str, *, limits: Limits | None = None, progress: Progress | None = None
) -> Explanation | None:
    """Blames the first part with which the matches run out. None if the query does have a match."""
    query = checked(index, query)
    labels = LabelTester(index, Budget(limits, progress))
    # Each part can only lose matches, so the first that loses them all is found by halving.
    counts = range(1, len(query.parts) + 1)
    failing = bisect_left(counts, True, key=lambda count: not _has_match(labels, query.shortened(count)))
    if failing == len(query.parts):
        return None
    start, end, tests = query.parts[failing]
    for test in tests:
        if not labels.is_ever_passed(test) and (missing := _missing(index, test)):
            message, nearest = missing
            return Explanation(message + nearest_sentence(nearest), start, end, tuple(nearest))
    part = " ".join(query.text[start:end].split())
    if failing == 0:
        return Explanation(f"Nothing matches “{part}”.", start, end)
    return Explanation(f"The query has matches until “{part}” is added, which none of them fits.", start, end)


def _has_match(labels: LabelTester, plan: Plan) -> bool:
    blocks = labels.index.blocks()
    return any(any(BlockMatcher(labels, block).matches(top)) for block in blocks for top in plan)


def _missing(index: Index, test: LabelTest) -> tuple[str, list[str]] | None:
    """What a test that no node passes was looking for, and the nearest texts that exist."""
    frequencies = index.column(test.column).frequencies()
    noun = _NOUNS.get(test.column, test.column)
    if not frequencies and isinstance(index, DependencyIndex):
        if test.column in (RELATION, *RELATION_PIECES.values()):
            return f"No word has a {noun}.", []
        return f"No word has the feature “{test.column}”.", nearest_labels(test.column, index.feature_names())
    if test.negated or not (test.literals or test.pattern):
        return None
    if test.pattern is None:
        wanted = " or ".join(f"“{literal}”" for literal in test.literals)
        return f"There is no {noun} {wanted}.", nearest_labels(test.literals[0], frequencies)
    message = f"No {noun} matches the regular expression “{test.pattern.text}”."
    if test.whole:
        message += " In Grew it must match from the first letter to the last."
    if test.whole and "\\|" in test.pattern.text:
        message += ' In re"…", alternatives are written with \\|, and | alone is a letter.'
    stretches = _PLAIN_STRETCH.findall(_NOT_PLAIN.sub(" ", test.pattern.text))
    longest = max(stretches, key=len, default="")
    exact = [longest] if longest in frequencies else []
    return message, [*exact, *nearest_labels(longest, frequencies, 3 - len(exact))]
