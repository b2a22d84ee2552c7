"""Small made-up corpora in which the right findings are known."""

from dataclasses import replace
from functools import cache

import numpy as np

from tkcore.evidence.evidence import Evidence
from tkcore.learning.experiments.running import run_experiment
from tkcore.learning.settings import Settings
from tkcore.reading.treebank import Treebank
from tkcore.trees.tree import Tree

PLANTED = "(PP (IN near) (NP))"
NOUNS = ["river", "tower", "garden", "market", "bridge", "valley"]
VERBS = {"guide": ["stands", "lies", "rises"], "news": ["said", "voted", "denied"]}


def bank_of(texts, labels, groups=None, **extras):
    bank = Treebank.of_trees([Tree(text) for text in texts], "made-up.mrg")
    return replace(
        bank, labels=labels, groups=groups, ids=[f"s{line}" for line in range(len(bank))], **extras
    )


def sentence(random, label, topic):
    noun = topic if random.random() < 0.4 else random.choice(NOUNS)
    verb = random.choice(VERBS[label]) if random.random() < 0.4 else "moved"
    place = f"(PP (IN near) (NP (DT the) (NN {random.choice(NOUNS)})))"
    extra = place if random.random() < (0.6 if label == "guide" else 0.05) else "(ADVP (RB again))"
    return f"(S (NP (DT a) (NN {noun})) (VP (VB {verb}) {extra}))"


@cache
def genres(guides=24, news=24):
    """Guides say where things are, each class has its verbs, and each document has a topic word."""
    random = np.random.default_rng(0)
    documents = [("guide", n) for n in range(guides)] + [("news", n) for n in range(news)]
    rows = [
        (sentence(random, label, f"topic{label}{n}"), label, f"{label}-{n}")
        for label, n in documents
        for _ in range(15)
    ]
    return bank_of(*map(list, zip(*rows, strict=True)))


@cache
def genre_evidence(kernel="sst"):
    return Evidence(run_experiment(genres(), Settings.of(None, kernel=kernel, L=200, min_frequency=1)))
