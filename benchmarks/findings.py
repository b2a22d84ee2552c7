"""Are findings true? Random labels, real contrasts, planted ones, and documents put aside.

Every study is read from files and keeps the defaults.
"""

import argparse
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import tkcore
from benchmarks import designs
from benchmarks.designs import Design, Random, Reading
from benchmarks.harness import corpora, print_table
from benchmarks.replication import put_aside
from tkcore import Pattern, Study, Treebank
from tkcore.patterns.fragment import Fragment
from tkcore.trees.brackets import parse_brackets

# The method was developed on seeds below 1,000.
FIRST_SEED = 1000
SHUFFLES, RUNS, REPLICATIONS = 100, 10, 3
PLANTS, SAME_TREES = 3, 0.7
RANDOM_LABELS: dict[str, Design] = {
    "Running text in one file a class, 24 texts a side": designs.running_text(24, 15),
    "Running text in one file a class, 8 texts a side": designs.running_text(8, 45),
    "CoNLL-U with the text's name only in `sent_id`": designs.named_in_ids,
    "A class for each of 30 authors": designs.authors(numeric=False),
    "A year for each of 30 authors": designs.authors(numeric=True),
    "A class for each speaker of 15 conversations": designs.speakers,
    "Only length differs, with a control for genre": designs.only_length,
    "6 whole texts against 100 of ten sentences": designs.unequal_sizes(),
    "The same, with early years for the whole texts": designs.unequal_sizes(numeric=True),
    "*That* and zero shuffled within each verb": designs.within_verbs,
    "Like documents": designs.like_documents,
    "Classes that follow the genre, with a control for it": designs.follows_genre,
    "Classes that share documents": designs.shared_documents,
}
_NAMES_THE_VERB = re.compile(r"-verb [^()\s]+\)")

Rows = Iterator[list[object]]


def bank_of(design: Design, seed: int) -> Treebank:
    with TemporaryDirectory() as folder:
        return tkcore.read(folder, **design(Path(folder), np.random.default_rng(seed)))


def everything(study: Study) -> pd.DataFrame:
    """Constructions and words, for and against, in both tiers."""
    control = ["genre"] if "genre" in study.metadata else None
    sides: Iterator[dict[str, Any]] = (
        {"words": words, "against": against} for words in (False, True) for against in (False, True)
    )
    return pd.concat(
        [study.findings(study.classes[0], control=control, likely=True, **side) for side in sides]
    )


def false(args: argparse.Namespace) -> Rows:
    """A verb's own preference is real, so what names the verb does not count."""
    for number, (name, design) in enumerate(RANDOM_LABELS.items(), 1):
        if args.design and number not in args.design:
            continue
        found = likely = 0
        for run in range(args.runs):
            study = Study(bank_of(design, args.seed + run))
            table = everything(study)
            if design is designs.within_verbs:
                verbs = {f"({word})" for word in (tree.leaves()[0] for tree in study.bank.trees)}
                table = table.loc[
                    [
                        not _NAMES_THE_VERB.search(each) and each.lstrip(". ") not in verbs
                        for each in table["fragment"]
                    ]
                ]
            found, likely = found + (table["verdict"] == "finding").any(), likely + (len(table) > 0)
        yield [
            f"{name}: runs of {args.runs} with a finding; with anything in either tier",
            f"{found}; {likely}",
        ]


@cache
def gum(kind: str, *genres: str) -> Treebank:
    return tkcore.read(corpora() / "gum" / kind, label="file.2", view="grammar", keep=genres)


def tiers(bank: Treebank) -> str:
    verdicts = Study(bank).findings(top=None, likely=True)["verdict"]
    return f"{(verdicts == 'finding').sum()}; {(verdicts == 'likely').sum()}"


def questions_by_class(folder: Path, random: Random) -> Reading:
    bank = tkcore.read(corpora() / "qc" / "qc_train.tsv", label="coarse")
    for label, trees in pd.Series(map(str, bank.trees)).groupby(np.array(bank.labels)):
        (folder / f"{label}.mrg").write_text("\n".join(trees), encoding="utf-8")
    return {"label": "file"}


def real(args: argparse.Namespace) -> Rows:
    banks: dict[str, Callable[[], Treebank]] = {
        "Travel guides against news, constituents": lambda: gum("const", "news", "voyage"),
        "Travel guides against news, dependencies": lambda: gum("dep", "news", "voyage"),
        "QC": lambda: tkcore.read(corpora() / "qc" / "qc_train.tsv", label="coarse"),
        "QC in one file a class": lambda: bank_of(questions_by_class, 0),
        "The sample": lambda: tkcore.read(tkcore.SAMPLE),
    }
    for name, bank in banks.items():
        yield [f"{name}: findings; likely", tiers(bank())]
    design = designs.unequal_sizes(long_genre="voyage")
    counts = [len(Study(bank_of(design, args.seed + run)).findings("A")) for run in range(RUNS)]
    yield [f"6 whole travel guides against 100 excerpts: their findings in {RUNS} runs", sorted(counts)]


def matched(study: Study, patterns: list[Pattern]) -> np.ndarray:
    return study.analysis.matcher.presence(patterns).toarray() > 0


def productions(text: str) -> list[Pattern]:
    nodes = parse_brackets(text)[0]
    return [
        Fragment(f"({label} {' '.join(f'({nodes.labels[child]})' for child in own)})")
        for label, own in zip(nodes.labels, nodes.children(), strict=True)
        if own
    ]


def plantable(study: Study) -> list[Pattern]:
    """Two to four productions, in 3% to 8% of the trees, and at most 60% as common as any of them."""
    candidates = study.analysis.findings.candidates
    trees = candidates.trees
    return [
        pattern
        for pattern, count in zip(candidates.patterns, trees, strict=True)
        if isinstance(pattern, Fragment)
        and not pattern.gapped
        and 0.03 <= count / len(study.bank) <= 0.08
        and 2 <= len(own := productions(pattern.text)) <= 4
        and count <= 0.6 * matched(study, own).sum(axis=0).min()
    ]


def plant(offered: Sequence[Pattern], seed: int) -> tuple[Study, list[Pattern]]:
    """Each genre's texts go to A and B by turns, and B loses 70% of its trees with any of three patterns."""
    trees, plants = [(name, tree) for name, own in designs.texts().items() for tree in own], list[Pattern]()

    def design(folder: Path, random: Random) -> Reading:
        names = sorted(designs.some_texts(random, len(designs.texts())), key=designs.genre)
        labels = {name: "AB"[turn % 2] for turn, name in enumerate(names)}
        plants.extend(offered[each] for each in random.choice(len(offered), PLANTS, replace=False))
        at_risk = matched(whole_gum(), plants).any(axis=1) & (random.random(len(trees)) < 0.7)
        rows = ((labels[name], name, tree) for name, tree in trees)
        kept = (row for row, risk in zip(rows, at_risk, strict=True) if not risk or row[0] == "A")
        designs.write_table(folder, "class document", kept)
        return {"label": "class", "view": "grammar"}

    return Study(bank_of(design, seed)), plants


@cache
def whole_gum() -> Study:
    return Study(gum("const"))


def recovered(study: Study, plants: list[Pattern]) -> np.ndarray:
    """Plants by findings, with whether the two have much the same trees."""
    listed = study.found(study.classes, study.work.controls)["pattern"].tolist()
    present = matched(study, plants + listed).astype(float)
    both, counts = present[:, :PLANTS].T @ present[:, PLANTS:], present.sum(axis=0)
    return both / (counts[:PLANTS, None] + counts[PLANTS:] - both) >= SAME_TREES


def planting(what: str, offered: Sequence[Pattern], first_seed: int) -> Rows:
    runs = [recovered(*plant(offered, first_seed + run)) for run in range(RUNS)]
    found = sum(each.any(axis=1).sum() for each in runs)
    others = sum((~each.any(axis=0)).sum() for each in runs)
    yield [f"Planted {what} found, of {RUNS * PLANTS}; other findings", f"{found}; {others}"]


def planted(args: argparse.Namespace) -> Rows:
    return planting("constructions", plantable(whole_gum()), args.seed)


def patterns_of(study: Study, **options: Any) -> tuple[pd.DataFrame, list[Pattern]]:
    table = study.findings(top=None, **options)
    return table, [
        study.pattern(text, gapped=gapped)
        for text, gapped in zip(table["fragment"], table["gapped"], strict=True)
    ]


def replication(args: argparse.Namespace) -> Rows:
    held: dict[str, list[bool]] = {"finding": [], "likely": []}
    for run in range(REPLICATIONS):
        given, unseen = put_aside(gum("const"), args.seed + run)
        (table, patterns), labels = patterns_of(Study(given), likely=True), np.array(unseen.labels)
        for row, column in zip(table.to_dict("records"), matched(Study(unseen), patterns).T, strict=True):
            inside = labels == row["class"]
            held[row["verdict"]].append(column[inside].mean() > column[~inside].mean())
    for tier, own in held.items():
        yield [
            f"Leaning the same way in unseen documents, {REPLICATIONS} seeds: {tier}",
            f"{sum(own)} of {len(own)}",
        ]


SECTIONS = {section.__name__: section for section in (false, real, planted, replication)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    parser.add_argument("--runs", type=int, default=SHUFFLES, help="of each design with random labels")
    parser.add_argument("--design", type=int, action="append", help="only this one of them, counted from 1")
    args = parser.parse_args()
    print_table(
        ["Trial", "Result"], (row for name in args.sections or SECTIONS for row in SECTIONS[name](args))
    )


if __name__ == "__main__":
    main()
