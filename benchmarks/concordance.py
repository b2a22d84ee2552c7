"""A fragment's concordance over all of IcePaHC, beside a naive scan, and the time that a class's page takes.

The model is trained on a few trees from each text and the others join as its test file, so that the
evidence is counted over every tree. A concordance is all the matches and the first page of lines.
The naive scan is timed on the trees as they are stored, and again with their parsing left out.
"""

import time
from collections.abc import Iterable
from functools import partial

import numpy as np

import tkcore
from benchmarks.harness import corpora, print_table, timed
from tkcore.analysis.evidence import Evidence
from tkcore.learning.experiments.running import run_experiment
from tkcore.learning.listing.ranking import RankingOptions
from tkcore.learning.settings import Settings
from tkcore.patterns.concordance import Concordance
from tkcore.patterns.pattern import Fragment, published
from tkcore.reading.search.results import find
from tkcore.trees.tree import Tree

Parsed = tuple[list[str], list[list[int]]]
FIRST_PAGE = 8


def parsed(tree: Tree) -> Parsed:
    nodes = tree.nodes()
    return nodes.labels, nodes.children()


def matches_at(fragment: Parsed, tree: Parsed, root: int) -> bool:
    pending = [(0, root)]
    while pending:
        part, node = pending.pop()
        wanted, offered = fragment[1][part], tree[1][node]
        if fragment[0][part] != tree[0][node] or (wanted and len(wanted) != len(offered)):
            return False
        pending += zip(wanted, offered, strict=False)
    return True


def naive_scan(fragment: str, trees: Iterable[Parsed]) -> int:
    wanted = parsed(Tree(fragment))
    top = wanted[0][0]
    return sum(
        matches_at(wanted, tree, node) for tree in trees for node, label in enumerate(tree[0]) if label == top
    )


def first_page(evidence: Evidence, fragment: str) -> None:
    # Not through `Evidence.concordance`, whose cache would make every repeat free.
    found = Concordance(
        evidence.experiment,
        evidence.occurrences,
        Fragment(fragment),
        *evidence.occurrences.roots(Fragment(fragment)),
    )
    found.lines(0, FIRST_PAGE)


def first_page_of_query(evidence: Evidence, fragment: str) -> None:
    """The query that "Search like this" writes. The first run also indexes the trees."""
    text, _ = evidence.query_for(evidence.classes[0], Fragment(fragment))
    find(*evidence.occurrences.queries.request(text)).take(np.arange(FIRST_PAGE)).table()


def main() -> None:
    bank = tkcore.read(corpora() / "icepahc", label=r"(\d{4})\.", view="grammar", bins=[1400, 1700])
    documents = np.unique(np.array(bank.groups), return_inverse=True)[1]
    training = (documents % 4 > 0) & (np.arange(len(bank)) % 8 == 0)
    given, test = (bank.take(np.flatnonzero(chosen).tolist()) for chosen in (training, ~training))
    experiment = run_experiment(given, Settings(), test=test)
    evidence, start = Evidence(experiment), time.perf_counter()
    entries = evidence.ranking(experiment.outcome.names[0]).table
    opening = time.perf_counter() - start
    other_page = timed(
        lambda: evidence.ranking(experiment.outcome.names[1], RankingOptions(order="keyness")).table, 1
    )
    print_table(
        ["Trees", "Fragments", "First list (matches and tests them all)", "Another list"],
        [[len(experiment.bank), len(experiment.fragments), f"{opening:.3g} s", other_page]],
    )
    trees, rows = [parsed(tree) for tree in experiment.bank.trees], []
    by_matches = published(entries).sort_values("trees")["fragment"].tolist()
    for fragment in (by_matches[0], by_matches[len(by_matches) // 2], by_matches[-1]):
        count = len(evidence.concordance(Fragment(fragment)))
        if count != naive_scan(fragment, trees):
            raise SystemExit(f"The index and the naive scan disagree on {fragment}")
        fast = timed(partial(first_page, evidence, fragment))
        scans = (
            timed(partial(naive_scan, fragment, map(parsed, experiment.bank.trees)), 1),
            timed(partial(naive_scan, fragment, trees), 3),
        )
        asked = timed(partial(first_page_of_query, evidence, fragment))
        others = (f"{each}, {each.median / fast.median:.1f}×" for each in (*scans, asked))
        rows.append([f"`{fragment}`", count, fast, *others])
    header = ["Fragment", "Matches", "Concordance", "Naive scan", "Naive scan of parsed trees", "As a query"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
