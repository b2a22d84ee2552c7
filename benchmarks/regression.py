"""Does the mixed model give lme4's numbers, and does the test of two slopes keep its error rate?

python -m benchmarks.regression glmer
python -m benchmarks.regression slopes
"""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit

import tkcore
from benchmarks.harness import corpora
from tkcore.analysis.regression.r_script import r_script
from tkcore.drawing.tables import to_r_csv
from tkcore.formats.files.sources import Upload

_FIRST_SEED, _RUNS = 1000, 100
_OBJECT_FIRST = "/^IP/ < (/^VBN?$/=verb $-- (/^NP-OB1/=object < /^NS?-/))"
_CHOICES: list[tuple[str, dict[str, Any], str]] = [
    ("gum/dep", {"recipe": "that-omission"}, "log(clause_length) + file_2"),
    ("ud_ewt", {"recipe": "particle placement"}, "log(object_length) + sent_id_1"),
    (
        "icepahc",
        {"variants": {"OV": _OBJECT_FIRST, "VO": _OBJECT_FIRST.replace("$--", "$++")}, "view": "lemma"},
        "scale(file_1, 1600, 100) + log(object_length + 1)",
    ),
]


class Writers(NamedTuple):
    """Writers who differ in their habits, in how they change and in how much they write, on two lines.

    The second line is `steeper` by so many log-odds a century. With `on_both`, each writer is on both lines.
    """

    authors: int = 30
    steeper: float = 0.0
    on_both: bool = False


def curve(seed: int, writers: Writers) -> tkcore.Trend:
    chance, lines = np.random.default_rng(seed), ["author\tline\tyear\ttree"]
    for author in range(writers.authors):
        size = int(chance.lognormal(2.8, 0.8)) + 2
        years = chance.integers(1500, 1680) + chance.integers(30, size=size)
        line = chance.integers(2, size=size) if writers.on_both else np.full(size, author % 2)
        habit, slope = chance.normal() + chance.normal(size=2)[line] / 2, 1 + chance.normal() / 2
        is_new = chance.random(size) < expit(habit + (slope + writers.steeper * line) * (years - 1600) / 100)
        cells = zip(line, years, is_new, strict=True)
        lines += (f"a{author}\t{'FM'[own]}\t{year}\t(S ({'AB'[int(new)]} x))" for own, year, new in cells)
    corpus = tkcore.Corpus(Upload("letters.tsv", "\n".join(lines).encode()))
    return corpus.trend("B", "year", "A", by="line", document="author")


def in_r(fit: tkcore.Regression, folder: Path, more: str = "") -> np.ndarray:
    """The `estimates` of the script that users get. `more` may set them to something else."""
    (folder / "sites.csv").write_bytes(to_r_csv(fit.sites))
    (folder / "fit.R").write_text(f"{r_script(fit)}{more}\nwrite.csv(estimates, 'out.csv')", "utf-8")
    subprocess.run(["Rscript", "fit.R"], cwd=folder, capture_output=True, check=True)
    return pd.read_csv(folder / "out.csv", index_col=0).to_numpy()


def glmer() -> None:
    for files, reading, formula in _CHOICES:
        study = tkcore.Study(tkcore.read(corpora() / files, **reading))
        start = time.process_time()
        fit = study.regression(formula)
        seconds = time.process_time() - start
        with tempfile.TemporaryDirectory() as folder:
            theirs = in_r(fit, Path(folder))
        apart, ratio = fit.table["estimate"] - theirs[:, 0], fit.table["se"] / theirs[:, 1] - 1
        print(f"{fit.formula}: {fit.cases:,} cases, {seconds:.1f} s")
        print(f"    estimates within {apart.abs().max():.4f}, errors within {ratio.abs().max():.2%}")


def slopes() -> None:
    for writers in (Writers(), Writers(12), Writers(on_both=True), Writers(60, steeper=3)):
        runs = (curve(seed, writers).differences["p"] for seed in range(_FIRST_SEED, _FIRST_SEED + _RUNS))
        print(f"{writers}: the slopes differ in {sum((p < 0.05).any() for p in runs)} of {_RUNS}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("question", choices=["glmer", "slopes"])
    {"glmer": glmer, "slopes": slopes}[parser.parse_args().question]()
