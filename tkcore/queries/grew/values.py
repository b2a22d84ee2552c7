"""The values in a request: words, quoted texts and two kinds of regular expression."""

import re

from tkcore.queries.matching.plan import LabelTest
from tkcore.queries.syntax import Parsed, pattern_at

_QUOTED = re.compile(r'\\(["\\])')
_OCAML_PIECE = re.compile(r"\[\^?\]?[^\]]*\]|\\.|.", re.DOTALL)


def value_test(column: str, values: Parsed | None, text: str, *, negated: bool = False) -> LabelTest:
    """With no values, or `*`, the test is that the feature is there."""
    if values is None or values.children[0].type == "STAR":
        return LabelTest(column, negated=negated)
    token = values.children[0]
    if token.type == "STR_REGEX":
        pattern = pattern_at(_from_ocaml(token[3:-1]), text, token.start_pos)
    elif token.type == "PCRE":
        expression, _, flag = token[1:].rpartition("/")
        pattern = pattern_at(expression, text, token.start_pos, ignore_case=bool(flag))
    else:
        literals = (_QUOTED.sub(r"\1", v[1:-1]) if v.type == "STRING" else str(v) for v in values.children)
        return LabelTest(column, tuple(literals), negated=negated)
    return LabelTest(column, pattern=pattern, whole=True, negated=negated)


def _from_ocaml(expression: str) -> str:
    r"""In `re"…"`, groups and alternatives are `\(`, `\)` and `\|`, and those signs alone are letters."""
    return "".join(map(_translated, _OCAML_PIECE.findall(expression)))


def _translated(piece: str) -> str:
    if len(piece) == 1:
        return "\\" + piece if piece in "()|{}" else piece
    if piece[0] == "[":
        return "[" + piece[1:].replace("\\", "\\\\").replace("[", "\\[")
    if piece[1] in "()|":
        return piece[1]
    return piece if piece[1] in "b123456789" else re.escape(piece[1])
