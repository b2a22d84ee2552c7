"""Rule out most of a vocabulary by first letters, which is far quicker than trying an expression on it."""

import re

import numpy as np
from numpy.typing import NDArray

from tkcore.common.patterns import GuardedPattern
from tkcore.queries.index.base import Ints

_OPENING = re.compile(r"(?P<flag>\(\?i\))?(?P<anchor>\^)?(?P<letter>\w)(?![*?{])")
_ESCAPE_OR_SET = re.compile(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]", re.DOTALL)
# Flags, comments, verbs and POSIX classes all change how the rest is read.
_UNUSUAL = re.compile(r"\(\?[^:=!]|\(\*|\[:")


def possible_matches(pattern: GuardedPattern, texts: NDArray[np.object_], *, whole: bool) -> Ints:
    """The positions of all the texts, unless the expression plainly fixes their first letter."""
    opening = _OPENING.match(pattern.text)
    if not opening or not (whole or opening["anchor"]) or _may_start_otherwise(pattern.text[opening.end() :]):
        return np.arange(len(texts))
    letter = GuardedPattern((opening["flag"] or "") + opening["letter"], pattern.ignore_case)
    initials = texts.astype("U1").view(np.uint32)
    fitting = [code for code in np.unique(initials).tolist() if letter.search(chr(code))]
    return np.flatnonzero(np.isin(initials, fitting))


def _may_start_otherwise(rest: str) -> bool:
    if _UNUSUAL.search(rest):
        return True
    depth = 0
    for mark in _ESCAPE_OR_SET.sub("", rest):
        depth += (mark == "(") - (mark == ")")
        if mark == "|" and depth == 0:
            return True
    return False
