"""Declarative checks on settings, with messages in plain words."""

import math
from collections.abc import Callable, Collection, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

from tkcore.common.errors import InputError


class Rule(NamedTuple):
    accepts: Callable[[Any], bool]
    wording: str


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and not math.isnan(value)


POSITIVE = Rule(lambda value: _is_number(value) and 0 < value < math.inf, "a number above 0")
DECAY = Rule(lambda value: _is_number(value) and 0 < value <= 1, "a number above 0 and at most 1")
SHARE = Rule(lambda value: _is_number(value) and 0 < value < 1, "a number between 0 and 1")
BOOLEAN = Rule(lambda value: value in (True, False), "True or False")


def at_least(lowest: float) -> Rule:
    return Rule(lambda value: _is_number(value) and value >= lowest, f"a number from {lowest} up")


def whole(lowest: int) -> Rule:
    return Rule(
        lambda value: _is_number(value) and isinstance(value, Integral) and int(value) >= lowest,
        f"a whole number from {lowest} up",
    )


def one_of(choices: Collection[str]) -> Rule:
    return Rule(lambda value: isinstance(value, str) and value in choices, "one of " + ", ".join(choices))


def optional(rule: Rule) -> Rule:
    return Rule(lambda value: value is None or rule.accepts(value), rule.wording)


def per_class(rule: Rule) -> Rule:
    """One value, or a mapping from class to value."""
    return Rule(
        lambda value: all(map(rule.accepts, value.values() if isinstance(value, Mapping) else [value])),
        rule.wording,
    )


def enforce(settings: object, **rules: Rule) -> None:
    """Check the named attributes."""
    for name, rule in rules.items():
        if not rule.accepts(value := getattr(settings, name)):
            raise InputError(f"{name} must be {rule.wording}, not {value!r}")
