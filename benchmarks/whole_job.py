"""The commands that users run, against the release whose checkout TKCORE_RELEASED names.

Each command has a process of its own and one thread, and is measured in CPU seconds. It takes Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import tkcore
from benchmarks.harness import Timing, corpora, isolated, print_table
from tkcore.common.units import MEGABYTE

THIS = Path(tkcore.__file__).parents[1]
TITLES = {"qc": "QC", "constituents": "GUM constituents", "dependencies": "GUM dependencies"}
MANY_CLASSES, TREES_IN_THEM, GROWTH = 200, 1200, 10
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# Users have bytecode. Without it, every command would spend seconds compiling its imports.
_WITH_BYTECODE = {"PYTHONDONTWRITEBYTECODE": ""}
# As it was at the start. A local Dask cluster adds a setting for its workers that would slow every command.
_ENVIRONMENT = dict(os.environ)
_BYTES_IN_MAXRSS = 1 if sys.platform == "darwin" else 1024
_WARM_UP = "from tkcore.studies.warmup import warm_up; warm_up()"

Arguments = tuple[str | Path, ...]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def then(self, other: "Cost") -> "Cost":
        return Cost(self.seconds + other.seconds, max(self.megabytes, other.megabytes))


class Pair(NamedTuple):
    """One measurement of a row: what it is measured against, and what is measured."""

    title: str
    before: Cost
    after: Cost
    remark: str = ""


class Checkout:
    """Runs each command once, so that rows share their studies. A repeat takes a new one."""

    def __init__(self, root: Path, folder: Path) -> None:
        self._root, self.folder = root, Path(tempfile.mkdtemp(dir=folder))
        self._studies: dict[Arguments, Path] = {}
        self.python = cache(self._python)

    def train(self, data: Arguments) -> Cost:
        study = self._studies.setdefault(data, self.folder / f"{len(self._studies)}.study")
        return self.run("train", *data, "--jobs", "1", "--out", study)

    def open(self, command: str, data: Arguments, *options: str | Path) -> Cost:
        self.train(data)
        return self.run(command, self._studies[data], *options)

    def whole_job(self, data: Arguments, listing: str) -> Cost:
        return self.train(data).then(self.open(listing, data, "--top", "5"))

    def run(self, *arguments: str | Path) -> Cost:
        return self.python("-m", "tkcore", *arguments)

    def _python(self, *arguments: str | Path) -> Cost:
        log = self.folder / "log.txt"
        # A home of its own, so that no command finds its files in the cache of another.
        places = {"PYTHONPATH": str(self._root), "TKCORE_HOME": tempfile.mkdtemp(dir=self.folder)}
        with log.open("wb") as errors:
            process = subprocess.Popen(
                [sys.executable, *arguments],
                cwd=self.folder,
                env=_ENVIRONMENT | _ONE_THREAD | _WITH_BYTECODE | places,
                stdout=subprocess.DEVNULL,
                stderr=errors,
            )
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode:
            sys.exit(f"{arguments} failed in {self._root}:\n{log.read_text()}")
        return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * _BYTES_IN_MAXRSS / MEGABYTE)


class Round(NamedTuple):
    """`subjects` are the corpora for the rows that name none. `folder` is for made-up ones."""

    released: Checkout
    this: Checkout
    subjects: Sequence[str]
    folder: Path


def reading(corpus: str) -> dict[str, Any]:
    """As arguments of `tkcore.read`."""
    if corpus == "qc":
        return {"paths": str(corpora() / "qc" / "qc_train.tsv"), "label": "coarse", "tree": "constituency"}
    folder = corpora() / "gum" / {"constituents": "const", "dependencies": "dep"}[corpus]
    return {"paths": str(folder), "label": "GUM_([a-z]+)_", "view": "grammar"}


def data_of(corpus: str) -> Arguments:
    options = reading(corpus)
    test = ("--test", corpora() / "qc" / "qc_test.tsv") if corpus == "qc" else ()
    return options.pop("paths"), *test, *(f"--{name}={value}" for name, value in options.items())


def questions_in_classes(folder: Path, classes: int) -> Arguments:
    """Questions in the order of their fine classes, cut into equal runs."""
    lines = (corpora() / "qc" / "qc_train.tsv").read_text(encoding="utf-8").splitlines()
    rows = sorted((line.split("\t") for line in lines[1 : TREES_IN_THEM + 1]), key=lambda row: row[1])
    table = [f"c{place * classes // len(rows):03}\t{row[3]}" for place, row in enumerate(rows)]
    path = folder / f"{classes} classes.tsv"
    path.write_text("\n".join(["label\ttree", *table]), encoding="utf-8")
    return (path,)


def write_every(step: int, corpus: str, path: Path) -> int:
    """Every so many of a corpus's trees, as the model sees them. Returns their number."""
    options = reading(corpus)
    bank = tkcore.read(options.pop("paths"), **options)
    rows = list(zip(bank.labels or (), bank.groups or bank.ids, map(str, bank.trees), strict=True))[::step]
    path.write_text("\n".join(map("\t".join, [("label", "text", "tree"), *rows])), encoding="utf-8")
    return len(rows)


def findings(round: Round) -> Iterator[Pair]:
    """The release has findings only once it has trained."""
    for corpus in round.subjects:
        costs = (
            round.released.train(data_of(corpus)),
            round.this.run("findings", *data_of(corpus), "--jobs", "1"),
        )
        yield Pair(f"From files to findings, {TITLES[corpus]}", *costs)


def train(round: Round) -> Iterator[Pair]:
    for corpus in round.subjects:
        costs = round.released.train(data_of(corpus)), round.this.train(data_of(corpus))
        yield Pair(f"`train`, {TITLES[corpus]}", *costs)


def later(round: Round) -> Iterator[Pair]:
    """A listing changes nothing on disk, so a later one costs what the first does."""
    for corpus in round.subjects:
        for listing in ("fragments", "findings"):
            both = (round.released, round.this)
            released, this = (each.open(listing, data_of(corpus), "--top", "5") for each in both)
            yield Pair(f"A later `{listing} --top 5`, {TITLES[corpus]}", released, this)


def report(round: Round) -> Iterator[Pair]:
    for corpus in round.subjects:
        pages = {each: each.folder / f"{corpus}.html" for each in (round.released, round.this)}
        released, this = (each.open("report", data_of(corpus), "--out", page) for each, page in pages.items())
        sizes = " to ".join(f"{page.stat().st_size / MEGABYTE:.1f}" for page in pages.values())
        yield Pair(f"`report`, {TITLES[corpus]}", released, this, f"{sizes} MB")


def classes(round: Round) -> Iterator[Pair]:
    data, both = questions_in_classes(round.folder, MANY_CLASSES), (round.released, round.this)
    released, this = (each.open("fragments", data, "--top", "1") for each in both)
    title = f"`fragments --top 1`, {MANY_CLASSES} classes, {TREES_IN_THEM:,} trees"
    yield Pair(title, released, this)
    yield Pair(
        "The same with its `train`",
        round.released.train(data).then(released),
        round.this.train(data).then(this),
    )


def growth(round: Round) -> Iterator[Pair]:
    """Of this checkout's `train` and `findings`."""
    corpus, costs, counts = round.subjects[0], [], []
    for step in (GROWTH, 1):
        path = round.folder / f"every {step}.tsv"
        # In another process, because a command's peak memory starts from this one's.
        counts.append(isolated(write_every, step, corpus, path)[0])
        documents = () if corpus == "qc" else ("--document", "text")
        costs.append(round.this.whole_job((path, "--label", "label", *documents), "findings"))
    yield Pair(f"{TITLES[corpus]}, from {counts[0]:,} to {counts[1]:,} trees", costs[0], costs[1])
    few, many = MANY_CLASSES // GROWTH, MANY_CLASSES
    costs = [
        round.this.whole_job(questions_in_classes(round.folder, each), "findings") for each in (few, many)
    ]
    yield Pair(f"{TREES_IN_THEM:,} questions, from {few} to {many} classes", costs[0], costs[1])


ROWS = {row.__name__: row for row in (findings, train, later, report, classes, growth)}


def cells(repeats: Sequence[Pair], *, is_growth: bool) -> list[object]:
    before = [pair.before.seconds for pair in repeats]
    after = [pair.after.seconds for pair in repeats]
    ratios = [new / old for old, new in zip(before, after, strict=True)]
    peak_before = max(pair.before.megabytes for pair in repeats)
    peak_after = max(pair.after.megabytes for pair in repeats)
    memory = f"{peak_before:,.0f} to {peak_after:,.0f} MB ({peak_after / peak_before:.2f})"
    figures = [Timing.of(before), Timing.of(after), Timing.of(ratios).text(unit=""), memory]
    return [repeats[0].title, *figures, *([] if is_growth else [repeats[0].remark])]


def released_root() -> Path:
    if not (released := os.environ.get("TKCORE_RELEASED")):
        sys.exit("Set TKCORE_RELEASED to a checkout of the release.")
    return Path(released).resolve()


def warm_up(folder: Path) -> None:
    """So that no row pays for compiling."""
    for root in (released_root(), THIS):
        Checkout(root, folder).python("-c", _WARM_UP)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=list(ROWS), default=list(ROWS))
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--on",
        nargs="+",
        choices=list(TITLES),
        default=["constituents", "dependencies"],
        help="the corpora for all rows but classes; growth takes the first",
    )
    args = parser.parse_args()
    roots = released_root(), THIS
    measured: dict[bool, dict[str, list[Pair]]] = {False: {}, True: {}}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        warm_up(folder)
        for _ in range(args.repeats):
            round = Round(Checkout(roots[0], folder), Checkout(roots[1], folder), args.on, folder)
            for row in args.rows:
                for pair in ROWS[row](round):
                    print(
                        f"{pair.title}: {pair.before.seconds:.1f}, {pair.after.seconds:.1f}", file=sys.stderr
                    )
                    measured[row == "growth"].setdefault(pair.title, []).append(pair)
    headers = {
        False: ["Work", "Released", "Now", "Times as long", "Peak memory", ""],
        True: ["`train` and `findings`", "Smaller", "Ten times as large", "Times as long", "Peak memory"],
    }
    for is_growth, rows in measured.items():
        if rows:
            print_table(headers[is_growth], (cells(each, is_growth=is_growth) for each in rows.values()))


if __name__ == "__main__":
    main()
