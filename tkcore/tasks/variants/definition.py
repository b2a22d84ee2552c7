"""Variants as the user gives them, checked and parsed."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tkcore.common.errors import InputError
from tkcore.queries import Query, parse_query
from tkcore.tasks.options import Variant


class Choice(NamedTuple):
    """A choice between variants: each one's query, and the names that all share, in the first one's order."""

    queries: dict[str, Query]
    parts: tuple[str, ...]

    @property
    def kind(self) -> str:
        return next(iter(self.queries.values())).kind


def variants_of(given: Mapping[str, str] | None) -> tuple[Variant, ...]:
    """From the argument of `read`."""
    if given is None:
        return ()
    if not isinstance(given, Mapping) or not given:
        raise InputError('variants are names with their queries, such as {"split": "VP < NP=object", ...}')
    return tuple(Variant(str(name).strip(), query) for name, query in given.items())


def parse_choice(variants: Sequence[Variant]) -> Choice:
    if len(variants) < 2:
        raise InputError("a choice needs at least two variants, each with a name and a query")
    queries: dict[str, Query] = {}
    for name, text in variants:
        if not name:
            raise InputError("every variant needs a name")
        if name in queries:
            raise InputError(
                f"two variants are called “{name}”. To join two Tregex queries, put | between them"
            )
        with blaming(name):
            queries[name] = parse_query(text)
    first, *others = queries.values()
    if any(query.language != first.language for query in others):
        raise InputError("the variants' queries must be all Tregex or all Grew")
    parts = tuple(name for name in first.names if all(name in query.names for query in others))
    if not parts:
        named = "; ".join(f"{name} names {', '.join(q.names) or 'nothing'}" for name, q in queries.items())
        raise InputError(
            f"the variants' queries share no named node ({named}). "
            "Give the parts to compare the same name in each, such as verb and object"
        )
    return Choice(queries, parts)


@contextmanager
def blaming(variant: str) -> Iterator[None]:
    """Say which variant's query an error is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"in the variant “{variant}”, {error}") from error
