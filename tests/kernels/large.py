"""Trees far larger than sentences."""

import random

import tkcore
from tkcore.formats.files.sources import Upload

# Its kernel with itself overflows.
HUGE = f"(S {' '.join(f'(P (A a{number}) (B b) (C c) (D d))' for number in range(900))})"


def bank_of(rows):
    lines = "".join(f"{label}\t{tree}\n" for label, tree in rows)
    return tkcore.read(Upload("trees.tsv", f"label\ttree\n{lines}".encode()))


def documents(count=24):
    """Each has 60 sentences, and one class mostly says `yes` where the other says `no`."""
    chance = random.Random(0)

    def sentence(label):
        word = label if chance.random() < 0.8 else "maybe"
        return f"(S (NP (D the) (N n{chance.randrange(30)})) (VP (V v{chance.randrange(9)}) (R {word})))"

    labels = ["yes", "no"] * (count // 2)
    return [
        (label, f"(DOC {' '.join(sentence(label) for _ in range(chance.randrange(50, 70)))})")
        for label in labels
    ]


def sentences_and_one_huge_tree():
    return [*((word, f"(S (A {word}) (B b{n}))") for n in range(12) for word in "xy"), ("x", HUGE)]
