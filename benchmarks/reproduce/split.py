"""Thesis figures 5.11 to 5.13: Split's time and accuracy against its number of parts, on roles."""

from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.harness import print_table
from benchmarks.reproduce import data
from benchmarks.reproduce.linearisation import THESIS
from benchmarks.reproduce.output import percent, with_cpu_seconds, write_curve
from tkcore.common.runner import Runner
from tkcore.learning.experiments.running import run_experiment

_SIZE = 20_000
_PARTS = (1, 5, 10, 25, 50)


def run(folder: Path) -> None:
    train, test = data.roles(_SIZE)
    rows = []
    for parts in _PARTS:
        settings = replace(THESIS, splits=parts)
        experiment, seconds = with_cpu_seconds(
            partial(run_experiment, train, settings, test=test, runner=Runner(1))
        )
        if parts == 1:
            kernel, whole_seconds = experiment.scores["kernel"].accuracy, seconds
        accuracy = experiment.scores["lopt"].accuracy
        rows.append(
            {
                "parts": parts,
                "ARG1 fragments": int((experiment.fragments["class"] == "ARG1").sum()),
                "accuracy": 100 * accuracy,
                "% of the kernel's accuracy": 100 * accuracy / kernel,
                "CPU seconds": seconds,
                "% of one part's time": 100 * seconds / whole_seconds,
            }
            | {f"wall seconds: {stage}": spent for stage, spent in experiment.timings.items()}
        )
    points = pd.DataFrame(rows)
    print(f"The whole kernel SVM's accuracy is {percent(kernel)}.\n")
    summary = points.iloc[:, :6]
    print_table(list(summary), summary.itertuples(index=False))
    write_curve(folder, "split-stages", points, x="parts", y=list(points)[6:])
    write_curve(folder, "split-time", summary, x="parts", y="% of one part's time")
    write_curve(folder, "split-accuracy", summary, x="parts", y="% of the kernel's accuracy")
