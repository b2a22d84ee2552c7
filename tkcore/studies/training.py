"""The library's way from a treebank to a study."""

from dataclasses import dataclass, fields, replace
from typing import Any

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.learning.experiments.experiment import check_choices, run_experiment
from tkcore.learning.folds import Evaluation
from tkcore.learning.settings import Settings
from tkcore.reading.read import check_alike, read_like
from tkcore.studies.kernel_choice import combine_kernels, suggested_terms
from tkcore.studies.study import Paths, Study, check_storable
from tkcore.trees.treebank import Treebank


@dataclass(frozen=True)
class Training:
    name: str
    bank: Treebank
    test: Treebank | None
    settings: Settings
    evaluation: Evaluation
    tune: bool = False

    def __post_init__(self) -> None:
        check_storable(self.settings)
        check_choices(self.settings, self.evaluation, has_test=self.test is not None, tune=self.tune)

    def run(self, progress: Progress | None = None, n_jobs: int = -1, client: Any = None) -> Study:
        doubts = [] if self.test is None else check_alike(self.bank, self.test)
        experiment = run_experiment(
            self.bank,
            self.settings,
            self.evaluation,
            self.test,
            tune=self.tune,
            n_jobs=n_jobs,
            client=client,
            progress=progress,
        )
        return Study(self.name, replace(experiment, warnings=[*doubts, *experiment.warnings]))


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
        **settings: kernel, lam, mu, gaps, C, j, L, miner, min_frequency, top_k, max_depth, max_width,
            architecture, splits, features, linear_C, linear_j and seed. Without `kernel`, it is the one
            that suits the trees, summed over each example's trees, plus a linear kernel on any flat features.
    """
    if not isinstance(bank, Treebank):
        raise InputError("train takes a treebank; read the files with tkcore.read first")
    known = [field.name for field in fields(Settings)]
    if unknown := set(settings) - set(known):
        raise InputError(f"there is no setting {min(unknown)!r}; the settings are {', '.join(known)}")
    if settings.get("kernel") is None:
        decay = {key: settings[key] for key in ("lam", "mu", "gaps") if key in settings}
        settings["kernel"] = combine_kernels(bank, suggested_terms(bank, **decay))
    if test is not None and not isinstance(test, Treebank):
        test = read_like(bank, test)
    evaluation = choose_evaluation(holdout, folds, by_document)
    return Training(name, bank, test, Settings(**settings), evaluation, tune).run(progress, n_jobs, client)


def choose_evaluation(
    holdout: float = 0.25, folds: int | None = None, by_document: bool = True
) -> Evaluation:
    if folds is None:
        return Evaluation("holdout", share=holdout, by_document=by_document)
    return Evaluation("cv", folds=folds, by_document=by_document)
