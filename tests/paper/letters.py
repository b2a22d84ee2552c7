"""Made-up letters, in which pronouns and later years favour the split order, and writers differ."""

import random
from functools import cache
from math import exp

import tkcore
from tkcore.formats.files.sources import Upload

JOINED, SPLIT = "VP <1 VBD=verb <2 PRT <3 NP=object", "VP <1 VBD=verb <2 NP=object <3 PRT"
VARIANTS = {"joined": JOINED, "split": SPLIT}
SCOPE = "VP < PRT <1 VBD=verb < NP=object"
VERBS = ("picked", "held", "put", "gave", "took", "threw")


def rows():
    chance = random.Random(0)
    for writer in range(16):
        habit, year = chance.gauss(0, 0.8), 1500 + 12 * writer
        for line in range(20):
            is_pronoun, adjectives = chance.random() < 0.3, chance.choice([0, 0, 1, 3])
            thing = "(PRP it)" if is_pronoun else f"(DT the) {'(JJ old) ' * adjectives}(NN cup)"
            is_split = chance.random() < 1 / (1 + exp(1 - habit - 2 * is_pronoun - (year - 1600) / 100))
            parts = [f"(NP {thing})", "(PRT (RP up))"][:: 1 if is_split else -1]
            phrase = f"(VP (VBD {chance.choice(VERBS)}) {' '.join(parts)})"
            if line % 5 == 4:
                phrase = f"(VP (VBD slept) (NP-TMP (CD {line}) (NNS nights)))"
            written = f"{year}S?" if writer == 3 else year
            yield (
                f"bréf{writer}-{line}",
                f"Writer {writer}",
                "FM"[writer % 2],
                written,
                f"(S (NP-SBJ (NNP Þóra)) {phrase})",
            )


def table():
    lines = [("id", "author", "sex", "year", "tree"), *rows()]
    return Upload("letters.tsv", "\n".join("\t".join(map(str, row)) for row in lines).encode())


def variant_study(**variants):
    return tkcore.Study(tkcore.read(table(), variants=VARIANTS | variants), name="Letters")


@cache
def choice():
    return variant_study()


@cache
def sentences():
    return tkcore.Study(tkcore.read(table(), label="sex"), name="Letters")
