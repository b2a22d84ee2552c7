"""How each kind of value is typed after a flag, and written back so that it reads the same."""

import re
from argparse import ArgumentTypeError
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tkcore.common.errors import InputError

# A backslash makes any of these part of a name.
_QUERY_MARKS = "=<>{$/"
_MARKS = rf"\\{_QUERY_MARKS}"
_NAME = r"(?:\\.|[^\\=])+"


class Form(NamedTuple):
    """A kind of value. `read` takes one text of the command line, and `write` gives all those of a value.

    A flag can be repeated if it has a way to `gather` what was read.
    """

    read: Callable[[str], Any]
    write: Callable[[Any], list[str]]
    gather: Callable[[list[Any]], Any] | None = None


def _escaped(name: object, marks: str = "=") -> str:
    return re.sub(rf"[{marks}]|\\(?=[{_MARKS}]|\Z)", r"\\\g<0>", str(name))


def _unescaped(name: str) -> str:
    return re.sub(rf"\\([{_MARKS}])", r"\1", name)


def _text(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def _pair(pattern: str, text: str, form: str) -> tuple[str, str]:
    if not (match := re.fullmatch(pattern, text, re.DOTALL)):
        raise ArgumentTypeError(f"{text!r} is not of the form {form}")
    return match[1], match[2]


def _renaming(text: str) -> tuple[str, ...]:
    return tuple(map(_unescaped, _pair(rf"((?:\\.|[^\\])+)=({_NAME}|)", text, "OLD=NEW")))


def _variant(text: str) -> tuple[str, str]:
    # A query has equals signs of its own, so one that lacks a name would be cut at the first of them.
    name, query = _pair(rf"((?:\\.|[^{_MARKS}])+)=(.+)", text, "NAME=QUERY")
    return _unescaped(name), query


def _once_each(pairs: list[tuple[str, str]]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for name, value in pairs:
        if chosen.setdefault(name, value) != value:
            raise InputError(f"{name!r} is given twice, as {chosen[name]!r} and as {value!r}")
    return chosen


def _per_class(text: str) -> float | dict[str, float]:
    # A class's name may hold commas, as in "Cause-Effect(e1,e2)", but a number cannot.
    entry = rf"({_NAME})=([^,]+)(?:,(?!\Z)|\Z)"
    try:
        if not re.fullmatch(f"(?:{entry})+", text, re.DOTALL):
            return _number(text)
        return {_unescaped(name): _number(number) for name, number in re.findall(entry, text, re.DOTALL)}
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is neither a number nor CLASS=NUMBER,...") from None


def _number(text: str) -> float:
    return int(text) if text.isdecimal() else float(text)


def _per_class_texts(value: float | Mapping[Any, float]) -> list[str]:
    if not isinstance(value, Mapping):
        return [_text(value)]
    return [",".join(f"{_escaped(name)}={_text(number)}" for name, number in value.items())]


def _filter_texts(where: Mapping[str, Any] | list[str]) -> list[str]:
    if isinstance(where, list):
        return where
    texts = []
    for key, wanted in where.items():
        if isinstance(wanted, tuple):
            wanted = ["..".join("" if end is None else _text(end) for end in wanted)]
        texts += [f"{key}={value}" for value in wanted]
    return texts


TEXT = Form(str, lambda text: [text])
TEXTS = Form(str, list, list)
WHOLE = Form(int, lambda number: [str(number)])
NUMBER = Form(float, lambda number: [_text(number)])
NUMBERS = Form(str, lambda numbers: [",".join(map(_text, numbers))])
PER_CLASS = Form(_per_class, _per_class_texts)
FILTERS = Form(str, _filter_texts, list)
RENAMINGS = Form(
    _renaming, lambda names: [f"{_escaped(old)}={_escaped(new)}" for old, new in names.items()], _once_each
)
QUERIES = Form(
    _variant,
    lambda queries: [f"{_escaped(name, _QUERY_MARKS)}={query}" for name, query in queries.items()],
    _once_each,
)
