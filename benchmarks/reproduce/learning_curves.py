"""The slides' comparison of ST, SST, PT and a linear kernel, with more and more training data."""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import print_table
from benchmarks.reproduce import data
from benchmarks.reproduce.output import with_cpu_seconds, write_curve
from tkcore.kernels.kernel import KernelSum
from tkcore.learning.estimators.classifiers import TreeKernelSVC
from tkcore.reading.treebank import Treebank

_TREE_KERNELS = ("st", "sst", "pt")
_LINEAR = KernelSum((), vector="linear")
_SHARES = (0.1, 0.25, 0.5, 1.0)
_ROLES = 6_000

Point = tuple[str, int, float, float]


def run(folder: Path) -> None:
    _show("questions", list(_question_points()), folder)
    with warnings.catch_warnings():
        # Small samples are the point here, and they hold few examples of the rare roles.
        warnings.filterwarnings("ignore", "Very small classes")
        _show("roles", list(_role_points()), folder)


def _question_points() -> Iterator[Point]:
    for tree in ("loct", "grct", "constituency"):
        train, test = data.questions(tree)
        for kernel in _TREE_KERNELS:
            yield from _curve(f"{tree}, {kernel}", kernel, train, test)
    yield from _curve("bag of words, linear", _LINEAR, _with_word_counts(train), _with_word_counts(test))


def _role_points() -> Iterator[Point]:
    train, test = data.roles(_ROLES, flat_features=True)
    for kernel in _TREE_KERNELS:
        yield from _curve(f"AST_m, {kernel}", kernel, train, test)
    yield from _curve("flat features, linear", _LINEAR, train, test)


def _with_word_counts(bank: Treebank) -> Treebank:
    return replace(bank, vectors=[Counter(context.words) for context in bank.contexts])


def _curve(name: str, kernel: str | KernelSum, train: Treebank, test: Treebank) -> Iterator[Point]:
    order = np.random.default_rng(0).permutation(len(train)).tolist()
    for share in _SHARES:
        part = train.take(order[: round(share * len(train))])
        model = TreeKernelSVC(kernel=kernel, n_jobs=1)
        _, seconds = with_cpu_seconds(partial(model.fit, part.examples(), part.labels))
        yield name, len(part), 100 * model.score(test.examples(), test.labels), seconds


def _show(task: str, found: list[Point], folder: Path) -> None:
    points = pd.DataFrame(found, columns=["model", "examples", "accuracy", "CPU seconds"])
    write_curve(folder, f"{task}-learning-curve", points, x="examples", y="accuracy", color="model")
    write_curve(folder, f"{task}-learning-time", points, x="examples", y="CPU seconds", color="model")
    rows = [
        (model, *curve["accuracy"], curve["CPU seconds"].iloc[-1])
        for model, curve in points.groupby("model", sort=False)
    ]
    sizes = (f"{size:,}" for size in points["examples"].unique())
    print_table((f"Accuracy on {task}", *sizes, "CPU seconds for the last"), rows)
