"""The reference queries beside nltk.tgrep, and the time to index a corpus.

Both sides start from loaded trees, and nothing is remembered from one search to the next. nltk.tgrep
finds top nodes only, so the two are compared on those. It has no dependencies to search.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from benchmarks.harness import Timing, corpora, print_table, timed
from tkcore.formats.corpus import read_corpus
from tkcore.queries import build_index, search
from tkcore.trees.sentence import Sentence

NLTK_BATCH = 2000
# Each query with its number of matches, which a separate script counted.
REFERENCE = {
    "gum/const": {
        "/^VP/ <1 /^VB/=verb <2 /^PRT/ <3 /^NP/=object": 224,
        "/^VP/ <1 /^VB/=verb <2 /^NP/=object <3 /^PRT/": 154,
        "/^VP/ <1 /^VB/=verb < (SBAR <: S=clause)": 623,
        "/^VP/ <1 /^VB/=verb < (SBAR <1 (IN < /^[Tt]hat$/) <2 S=clause)": 556,
    },
    "ud_ewt": {
        "pattern { V -[obj]-> O; V -[compound:prt]-> P; P << O }": 251,
        "pattern { V -[obj]-> O; V -[compound:prt]-> P; O << P }": 195,
    },
    "icepahc": {
        "/^IP/ < (/^VBN?$/=verb $-- (/^NP-OB1/=object < /^NS?-/))": 1395,
        "/^IP/ < (/^VBN?$/=verb $++ (/^NP-OB1/=object < /^NS?-/))": 6553,
    },
}


def in_tgrep(query: str) -> str:
    return re.sub(r"=\w+", "", query).replace("$--", "$,,").replace("$++", "$..")


def tgrep_results(sentences: Sequence[Sentence], queries: Sequence[str]) -> dict[str, tuple[int, float]]:
    """Each query's number of top nodes and its seconds. Trees are converted in batches, off the clock."""
    from nltk import ParentedTree, tgrep

    def collect(query: str, trees: list[Any]) -> None:
        counts[query] += sum(map(len, tgrep.tgrep_nodes(compiled[query], trees)))

    compiled = {query: tgrep.tgrep_compile(in_tgrep(query)) for query in queries}
    counts, seconds = dict.fromkeys(queries, 0), dict.fromkeys(queries, 0.0)
    for start in range(0, len(sentences), NLTK_BATCH):
        lines = (str(sentence.trees["tree"]) for sentence in sentences[start : start + NLTK_BATCH])
        # NLTK parts labels at any white space, and reads a backslash as an escape.
        trees = [ParentedTree.fromstring(re.sub(r"[^\S ]|\\", "_", line)) for line in lines]
        for query in queries:
            seconds[query] += timed(partial(collect, query, trees), 1).median
    return {query: (counts[query], seconds[query]) for query in queries}


def beside_tgrep(ours: Timing, top_nodes: int, theirs: tuple[int, float]) -> str:
    count, seconds = theirs
    if count != top_nodes:
        raise SystemExit(f"nltk.tgrep finds {count} nodes, and the index {top_nodes}")
    return f"{seconds:.3g} s, {seconds / ours.median:.0f}×"


def main() -> None:
    indexing, searching = [], []
    for folder, queries in REFERENCE.items():
        sentences = read_corpus(corpora() / folder).sentences
        index = build_index(sentences)
        # A table keeps its index, so each run gets a copy.
        building = timed(partial(lambda table: build_index(replace(table)), sentences), 3)
        indexing.append([folder, len(index), index.starts[-1], building])
        peer = tgrep_results(sentences, list(queries)) if index.kind == "constituency" else {}
        for query, expected in queries.items():
            matches = search(index, query)
            if len(matches) != expected:
                raise SystemExit(f"{query} has {len(matches)} matches, not {expected}")
            whole = timed(partial(search, index, query))
            ratio = beside_tgrep(whole, len(np.unique(matches.top)), peer[query]) if peer else ""
            searching.append([folder, f"`{query}`", len(matches), whole, ratio])
    print_table(["Corpus", "Sentences", "Nodes", "Building the index"], indexing)
    print_table(["Corpus", "Query", "Matches", "All matches", "nltk.tgrep"], searching)


if __name__ == "__main__":
    main()
