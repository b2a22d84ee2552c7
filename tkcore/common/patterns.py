"""Regular expressions that users type, matched so that none can hold up or exhaust the process.

`re` cannot be interrupted and keeps the GIL. `regex` has timeouts and can let other threads run.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import regex

from tkcore.common.errors import BudgetError, InputError

SECONDS_FOR_ONE_TEXT = 1.0
_SECONDS_WITH_THE_GIL = 0.005
_MAX_UNROLLED_LENGTH = 100_000
_STEPS_WITHOUT_A_TIMEOUT = 100_000
_TEXTS_BETWEEN_CHECKS = 64

_ESCAPE = re.compile(r"\\.", re.DOTALL)
_REPEAT = re.compile(r"(\)?)(?:\+|\{0*(\d{1,9}))")
_HARD_TO_BOUND = re.compile(r"\{|\)[*+]|\\[1-9gX]|\(\?P=")
# Recursion can fill the memory before the timeout, and free spacing hides repeats from `_unrolled_length`.
_REFUSED = {
    "recursion": re.compile(r"\(\?(?:R|[-+]?\d|&|P[>&])"),
    "the flag x": re.compile(r"\(\?[a-zA-Z01-]*x"),
}


@dataclass(frozen=True)
class GuardedPattern:
    """A bad expression raises `InputError` when it is made, and a slow one `BudgetError` when it is used."""

    text: str
    ignore_case: bool = False
    _compiled: regex.Pattern = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "_compiled", _compile(self.text, self.ignore_case))

    @property
    def groups(self) -> int:
        return int(self._compiled.groups)

    def search(self, text: str) -> regex.Match | None:
        """The first match anywhere in the text."""
        return self._guarded(text, whole=False)

    def fullmatch(self, text: str) -> regex.Match | None:
        return self._guarded(text, whole=True)

    def which_match(
        self, texts: Sequence[str], check: Callable[[], None], *, whole: bool = False
    ) -> list[bool]:
        """For many texts, and quicker. `check` is called often, and may raise to stop the work."""
        match = self._compiled.fullmatch if whole else self._compiled.search
        harmless = _harmless_length(self.text)
        verdicts = []
        for number, text in enumerate(texts):
            if len(text) > harmless:
                check()
                verdicts.append(self._guarded(text, whole=whole) is not None)
                continue
            if number % _TEXTS_BETWEEN_CHECKS == 0:
                check()
            # The last is `concurrent`. A timeout, or even a keyword, costs more than the match.
            verdicts.append(match(text, None, None, False) is not None)
        return verdicts

    def _guarded(self, text: str, *, whole: bool) -> regex.Match | None:
        match = self._compiled.fullmatch if whole else self._compiled.search
        try:
            # On a busy server, taking the GIL back after each label would cost far more than matching it.
            return match(text, concurrent=False, timeout=_SECONDS_WITH_THE_GIL)
        except TimeoutError:
            pass
        try:
            return match(text, concurrent=True, timeout=SECONDS_FOR_ONE_TEXT)
        except (TimeoutError, MemoryError):
            raise BudgetError(
                f"the regular expression {self.text} takes too long on {text[:60]!r}. "
                "A repeat inside a repeat, as in (a+)+, is the usual cause"
            ) from None


def _compile(text: str, ignore_case: bool) -> regex.Pattern:
    unescaped = _ESCAPE.sub("_", text)
    for name, sign in _REFUSED.items():
        if sign.search(unescaped):
            raise InputError(f"{name} is not supported in a regular expression")
    if _unrolled_length(unescaped) > _MAX_UNROLLED_LENGTH:
        raise BudgetError(f"the regular expression {text} repeats too much. Use fewer or smaller repeats")
    try:
        return regex.compile(text, regex.IGNORECASE if ignore_case else 0, cache_pattern=False)
    except regex.error as error:
        raise InputError(f"{text} is not a regular expression: {error.msg}") from None
    except Exception:
        # Odd flags and deep brackets raise KeyError, ValueError, RecursionError and more.
        raise InputError(f"{text} is not a regular expression that can be used") from None


def _harmless_length(text: str) -> int:
    """How long a text may be for even the worst backtracking on it to be quick."""
    if _HARD_TO_BOUND.search(text):
        return -1
    choices = text.count("|") + text.count("?")
    repeats = text.count("*") + text.count("+")
    # The start of the match and each repeat can end at any letter, and each choice doubles the ways.
    ways = _STEPS_WITHOUT_A_TIMEOUT // ((len(text) + 1) * 2**choices)
    return int(ways ** (1 / (repeats + 1))) - 1


def _unrolled_length(text: str) -> int:
    """An upper bound. Compiling copies a repeat's body for each turn that it must take, with no timeout."""
    of_groups, of_letters = [1], [1]
    for bracket, least in _REPEAT.findall(text):
        (of_groups if bracket else of_letters).append(int(least or 1) + 1)
    return len(text) * math.prod(of_groups) * max(of_letters)
