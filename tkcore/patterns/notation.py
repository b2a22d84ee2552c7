"""How users name a pattern: by a text, and the arguments or columns `tree`, `gapped` and `query`.

`tree` counts the terms of a model's kernel or, for findings, an example's trees. It is -1 for a flat feature
and -2 for a query. Nothing further in knows those numbers.
"""

import re
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from tkcore.common.errors import InputError
from tkcore.kernels.kernel import VECTOR_TERM, KernelSum
from tkcore.kernels.kind import Shape
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.choices.terms import is_choice, parse_terms
from tkcore.patterns.fragment import Fragment
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.pattern import FlatFeature, Pattern
from tkcore.patterns.query import Query
from tkcore.queries import QueryError, parse_query
from tkcore.trees.brackets import parse_brackets

AnyPattern = Fragment | FlatFeature | Query | Choice
_QUERY = -2
_DOTS = ("…", "...")
_RELATION = re.compile(r"\s!?[<>$]")


class Notation:
    """The names of patterns in one treebank and, if it has a model, under that model's `kernel`."""

    def __init__(self, matcher: Matcher, kernel: KernelSum | None = None) -> None:
        self._matcher = matcher
        terms = kernel.terms if kernel else ()
        self._terms = [Fragment("", matcher.layers[term.slot], term.kind.shape) for term in terms]

    def read(
        self, text: str, tree: int = 0, gapped: bool | None = None, query: bool | None = None
    ) -> Pattern:
        """Unless `query` says which it is, brackets are a fragment and anything else is a query.

        A query is not searched here, so that a page can make a job of a slow one.
        """
        if not isinstance(text, str):
            raise InputError(f"a fragment or query is a text, not {type(text).__name__}")
        if not query and is_choice(spaced := re.sub("[ \t\r\n]+", " ", text.strip())):
            return Choice(str(parse_terms(spaced)))
        if query or tree == _QUERY:
            return Query(text.strip())
        if tree == VECTOR_TERM:
            return FlatFeature(text)
        text = text.strip()
        brackets = re.sub("[ \t\r\n]+", " ", text.lstrip("…. ") if text.startswith(_DOTS) else text)
        fragment = self._fragment(brackets, tree, True if text.startswith(_DOTS) else gapped)
        if query is None and not text.startswith(_DOTS) and self._is_query(fragment, bool(gapped)):
            return Query(text)
        parse_brackets(brackets)
        return fragment

    def of_term(self, text: str, term: int) -> Pattern:
        """A feature of the model."""
        if term == VECTOR_TERM:
            return FlatFeature(text)
        return Fragment(text, self._terms[term].layer, self._terms[term].shape)

    def name(self, pattern: Pattern) -> tuple[str, int]:
        """Its text and its `tree`, in the model's terms if it is of one."""
        if isinstance(pattern, Choice):
            return pattern.text, 0
        if not isinstance(pattern, Fragment):
            return pattern.text, _QUERY if isinstance(pattern, Query) else VECTOR_TERM
        terms = (number for number, term in enumerate(self._terms) if term.batch == pattern.batch)
        return next(((pattern.text, term) for term in terms), (pattern.spelling, pattern.layer.slot))

    def spelt_out(self, table: pd.DataFrame) -> pd.DataFrame:
        """A list as plain text and numbers, with `fragment` and `tree` in the place of its `pattern`.

        A list of cards also gets `gapped`, `query` and `scope`.
        Its `frame` is what the manual calls a pattern.
        """
        patterns, place = table["pattern"].tolist(), table.columns.tolist().index("pattern")
        table = table.rename(columns={"pattern": "fragment", "frame": "pattern"}).reset_index(drop=True)
        table["fragment"] = pd.array([each.text for each in patterns], dtype=str)
        table.insert(place + 1, "tree", pd.array([self.name(each)[1] for each in patterns], dtype=int))
        if "folded" in table:
            table["folded"] = [tuple(self.name(each)[0] for each in folded) for folded in table["folded"]]
        if "example" in table:
            table.insert(place + 2, "gapped", [each.spelling != each.text for each in patterns])
            table["example"] = [str(each or "") for each in table["example"]]
            table["rival"] = [each and each.text for each in table["rival"]]
            table["query"] = pd.array(list(map(self._query, patterns, table["class"])), dtype=str)
            choices = [each if isinstance(each, Choice) else None for each in patterns]
            table["scope"] = pd.array(
                [each and each.scope_query(self._matcher) for each in choices], dtype=str
            )
            if "share" in table:
                table["rival_example"] = [str(each or "") for each in table["rival_example"]]
                is_order = pd.array([bool(each and each.is_order) for each in choices], dtype=bool)
                table[["order_share", "other_order_share"]] = table[["share", "other_share"]].where(
                    pd.Series(is_order), axis=0
                )
        return table

    def _query(self, pattern: Pattern, label: str) -> str | None:
        """None where the study lacks the annotated sentences, or none has the like of the pattern."""
        with suppress(InputError):
            if found := pattern.as_query(self._matcher, label):
                return found[0]
        return None

    def _fragment(self, text: str, tree: int, gapped: bool | None) -> Fragment:
        """Findings say whether they are `gapped`. Where that is left open, the model's rule holds."""
        layers = self._matcher.layers
        if tree in range(len(self._terms)) and (gapped is None or tree >= len(layers)):
            fragment = replace(self._terms[tree], text=text)
        elif tree in range(len(layers)):
            fragment = Fragment(text, layers[tree], layers[tree].usual_shape)
        else:
            raise InputError(f"this study has no tree number {tree!r}")
        return replace(fragment, shape=Shape.SUBSEQUENCES) if gapped else fragment

    def _is_query(self, typed: Fragment, gapped: bool) -> bool:
        if gapped or not typed.text.startswith("("):
            return not typed.text.startswith("(")
        has_relation = bool(_RELATION.search(typed.text))
        try:
            parse_brackets(typed.text)
        except InputError:
            return has_relation or _parses(typed.text)
        # `(NP < DT)` and `(NP)` can be read either way, and `(SYM <)` is no query.
        is_ambiguous = (has_relation or typed.layer.kind == "constituency") and _parses(typed.text)
        return is_ambiguous and not self._matcher.present(typed).any()


def _parses(query: str) -> bool:
    try:
        parse_query(query)
    except QueryError:
        return False
    return True
