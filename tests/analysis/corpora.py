"""Small made-up corpora in which the right findings are known."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import tkcore
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.findings.results import Question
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
def genre_study(kernel="sst"):
    return tkcore.train(genres(), name="Genres", kernel=kernel, L=200, min_frequency=1)


def findings_of(bank):
    return tkcore.Study(bank).analysis.findings


def listed(findings, label, keys=DEFAULT, **which):
    return [entry.pattern for entry in findings.entries(Question(label, keys, **which))]


NEGATION = "(VBP do) (RB not) (VP (VB go))"
FILLERS = ["(ADVP (RB then))", "(PP (IN at) (NP (NN noon)))", "(NP-TMP (NN today))", "(, ,)", "(UH well)"]


def clause(random, is_negated, fillers=2):
    """A flat clause, in which the same construction falls into many productions."""
    before, after = (" ".join(random.choice(FILLERS, random.integers(fillers + 1))) for _ in range(2))
    verb = NEGATION if is_negated else "(VBP can) (ADVP (RB still)) (SBAR (VB go))"
    return f"(S (NP (NN {random.choice(NOUNS)})) {before} {verb} {after})"


@cache
def confounded_study():
    """Sermons negate, and most sermons are early."""
    random = np.random.default_rng(0)
    lines = ["period\tdoc\tgenre\tauthor\ttree"]
    for document in range(60):
        is_early, is_sermon = document % 2 == 0, (document % 2 == 0) != (document >= 50)
        period, genre = "early" if is_early else "late", "sermon" if is_sermon else "saga"
        start = f"{period}\td{document}\t{genre}\tw{document // 8}"
        lines += [
            f"{start}\t{clause(random, random.random() < (0.6 if is_sermon else 0.1))}" for _ in range(15)
        ]
    with TemporaryDirectory() as folder:
        Path(folder, "texts.tsv").write_text("\n".join(lines), encoding="utf-8")
        return tkcore.train(tkcore.read(folder, label="period", document="doc"))
