"""A fragment's concordance over all of IcePaHC, beside a naive scan and the same search as a query.

A concordance is all the matches and the first page of lines. The naive scan is timed on the trees as they are
stored, and again with their parsing left out.
"""

from collections.abc import Iterable
from functools import partial

import tkcore
from benchmarks.harness import corpora, print_table, timed
from tkcore import Pattern, Query, Study, Tree

Parsed = tuple[list[str], list[list[int]]]
FIRST_PAGE = 8
FRAGMENTS = ("(NP (Q) (D) (N))", "(NP (D) (N))", "(PP (P) (NP))")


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


def first_page(study: Study, pattern: Pattern) -> None:
    # Not through `Matcher.matches`, whose cache would make every repeat free.
    pattern.match(study.analysis.matcher).take(slice(FIRST_PAGE)).lines()


def main() -> None:
    study = Study(
        tkcore.read(corpora() / "icepahc", label="file.1", bins=[1400, 1700], view="grammar,coarse-tags")
    )
    trees, rows = [parsed(tree) for tree in study.bank.trees], []
    for fragment in FRAGMENTS:
        pattern = study.pattern(fragment)
        count = len(study.analysis.matches(pattern))
        if count != naive_scan(fragment, trees):
            raise SystemExit(f"The index and the naive scan disagree on {fragment}")
        fast = timed(partial(first_page, study, pattern))
        scans = (
            timed(partial(naive_scan, fragment, map(parsed, study.bank.trees)), 1),
            timed(partial(naive_scan, fragment, trees), 3),
        )
        # It is what "Search like this" writes. The first run also indexes the trees.
        written = pattern.as_query(study.analysis.matcher, "")
        assert written
        asked = timed(partial(first_page, study, Query(written[0])))
        others = (f"{each}, {each.median / fast.median:.1f}×" for each in (*scans, asked))
        rows.append([f"`{fragment}`", count, fast, *others])
    header = ["Fragment", "Matches", "Concordance", "Naive scan", "Naive scan of parsed trees", "As a query"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
