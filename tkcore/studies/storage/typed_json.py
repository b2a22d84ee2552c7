"""Values as plain JSON, and back by way of their annotated types, which are checked."""

import math
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import partial
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from tkcore.patterns.pattern import Feature, FlatFeature, Fragment, QueryFeature, feature_of

Loader = Callable[[Any], Any]


def dump(value: Any) -> Any:
    """A record is the list of its fields, a mapping a list of pairs, and a feature `[spelling, term]`."""
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if isinstance(value, tuple):
        return list(map(dump, value))
    if isinstance(value, Fragment | FlatFeature | QueryFeature):
        return [value.spelling, value.term]
    if isinstance(value, dict):
        return list(map(dump, value.copy().items()))  # Another thread may be adding to it.
    if is_dataclass(value):
        return [dump(getattr(value, each.name)) for each in fields(value)]
    return value


def loader(kind: Any, terms: range) -> Loader:
    """The reverse of `dump` for one type. It raises `TypeError` or `ValueError` on anything else.

    `terms` are those that a feature may have.
    """
    of, parts = partial(loader, terms=terms), get_args(kind)
    if kind == Feature:
        return partial(_feature, terms)
    if isinstance(kind, UnionType):
        given = of(Feature if Fragment in parts else next(each for each in parts if each is not NoneType))
        return lambda data: None if data is None else given(data)
    if get_origin(kind) is dict:
        pair = _fields_loader(list(map(of, parts)))
        return lambda data: dict(map(pair, _exactly(list, data)))
    if get_origin(kind) is tuple and parts[-1] is Ellipsis:
        item = of(parts[0])
        return lambda data: tuple(map(item, _exactly(list, data)))
    if get_origin(kind) is tuple:
        return _fields_loader(list(map(of, parts)))
    if kind is float:
        return _number
    if kind in (str, int, bool):
        return partial(_exactly, kind)
    record = _fields_loader(list(map(of, get_type_hints(kind).values())))
    return lambda data: kind(*record(data))


def _fields_loader(loaders: list[Loader]) -> Loader:
    return lambda data: tuple([load(each) for load, each in zip(loaders, _exactly(list, data), strict=True)])


def _exactly(kind: type, data: Any) -> Any:
    if type(data) is not kind:
        raise TypeError(f"not a {kind.__name__}")
    return data


def _number(data: Any) -> float:
    if data is None:
        return math.nan
    return data if type(data) is int else float(_exactly(float, data))


def _feature(terms: range, data: Any) -> Feature:
    spelling, term = data
    if _exactly(int, term) not in terms:
        raise ValueError("no such term")
    return feature_of(_exactly(str, spelling), term)
