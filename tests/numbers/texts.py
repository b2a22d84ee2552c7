"""Made-up texts in which the object comes ever later, and adverbs die out."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import tkcore

OBJECT_FIRST, VERB_FIRST = "(S (OB) (V))", "(S (V) (OB))"
ADVERB = "(ADVP (R then))"


def clause(random, age, has_object=0.6):
    """`age` runs from 0 to 1."""
    verb, thing = f"(V v{random.integers(3)})", f"(OB (N n{random.integers(3)}))"
    pair = [verb, thing] if random.random() < 0.1 + 0.8 * age else [thing, verb]
    middle = " ".join(pair) if random.random() < has_object else f"{verb} (AP (A a{random.integers(3)}))"
    end = ADVERB if random.random() < 0.7 - 0.6 * age else "(PP (P in))"
    return f"(S (SU (N n{random.integers(9)})) {middle} {end})"


def table(years, seed=0, size=20, name="text"):
    random = np.random.default_rng(seed)
    rows = [
        f"{year}\t{name}{number}\t{clause(random, (year - 1200) / 800)}"
        for number, year in enumerate(years)
        for _ in range(size)
    ]
    return "\n".join(["year\tdoc\ttree", *rows])


def read(text, **options):
    with TemporaryDirectory() as folder:
        Path(folder, "texts.tsv").write_text(text, encoding="utf-8")
        return tkcore.read(folder, **{"label": "year", "document": "doc", "numeric": True} | options)


@cache
def dated_bank():
    return read(table(range(1200, 2000, 25)))


@cache
def dated_study():
    return tkcore.train(dated_bank(), L=10)
