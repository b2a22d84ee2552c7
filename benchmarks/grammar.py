"""Do findings read like a grammar? Results that are known beforehand, and planted choices."""

import argparse

import numpy as np
import pandas as pd

import tkcore
from benchmarks.findings import FIRST_SEED, Rows, gum, planting, whole_gum
from benchmarks.harness import corpora, print_table
from tkcore import Study, Treebank
from tkcore.analysis.findings.findings import Findings
from tkcore.patterns.choices.choice import Choice

KINDS = {"dep": "dependencies", "const": "constituents"}


def both_ways(bank: Treebank) -> list[Study]:
    """With the known constructions among the candidates, and without."""
    without = Study(bank)
    analysis = without.analysis
    analysis.findings = Findings(analysis.matcher, analysis.names, analysis.parts.outcome, tests_known=False)
    return [Study(bank), without]


def rank(table: pd.DataFrame, name: str) -> int | None:
    return next(iter(table["rank"][table["name"].str.startswith(name)]), None)


def genres(args: argparse.Namespace) -> Rows:
    for kind, title in KINDS.items():
        counts = [len(each.findings("voyage", None)) for each in both_ways(gum(kind, "news", "voyage"))]
        yield [f"Travel guides against news, {title}: findings for travel guides", counts]
        studies = both_ways(gum(kind))
        for label, name in (("whow", "Imperative"), ("academic", "Passive")):
            yield [
                f"Rank of {name} for {label}, {title}",
                [rank(each.findings(label), name) for each in studies],
            ]


def icelandic(args: argparse.Namespace) -> Rows:
    bank = tkcore.read(corpora() / "icepahc", label="file.1", numeric=True, view="grammar")
    table = Study(bank).findings(top=None)
    table["place"] = table.groupby(["class", "topic"]).cumcount() + 1
    for row in table[table["name"].str.contains("^Object before|“er”|“sem”|xpletive")].to_dict("records"):
        yield [f"{row['name']} ({row['class']}): its place in {row['topic']}", row["place"]]


def planted(args: argparse.Namespace) -> Rows:
    """As for fragments, with choices of a narrowed scope whose hits are in 3% to 8% of the trees."""
    choices = whole_gum().analysis.findings.choices
    shares = np.diff(choices.shares(np.arange(len(choices))).hits.indptr) / len(whole_gum().bank)
    fits = (abs(shares - 0.055) <= 0.025) & (abs(choices.overall_shares - 0.4) <= 0.2)
    offered = (terms for terms, fit in zip(choices.terms, fits, strict=True) if fit and terms.given)
    return planting("choices", [Choice(str(each)) for each in offered], args.seed)


SECTIONS = {section.__name__: section for section in (genres, icelandic, planted)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    parser.add_argument("--seed", type=int, default=FIRST_SEED)
    args = parser.parse_args()
    print_table(
        ["Trial", "Result"], (row for name in args.sections or SECTIONS for row in SECTIONS[name](args))
    )


if __name__ == "__main__":
    main()
