"""Are findings true, and quick? Real contrasts, planted ones, none at all, and documents put aside."""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import tkcore
from benchmarks.harness import corpora, print_table
from benchmarks.replication import class_of_documents, put_aside
from tkcore.analysis.findings.findings import Findings
from tkcore.learning.labelled import outcome_of
from tkcore.learning.settings import Settings
from tkcore.patterns.occurrences import Occurrences
from tkcore.patterns.pattern import Feature, Fragment
from tkcore.reading.treebank import Treebank
from tkcore.studies.warmup import warm_up
from tkcore.trees.brackets import parse_brackets

KINDS = {"constituents": "const", "dependencies": "dep"}
GENRE = "file.2"
# The method was developed on seeds below 1,000.
FIRST_SEED = 1000
RUNS, SHUFFLES, REPLICATIONS = 10, 100, 5
PLANTS, SAME_TREES = 3, 0.7
SHUFFLED_GENRES = ["academic", "interview", "news", "voyage"]

Rows = Iterator[list[object]]


@cache
def gum(kind: str, *genres: str) -> Treebank:
    return tkcore.read(corpora() / "gum" / KINDS[kind], label=GENRE, view="grammar", keep=genres)


def occurrences_of(bank: Treebank) -> Occurrences:
    return Occurrences(bank, Settings.of(bank).kernel, np.arange(len(bank)))


def findings_of(bank: Treebank) -> Findings:
    return Findings(bank, outcome_of(bank, None), occurrences_of(bank))


def listed(findings: Findings, bank: Treebank, *, words: bool = False) -> pd.DataFrame:
    return pd.concat([findings.entries(label, words=words) for label in sorted(set(bank.labels or ()))])


def matched(bank: Treebank, features: list[Feature]) -> np.ndarray:
    return occurrences_of(bank).presence(features).toarray() > 0


def real(kind: str, seed: int) -> Rows:
    bank = gum(kind, "news", "voyage")
    yield [
        "Travel guides against news: constructions for travel guides",
        len(findings_of(bank).entries("voyage")),
    ]
    if kind == "constituents":
        bank = tkcore.read(
            corpora() / "icepahc", label="file.1", bins=(1400, 1700), view="grammar", max_per_document=400
        )
        for label, count in listed(findings_of(bank), bank)["class"].value_counts(sort=False).items():
            yield [f"IcePaHC, {label}: constructions", count]


def dealt(bank: Treebank, random: np.random.Generator) -> Treebank:
    """Each genre's documents go to A and B by turns."""
    genres = class_of_documents(bank).sample(frac=1, random_state=random).sort_values(kind="stable")
    classes = {document: "AB"[turn % 2] for turn, document in enumerate(genres.index)}
    return replace(bank, labels=[classes[group] for group in bank.groups or ()])


def productions(text: str) -> list[Feature]:
    nodes = parse_brackets(text)[0]
    return [
        Fragment(f"({label} {' '.join(f'({nodes.labels[child]})' for child in own)})")
        for label, own in zip(nodes.labels, nodes.children(), strict=True)
        if own
    ]


@cache
def plantable(kind: str) -> list[Feature]:
    """Two to four productions, in 3% to 8% of the trees, and at most 60% as common as any of them."""
    bank = gum(kind)
    family = findings_of(bank).family
    trees = np.diff(family.presence.indptr)[family.columns]
    parts = {
        feature: (count, own)
        for feature, count in zip(family.features, trees, strict=True)
        if not feature.gapped
        and 0.03 <= count / len(bank) <= 0.08
        and 2 <= len(own := productions(feature.text)) <= 4
    }
    return [
        feature for feature, (count, own) in parts.items() if count <= 0.6 * occurrences_in(kind, own).min()
    ]


def occurrences_in(kind: str, features: list[Feature]) -> np.ndarray:
    return whole_corpus(kind).presence(features).sum(axis=0)


@cache
def whole_corpus(kind: str) -> Occurrences:
    return occurrences_of(gum(kind))


def planted(kind: str, seed: int) -> Rows:
    found = others = 0
    for run in range(RUNS):
        random = np.random.default_rng(seed + run)
        bank = dealt(gum(kind), random)
        plants = [
            plantable(kind)[each] for each in random.choice(len(plantable(kind)), PLANTS, replace=False)
        ]
        has_plant = whole_corpus(kind).presence(plants).sum(axis=1) > 0
        removed = has_plant & (np.array(bank.labels) == "B") & (random.random(len(bank)) < 0.7)
        bank = bank.take(np.flatnonzero(~removed).tolist())
        entries = listed(findings_of(bank), bank)["feature"].tolist()
        present = matched(bank, plants + entries).astype(float)
        both = present[:, :PLANTS].T @ present[:, PLANTS:]
        trees = present.sum(axis=0)
        same = both / (trees[:PLANTS, None] + trees[PLANTS:] - both) >= SAME_TREES
        found, others = found + same.any(axis=1).sum(), others + (~same.any(axis=0)).sum()
    yield [f"Planted constructions found, of {RUNS * PLANTS}", found]
    yield [f"Other entries, in {RUNS} runs", others]


def length(kind: str, seed: int) -> Rows:
    entries = 0
    for run in range(RUNS):
        random = np.random.default_rng(seed + run)
        bank = dealt(gum(kind), random)
        kept_by_a = np.clip(0.15 + np.array(bank.lengths()) / 40, 0.25, 0.95)
        chance = np.where(np.array(bank.labels) == "A", kept_by_a, 1.2 - kept_by_a)
        bank = bank.take(np.flatnonzero(random.random(len(bank)) < chance).tolist())
        findings = findings_of(bank)
        entries += sum(len(listed(findings, bank, words=words)) for words in (False, True))
    yield [f"Only length differs: entries and single words, in {RUNS} runs", entries]


def between_documents(bank: Treebank, random: np.random.Generator) -> list[str]:
    classes = class_of_documents(bank)
    return list(pd.Series(random.permutation(classes.to_numpy()), classes.index)[bank.groups])


def by_genre(bank: Treebank, random: np.random.Generator) -> list[str]:
    """A has most documents of some genres and few of the others, so only the control keeps genre out."""
    genres = class_of_documents(bank)
    chance = np.where(genres.isin(SHUFFLED_GENRES[::2]), 0.8, 0.2)
    return list(pd.Series(np.where(random.random(len(genres)) < chance, "A", "B"), genres.index)[bank.groups])


def between_sentences(bank: Treebank, random: np.random.Generator) -> list[str]:
    return list(random.permutation(np.array(bank.labels, object)))


def within_documents(bank: Treebank, random: np.random.Generator) -> list[str]:
    """Each document has a share of A of its own."""
    documents = pd.factorize(np.array(bank.groups, object))[0]
    shares = random.uniform(0.15, 0.85, documents.max() + 1)
    return ["AB"[is_b] for is_b in (random.random(len(bank)) > shares[documents]).tolist()]


def anything_passes(findings: Findings, control: list[str], classes: int) -> bool:
    comparison, columns = findings.comparison(control), np.arange(findings.family.presence.shape[1])
    return any(
        comparison.judge(each, columns).passed.any() or comparison.passed_orders(each)
        for each in range(classes)
    )


def shuffles(kind: str, seed: int) -> Rows:
    bank = gum(kind, *SHUFFLED_GENRES)
    designs = {
        "between documents": (bank, between_documents, ["length"]),
        "with a control": (bank, by_genre, ["length", GENRE]),
        "without documents": (replace(bank, groups=None), between_sentences, ["length"]),
        "where classes share documents": (bank, within_documents, ["length"]),
    }
    for name, (base, deal, control) in designs.items():
        family, wrong = findings_of(base).family, 0
        for run in range(SHUFFLES):
            labels = deal(base, np.random.default_rng(seed + run))
            findings = findings_of(replace(base, labels=labels))
            # The family does not depend on the labels, and a test checks that.
            findings.family = family
            wrong += anything_passes(findings, control, len(set(labels)))
        yield [f"Random labels, {name}: runs with any finding, of {SHUFFLES}", wrong]


def replication(kind: str, seed: int) -> Rows:
    held = []
    for run in range(REPLICATIONS):
        given, unseen = put_aside(gum(kind), seed + run)
        entries, labels = listed(findings_of(given), given), np.array(unseen.labels)
        present = matched(unseen, entries["feature"].tolist())
        for label, column in zip(entries["class"], present.T, strict=True):
            held.append(column[labels == label].mean() > column[labels != label].mean())
    yield [
        f"Findings that lean the same way in unseen documents, {REPLICATIONS} seeds",
        f"{sum(held)} of {len(held)}",
    ]


def training_seconds(kind: str, folder: Path) -> float:
    """The CPU time of `tkcore train` in the checkout that TKCORE_RELEASED names, or else in this one."""
    checkout = os.environ.get("TKCORE_RELEASED", Path(tkcore.__file__).parents[1])
    command = [sys.executable, "-m", "tkcore", "train", str(corpora() / "gum" / KINDS[kind])]
    command += ["--label", "GUM_([a-z]+)_", "--view", "grammar", "--out", str(folder / "gum.study")]
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=checkout, check=True, capture_output=True)
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def speed(kind: str, seed: int) -> Rows:
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        training = training_seconds(kind, Path(folder))
        study = tkcore.load_study(Path(folder) / "gum.study")
    for name, control in (("Findings for 15 genres", ["length"]), ("Changing a control", [])):
        start = time.process_time()
        study.findings(control=control)
        seconds = time.process_time() - start
        yield [f"{name}: CPU time, and its share of training's", f"{seconds:.1f} s, {seconds / training:.0%}"]


SECTIONS: dict[str, Callable[[str, int], Rows]] = {
    section.__name__: section for section in (real, planted, length, shuffles, replication, speed)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--kind", choices=list(KINDS), action="append")
    args = parser.parse_args()
    for kind in args.kind or KINDS:
        rows = (row for name in args.sections or SECTIONS for row in SECTIONS[name](kind, args.seed))
        print_table([f"GUM {kind}", "Result"], rows)


if __name__ == "__main__":
    main()
