"""A made-up history, in which objects move after their verbs and *er* gives way to *sem*."""

import random
from functools import cache

import tkcore
from tkcore.formats.files.sources import Upload

OBJECT_FIRST, VERB_FIRST = "VP < (VB $- NP)", "VP < (VB $+ NP)"
OV, VO = "(VP (NP) (VB))", "(VP (VB) (NP))"
# Users' text that every medium must leave as it is.
GENRES = ("<b>saga</b> $x$", "=sermon \\N")


def clause(chance, is_old):
    relative = f" (CP-REL (C {'er' if is_old() else 'sem'}) (VB kom))" * (chance.random() < 0.5)
    parts = [f"(NP (N {chance.choice(['skip', 'hest'])}){relative})", "(VB sjá)"]
    parts = parts if is_old() else parts[::-1]
    negation = "(NEG ekki) " * (chance.random() < 0.3)
    return f"(S (CP-THT (C að) (VB fara)) {negation}(VP {' '.join(parts)}))"


def rows():
    """20 texts. `age` varies within each, `written` has odd and missing years, and `copy` never varies."""
    chance = random.Random(0)
    for text in range(20):
        year = 1210 + 35 * text
        written = {0: "unknown", 1: f"c{year}"}.get(text, year)
        for line in range(8 + text % 5 * 4):
            tree = clause(chance, lambda text=text: chance.random() < 0.9 - 0.04 * text)
            last = " (ADV nú)" * (text >= 12) + " (ADV þá)" * (text == 7)
            cells = ("early" if text < 10 else "late", f"t{text}", year, 20 + text + line % 3, written, 1)
            yield (*cells, GENRES[text % 2], tree[:-1] + last + ")")


def table(*, documents=True):
    header = ("period", "doc", "year", "age", "written", "copy", "genre", "tree")
    lines = [row if documents else (row[0], *row[2:]) for row in [header, *rows()]]
    return Upload("texts.tsv", "\n".join("\t".join(map(str, row)) for row in lines).encode())


@cache
def history(*, documents=True):
    bank = tkcore.read(table(documents=documents), label="period", document="doc" if documents else None)
    return tkcore.Study(bank, name="History")
