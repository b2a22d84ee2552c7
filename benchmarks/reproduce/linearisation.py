"""Thesis 5.2, 5.3, 5.6 and appendix A: the kernel SVM against its linearised forms, on one task."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.harness import print_table
from benchmarks.reproduce import data
from benchmarks.reproduce.output import percent, write_curve
from tkcore.common.runner import Runner
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.running import run_experiment
from tkcore.learning.experiments.sweep import Sweep, run_sweep
from tkcore.learning.settings import Settings

THESIS = Settings.of(None, kernel="sst", miner="greedy")
_VALUES = (2, 5, 10, 25, 50, 100, 500)
_TOP = 100


class Case(NamedTuple):
    name: str
    load: Callable[[], data.Banks]


QUESTIONS = Case("questions", data.questions)
RELATIONS = Case("relations", data.relations)
ROLES = Case("roles", partial(data.roles, 12_000))


def run(case: Case, folder: Path) -> None:
    train, test = case.load()
    experiment = run_experiment(train, THESIS, test=test, runner=Runner(1))
    sweep = run_sweep(experiment, _VALUES, Runner(1))
    _print_f1(experiment)
    _print_sweep(sweep)
    _write_curves(case.name, sweep, folder)
    _show_top_fragments(case.name, experiment, folder)


def _print_f1(experiment: Experiment) -> None:
    print(f"F1 of each class at L = {THESIS.L:g} (tables 5.4 to 5.6)\n")
    kernel, lopt = experiment.scores["kernel"], experiment.scores["lopt"]
    rows = [
        (name, int(support), percent(kernel.per_class["f1"][name]), percent(lopt.per_class["f1"][name]))
        for name, support in kernel.per_class["support"].items()
    ]
    overall = ("micro-F1", len(experiment.evaluated), percent(kernel.micro_f1), percent(lopt.micro_f1))
    print_table(("Class", "Test examples", "Kernel", "LOpt"), [*rows, overall])


def _print_sweep(sweep: Sweep) -> None:
    print("Fragments, with their retained norm (tables A.1 to A.3, figures 5.1 to 5.3)\n")
    cells = {
        name: [f"{row.fragments:,} ({row.retained_norm:.2f})" for row in points.itertuples()]
        for name, points in sweep.points.groupby("class")
    }
    print_table(("Class", *(f"L = {L}" for L in _VALUES)), [(name, *row) for name, row in cells.items()])
    print("Accuracy (figures 5.4 to 5.7)\n")
    rows = [(model, *map(percent, sweep.overall[model])) for model in ("kernel", "mlin", "lopt")]
    print_table(("Model", *(f"L = {L}" for L in _VALUES)), rows)


def _write_curves(name: str, sweep: Sweep, folder: Path) -> None:
    points = sweep.points
    write_curve(folder, f"{name}-norm", points, x="fragments", y="retained_norm", color="class", log_x=True)
    write_curve(folder, f"{name}-mlin", points, x="retained_norm", y="mlin_f1", color="class")
    write_curve(folder, f"{name}-accuracy", sweep.overall, x="L", y=["kernel", "mlin", "lopt"], log_x=True)


def _show_top_fragments(name: str, experiment: Experiment, folder: Path) -> None:
    print(f"Top fragments by LOpt's weight (section 5.6); the first {_TOP} are in {name}-fragments.csv\n")
    top = experiment.fragments.sort_values(["class", "linear_weight"], ascending=[True, False])
    top = top.groupby("class").head(_TOP)
    top.to_csv(folder / f"{name}-fragments.csv", index=False)
    rows = [
        (label, " ".join(f"`{one}`" for one in best["fragment"][:3]), percent((best["depth"] <= 2).mean()))
        for label, best in top.groupby("class")
    ]
    print_table(("Class", "First three", f"% of the first {_TOP} with one or two levels"), rows)
