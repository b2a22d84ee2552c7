"""Tell a fragment from a query, where a user may give either."""

import re

from tkcore.analysis.evidence import Evidence
from tkcore.common.errors import InputError
from tkcore.patterns.pattern import Feature, Fragment, QueryFeature, feature_of
from tkcore.queries import QueryError, parse_query
from tkcore.trees.brackets import parse_brackets

_RELATION = re.compile(r"\s!?[<>$]")


def read_feature(
    evidence: Evidence, text: str, term: int = 0, gapped: bool = False, query: bool | None = None
) -> Feature:
    """Unless `query` says which it is, brackets are a fragment and anything else is a query."""
    if not isinstance(text, str):
        raise InputError(f"a fragment or query is a text, not {type(text).__name__}")
    text = text.strip()
    if query is None:
        query = isinstance(typed := feature_of(text, term), Fragment) and _is_query(evidence, typed, gapped)
    # A query is not searched here, so that a page can make a job of a slow one.
    return QueryFeature(text) if query else evidence.feature(text, term, gapped)


def _is_query(evidence: Evidence, typed: Fragment, gapped: bool) -> bool:
    if gapped or typed.gapped or not typed.text.startswith("("):
        return not typed.text.startswith("(")
    has_relation = bool(_RELATION.search(typed.text))
    try:
        parse_brackets(typed.text)
    except InputError:
        return has_relation or _parses(typed.text)
    # `(NP < DT)` and `(NP)` can be read either way, and `(SYM <)` is no query.
    is_ambiguous = (has_relation or evidence.bank.kind == "constituency") and _parses(typed.text)
    return is_ambiguous and not evidence.present(evidence.feature(typed.text, typed.term)).any()


def _parses(query: str) -> bool:
    try:
        parse_query(query)
    except QueryError:
        return False
    return True
