"""Two checks on defaults: LOpt against its kernel SVM, and the automatic L against cross-validation's."""

from dataclasses import replace

import numpy as np

import tkcore
from benchmarks.harness import corpora, print_table
from benchmarks.replication import CORPORA
from tkcore.common.runner import Runner
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.linearising import at_L
from tkcore.learning.experiments.running import run_experiment
from tkcore.learning.experiments.sweep import DEFAULT_VALUES, run_sweep
from tkcore.learning.settings import Settings

SEEDS = (0, 1, 2)
VARIANTS = {
    "LOpt with its C fixed at 10": Settings(linear_C=10),
    "LOpt on raw counts at C = 0.1": Settings(linear_C=0.1, features="counts"),
}


def percent(experiment: Experiment, classifier: str) -> float:
    return 100 * experiment.scores[classifier].accuracy


def lopt_against_kernel() -> None:
    rows = []
    for name, read in CORPORA.items():
        bank, figures = read(), []
        for seed in SEEDS:
            default = run_experiment(bank, Settings(seed=seed))
            others = [run_experiment(bank, replace(variant, seed=seed)) for variant in VARIANTS.values()]
            figures.append(
                [percent(default, "kernel"), *(percent(run, "lopt") for run in (default, *others))]
            )
        worst = min(lopt - kernel for kernel, lopt, *_ in figures)
        rows.append((name, *np.mean(figures, axis=0), f"{worst:+.1f}"))
    print_table(("Corpus", "Kernel SVM", "LOpt", *VARIANTS, "LOpt less kernel SVM, worst seed"), rows)


def automatic_L() -> None:
    train, test = (
        tkcore.read(corpora() / "qc" / f"qc_{part}.tsv", label="coarse", tree="constituency")
        for part in ("train", "test")
    )
    rows = []
    for name, bank, held in (("QC", train, test), ("GUM", CORPORA["GUM"](), None)):
        experiment = run_experiment(bank, Settings(), test=held)
        sweep = run_sweep(experiment, DEFAULT_VALUES, Runner())
        automatic = f"{min(sweep.automatic_L.values()):g} to {max(sweep.automatic_L.values()):g}"
        for method, L, shown in (
            ("automatic", sweep.automatic_L, automatic),
            ("cross-validation", sweep.best_L, f"{sweep.best_L:g}"),
        ):
            chosen = at_L(experiment, L)
            rows.append((name, method, shown, f"{len(chosen.fragments):,}", percent(chosen, "lopt")))
    print_table(("Corpus", "Chosen by", "L", "Fragments", "LOpt on the test trees"), rows)


if __name__ == "__main__":
    lopt_against_kernel()
    automatic_L()
