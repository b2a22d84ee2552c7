"""Does the model's list hold on unseen documents?

Each seed deals every class's documents into three sets: a quarter is put aside unseen, and the rest is
split into training and held-out documents as the product does it. A fragment replicates if its rate in the
unseen documents leans the way that its list says. No match there counts as a failure.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import tkcore
from benchmarks.harness import corpora, print_table
from tkcore import Study, Treebank
from tkcore.drawing.glossary import ORDERS
from tkcore.learning.listing.ranking import RankingOptions
from tkcore.patterns.matcher import Matcher

TOP = 20
TARGET = 0.9
UNSEEN_SHARE = 0.25
LEAST_DOCUMENTS = 15
# The ranking was developed on seeds from 100, so the figures for the docs come from others.
REPORTED_SEEDS = range(5)


def gum() -> Treebank:
    files = sorted((corpora() / "gum" / "const").iterdir())
    genres = Counter(file.name.split("_")[1] for file in files)
    large = [genre for genre, count in genres.items() if count >= LEAST_DOCUMENTS]
    return tkcore.read(files, label="GUM_([a-z]+)_", view="grammar", keep=large)


def icepahc() -> Treebank:
    return tkcore.read(
        corpora() / "icepahc", label=r"(\d{4})\.", view="grammar", bins=[1400, 1700], max_per_document=150
    )


CORPORA: dict[str, Callable[[], Treebank]] = {"GUM": gum, "IcePaHC": icepahc}


def class_of_documents(bank: Treebank) -> pd.Series:
    return pd.Series(bank.labels, bank.groups).groupby(level=0).first()


def put_aside(bank: Treebank, seed: int) -> tuple[Treebank, Treebank]:
    """The trees that the product gets, and those of the unseen documents."""
    unseen = (
        class_of_documents(bank)
        .groupby(class_of_documents(bank))
        .sample(frac=UNSEEN_SHARE, random_state=seed)
    )
    aside = pd.Series(bank.groups).isin(unseen.index).to_numpy()
    return bank.take(np.flatnonzero(~aside).tolist()), bank.take(np.flatnonzero(aside).tolist())


def replication(study: Study, unseen: Treebank) -> Iterator[dict[str, Any]]:
    """A record for each of the top fragments of every list."""
    matcher, labels = Matcher(unseen), np.array(unseen.labels)
    for label in study.classes:
        for order, against in [*((order, False) for order in ORDERS), ("default", True)]:
            top = study.model_list.table([label], TOP, RankingOptions(against, order))
            matched = matcher.presence(top["pattern"].tolist()).toarray()
            difference = matched[labels == label].mean(axis=0) - matched[labels != label].mean(axis=0)
            name = ORDERS[order].title + (", against" if against else "")
            for held in np.sign(top["weight"]) * difference > 0:
                yield {"class": label, "list": name, "held": held}


def report_replication(name: str, bank: Treebank, seeds: list[int]) -> None:
    records = []
    for seed in seeds:
        given, unseen = put_aside(bank, seed)
        study = tkcore.train(given, seed=seed)
        records += [record | {"seed": seed} for record in replication(study, unseen)]
    table, rows = pd.DataFrame(records), []
    for title, own in table.groupby("list", sort=False):
        by_class, by_list = (own.groupby(keys)["held"].mean() for keys in ("class", ["class", "seed"]))
        rows.append(
            [
                title,
                f"{own['held'].mean():.1%}",
                f"{by_class.min():.0%} ({by_class.idxmin()})",
                f"{(by_list >= TARGET).sum()} of {len(by_list)}, worst {by_list.min():.0%}",
            ]
        )
    print_table([name, "Replicate", "Worst class", f"Lists at {TARGET:.0%}"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=list(CORPORA), action="append")
    parser.add_argument("--seeds", type=int, nargs="+", default=list(REPORTED_SEEDS))
    args = parser.parse_args()
    for name in args.corpus or CORPORA:
        bank = CORPORA[name]()
        print(f"{name}: {len(bank):,} trees; documents {class_of_documents(bank).value_counts().to_dict()}\n")
        report_replication(name, bank, args.seeds)


if __name__ == "__main__":
    main()
