"""The library's way from a treebank to a study."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.common.runner import Runner
from tkcore.learning.experiments.running import check_choices, run_experiment
from tkcore.learning.folds import Evaluation
from tkcore.learning.settings import Settings
from tkcore.learning.svm.plan import Plan, estimate
from tkcore.reading.read import check_alike, read_like
from tkcore.reading.relative import RelativePaths
from tkcore.reading.treebank import Treebank
from tkcore.reading.warnings import data_warnings
from tkcore.studies.study import Paths, Study, check_storable


@dataclass(frozen=True)
class Training:
    """Everything that goes into a study. It keeps its own copies of the banks."""

    name: str
    bank: Treebank
    test: Treebank | None
    settings: Settings
    evaluation: Evaluation
    tune: bool = False

    def __post_init__(self) -> None:
        check_storable(self.settings)
        check_choices(self.settings, self.evaluation, has_test=self.test is not None, tune=self.tune)
        object.__setattr__(self, "bank", self.bank.snapshot())
        object.__setattr__(self, "test", self.test and self.test.snapshot())

    @cached_property
    def warnings(self) -> list[str]:
        """Those that are known before training. The study's own start with them."""
        doubts = [] if self.test is None else check_alike(self.bank, self.test)
        return list(map(self._paths.message, [*data_warnings(self.bank, self.test), *doubts]))

    def plan(self) -> Plan:
        """How it would be done, and whether it fits in memory."""
        return estimate(self.bank, self.settings)

    def run(self, progress: Progress | None = None, n_jobs: int = -1, client: Any = None) -> Study:
        runner, known = Runner.of(progress, n_jobs, client), self.warnings
        made = run_experiment(
            self.bank, self.settings, self.evaluation, self.test, tune=self.tune, runner=runner
        )
        return Study(
            self.name, replace(made, bank=self._paths.bank(made.bank), warnings=[*known, *made.warnings])
        )

    @cached_property
    def _paths(self) -> RelativePaths:
        return RelativePaths(self.bank, self.test)


def train(
    bank: Treebank,
    test: Treebank | Paths | None = None,
    *,
    name: str = "Study",
    holdout: float = 0.25,
    folds: int | None = None,
    by_document: bool = True,
    tune: bool = False,
    n_jobs: int = -1,
    client: Any = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Study:
    """Train, mine and score, as `tkcore train` and the dashboard do.

    Args:
        bank: The labelled trees, from `read`.
        test: Files to score on, which are read as `bank` was, or a treebank. Without it, some of `bank`
            is held out.
        name: What the dashboard and the report call the study.
        holdout: The share of `bank` to hold out.
        folds: Cross-validate in this many folds instead. It goes with neither `test` nor `tune`.
        by_document: Keep each document on one side of every split.
        tune: Choose C, j and L for each class, without the test data. What it chooses replaces any C, j, L,
            linear_C and linear_j that are given.
        n_jobs: Threads to use; -1 is every core.
        client: A `distributed.Client`, to train the parts of `splits` on a Dask cluster.
        progress: Hears the stage and the share of the work done.
        **settings: kernel, lam, mu, gaps, vector, vector_weight, degree, C, j, L, miner, min_frequency,
            top_k, max_depth, max_width, architecture, splits, features, linear_C, linear_j and seed, as
            the command's flags. `kernel` is a name, a sum such as "sst+pt:2:0.5", or a `KernelSum`.
            Without it, the one that suits the trees is summed over each example's trees. Flat features
            get a linear kernel unless `vector` or a `KernelSum` says otherwise.
    """
    if not isinstance(bank, Treebank):
        raise InputError("train takes a treebank; read the files with tkcore.read first")
    chosen = Settings.of(bank, **settings)
    if test is not None and not isinstance(test, Treebank):
        test = read_like(bank, test)
    evaluation = choose_evaluation(holdout, folds, by_document)
    return Training(name, bank, test, chosen, evaluation, tune).run(progress, n_jobs, client)


def choose_evaluation(
    holdout: float = 0.25, folds: int | None = None, by_document: bool = True
) -> Evaluation:
    if folds is None:
        return Evaluation("holdout", share=holdout, by_document=by_document)
    return Evaluation("cv", folds=folds, by_document=by_document)
