"""Reopening a study against making it, and the time to list it and to save a note.

Making is reading the files, training and mining, with the code already compiled. Reopening
includes building the table of fragments.
"""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import tkcore
from benchmarks.harness import corpora, print_table, timed
from tkcore.patterns.fragment import Fragment
from tkcore.server.shelf import Shelf
from tkcore.studies.study import Study


def questions() -> Study:
    return tkcore.train(tkcore.read(corpora() / "qc" / "qc_train.tsv"), corpora() / "qc" / "qc_test.tsv")


def icelandic() -> Study:
    bank = tkcore.read(corpora() / "icepahc", label=r"(\d{4})\.", view="grammar", bins=(1400, 1700))
    # It is the number of trees held that matters here, so the model learns from only a few of them.
    return tkcore.train(bank, holdout=0.95, by_document=False, splits=2, L=5)


def measure(name: str, make: Callable[[], Study], repeats: int) -> list[object]:
    made: list[Study] = []
    making = timed(lambda: made.append(make()), repeats)
    study = made[-1]
    with tempfile.TemporaryDirectory() as folder:
        shelf, path = Shelf(Path(folder)), Path(folder) / "timed.study"
        saving = timed(lambda: tkcore.save_study(study, path, overwrite=True), 3)
        reopening = timed(lambda: tkcore.load_study(path).fragments)
        if not tkcore.load_study(path).fragments.equals(study.fragments):
            raise AssertionError("the reopened study differs")
        noting = timed(lambda: shelf.annotate("timed", ("class", Fragment("(NP (DT))")), starred=True))
        listing = timed(shelf.listings)
        size = f"{path.stat().st_size / 1e6:.1f} MB"
    share = f"{reopening.median / making.median:.1%}"
    return [name, f"{len(study.bank):,}", size, making, reopening, share, saving, noting, listing]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--large", action="store_true", help="also a study that holds all of IcePaHC")
    large = parser.parse_args().large
    questions()
    rows = [measure("QC", questions, 3), *([measure("IcePaHC", icelandic, 1)] if large else [])]
    header = ["Study", "Trees", "File", "Making", "Reopening", "Share", "Saving", "A note", "Listing"]
    print_table(header, rows)


if __name__ == "__main__":
    main()
