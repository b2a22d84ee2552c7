"""A made-up corpus of particle verbs, in which a pronoun or a short object favours the split order."""

import random
from functools import cache

import tkcore
from tkcore.formats.files.sources import Upload

JOINED = "VP <1 /^VB/=verb <2 PRT <3 /^NP/=object"
SPLIT = "VP <1 /^VB/=verb <2 /^NP/=object <3 PRT"
VARIANTS = {"joined": JOINED, "split": SPLIT}


def sentence(verb, thing, *, split, subject="(NNP Ada)"):
    parts = [f"(NP {thing})", "(PRT (RP up))"]
    return f"(S (NP-SBJ {subject}) (VP (VBD {verb}) {' '.join(parts if split else parts[::-1])}) (. .))"


def sentences(count, seed=0, *, at_random=False):
    """Each with whether it is split. `at_random` makes the order depend on nothing."""
    chance = random.Random(seed)
    for _ in range(count):
        adjectives = chance.choice([0, 0, 1, 3, 4])
        is_pronoun = chance.random() < 0.25
        thing = f"(DT the) {'(JJ old) ' * adjectives}(NN {chance.choice(['cup', 'map', 'hat'])})"
        likelihood = 0.97 if is_pronoun else 0.6 if adjectives < 3 else 0.03
        split = chance.random() < (0.5 if at_random else likelihood)
        verb = chance.choice(["picked", "held", "put", "gave"])
        subject = f"(NNP {chance.choice(['Ada', 'Bo', 'Cy', 'Di', 'Ed', 'Flo', 'Gus', 'Hal'])})"
        thing = f"(PRP {chance.choice(['it', 'them'])})" if is_pronoun else thing
        yield sentence(verb, thing, split=split, subject=subject), split


def write_corpus(folder, files=20, each=15, **options):
    folder.mkdir(exist_ok=True)
    for number in range(files):
        lines = [line for line, _ in sentences(each, number, **options)]
        (folder / f"text{number:02}_{'ab'[number % 2]}.mrg").write_text("\n".join(lines) + "\n")
    return folder


def conllu(*rows):
    """From `form tag head relation` for each word."""
    cells = (row.split() for row in rows)
    lines = (f"{n}\t{w}\t{w}\t{tag}\t_\t_\t{h}\t{rel}\t_\t_\n" for n, (w, tag, h, rel) in enumerate(cells, 1))
    return "".join(lines) + "\n"


@cache
def particle_study():
    lines = [[line for line, _ in sentences(15, seed)] for seed in range(20)]
    files = [
        Upload(f"text{n:02}_{'ab'[n % 2]}.mrg", "\n".join(each).encode()) for n, each in enumerate(lines)
    ]
    return tkcore.train(tkcore.read(files, variants=VARIANTS), name="Particles", L=5)
