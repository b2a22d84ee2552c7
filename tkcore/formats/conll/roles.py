"""Semantic roles on dependency heads: CoNLL-2008, 2009 and Universal Propositions."""

import re

from tkcore.common.errors import InputError
from tkcore.formats.conll.layouts import Layout
from tkcore.formats.reader import quoted
from tkcore.trees.sentence import Frame, Span

_LISTED_ROLE = re.compile(r"(.+):([0-9]{1,9})")
_SENSE = re.compile(r"\.(?:[0-9]+|[A-Z]{2})$")
_NO_ROLE = ("_", "", "-")


def read_frames(rows: list[list[str]], lines: list[int], layout: Layout) -> tuple[Frame, ...] | None:
    if layout.listed_roles:
        return _listed_frames(rows, lines, *layout.listed_roles)
    if (column := layout.predicate) is None:
        return None
    predicates = [word for word, row in enumerate(rows) if row[column:] and row[column] not in _NO_ROLE]
    end = column + 1 + len(predicates)
    for row, line in zip(rows, lines, strict=True):
        if (predicates and len(row) < end) or any(cell not in _NO_ROLE for cell in row[end:]):
            reason = f"{len(predicates)} predicates, but {max(len(row) - column - 1, 0)} columns of roles"
            raise InputError(f"the sentence has {reason}", line=line)
    frames = []
    for at, predicate in enumerate(predicates, column + 1):
        roles = [(role, word) for word, row in enumerate(rows) for role in row[at].split("|")]
        arguments = (
            Span(role, word, word + 1) for role, word in roles if role not in (*_NO_ROLE, "V", "C-V")
        )
        particles = (word for role, word in roles if role == "C-V" and word != predicate)
        frames.append(
            Frame(_SENSE.sub("", rows[predicate][column]), (predicate, *particles), tuple(arguments))
        )
    return tuple(frames)


def _listed_frames(
    rows: list[list[str]], lines: list[int], predicate: int, arguments: int
) -> tuple[Frame, ...] | None:
    """Universal Propositions 2.0 lists the heads of the arguments in the predicate's row: `A0:1|A1:4`."""
    frames = []
    for word, (row, line) in enumerate(zip(rows, lines, strict=True)):
        if row[predicate] in _NO_ROLE:
            continue
        spans = []
        for written in () if row[arguments] in _NO_ROLE else row[arguments].split("|"):
            role = _LISTED_ROLE.fullmatch(written)
            if role is None:
                raise InputError(
                    f"{quoted(written)} is not a role and a word's number, as in A0:1", line=line
                )
            spans.append(Span(role[1], int(role[2]) - 1, int(role[2])))
        frames.append(Frame(_SENSE.sub("", row[predicate]), (word,), tuple(spans)))
    return tuple(frames)
