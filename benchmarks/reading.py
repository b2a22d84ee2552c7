"""A search from the files and from the cache against treesearch-ud, and reading against the last release.

TKCORE_TREESEARCH names a Python that has treesearch-ud 0.3.1, which needs Python 3.12. TKCORE_RELEASED names
a checkout of the release. Each run is a new process with one thread. Its clock starts after the imports and
the query's parsing. The sides take turns, and a ratio is the median over the turns. Ours includes filling the
cache.
"""

import gzip
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import Timing, corpora, print_table

TURNS = 5
_TIMED = """
import json, sys, time
path = sys.argv[1]
{setup}
cpu, wall = time.process_time(), time.perf_counter()
count = {work}
print(json.dumps([count, time.process_time() - cpu, time.perf_counter() - wall]))
"""
_CLAUSES = "V -[obj]-> O; V -[compound:prt]-> P; P << O"
_SEARCH = _TIMED.format(
    setup="from tkcore import Corpus\nfrom tkcore.queries import parse_query\n"
    f"parse_query(query := 'pattern {{ {_CLAUSES} }}')",
    work="len(Corpus(path).matches(query))",
)
_TREESEARCH = _TIMED.format(
    setup=f"import treesearch\nquery = treesearch.compile_query('MATCH {{ V []; O []; P []; {_CLAUSES}; }}')",
    work="sum(1 for _ in treesearch.search(path, query))",
)
_IMPORTS = (
    "import joblib, numba, pandas\nfrom tkcore import read\nfrom tkcore.formats.corpus import read_corpus"
)
_READINGS = {
    "to sentences": _TIMED.format(setup=_IMPORTS, work="len(read_corpus(path).sentences)"),
    "to a treebank, by `tkcore.read`": _TIMED.format(setup=_IMPORTS, work="len(read(path))"),
}


class Run(NamedTuple):
    found: int
    cpu: float
    wall: float


def run(program: str, path: Path, home: str, python: str = sys.executable, code: str = ".") -> Run:
    """`code` is the folder that `tkcore` is imported from."""
    folder = Path(code).resolve()
    variables = os.environ | {"TKCORE_HOME": home, "TKCORE_CACHE_MB": "", "PYTHONPATH": str(folder)}
    variables["LOKY_MAX_CPU_COUNT"] = "1"  # The others read on one thread too.
    command = [python, "-c", program, str(path.resolve())]
    return Run(*json.loads(subprocess.check_output(command, env=variables, cwd=folder)))


def row(work: str, ours: Sequence[Run], theirs: Sequence[Run]) -> list[object]:
    if len(counts := {each.found for each in (*ours, *theirs)}) > 1:
        sys.exit(f"{work}: the two sides disagree, with {counts}")
    pairs = list(zip(ours, theirs, strict=True))
    return [
        work,
        *(Timing.of([each.cpu for each in side]) for side in (ours, theirs)),
        Timing.of([own.cpu / other.cpu for own, other in pairs]).text(""),
        Timing.of([own.wall / other.wall for own, other in pairs]).text(""),
    ]


def searches(python: str) -> list[list[object]]:
    """In EWT's training file, without the enhanced graph and its empty nodes, which treesearch-ud refuses."""
    text = gzip.decompress((corpora() / "ud_ewt/en_ewt-ud-train.conllu.gz").read_bytes())
    text = re.sub(rb"(?m)^((?:[^\t\n]*\t){8})[^\t\n]*", rb"\1_", re.sub(rb"(?m)^\d+\.\d+\t.*\n", b"", text))
    first, later, theirs = [], [], []
    for _ in range(TURNS):
        with tempfile.TemporaryDirectory() as home:
            (path := Path(home, "ewt.conllu")).write_bytes(text)
            first.append(run(_SEARCH, path, home))
            theirs.append(run(_TREESEARCH, path, home, python))
            later.append(run(_SEARCH, path, home))
    return [row("A first search of EWT", first, theirs), row("A later search, from the cache", later, theirs)]


def readings(released: str) -> list[list[object]]:
    rows = []
    for name, program in _READINGS.items():
        ours, theirs = [], []
        for _ in range(TURNS):
            with tempfile.TemporaryDirectory() as home:
                ours.append(run(program, corpora() / "icepahc", home))
                theirs.append(run(program, corpora() / "icepahc", home, code=released))
        rows.append(row(f"IcePaHC {name}", ours, theirs))
    return rows


def main() -> None:
    peers = {"TKCORE_TREESEARCH": ("treesearch-ud", searches), "TKCORE_RELEASED": ("The release", readings)}
    for variable, (peer, measure) in peers.items():
        if place := os.environ.get(variable):
            header = ["Work", "Ours, CPU", f"{peer}, CPU", "Our share of its CPU time", "Of its wall time"]
            print_table(header, measure(place))
        else:
            print(f"{variable} is not set, so its table is left out.\n")


if __name__ == "__main__":
    main()
