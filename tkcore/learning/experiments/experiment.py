"""The main job: train on a treebank, mine, and test the four classifiers on trees that they never saw."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tkcore.common.errors import BudgetError, InputError
from tkcore.common.jit import Floats, Ints
from tkcore.common.progress import Progress
from tkcore.common.runner import Workers
from tkcore.learning.experiments import tuning
from tkcore.learning.experiments.baseline import predict_from_words
from tkcore.learning.experiments.scores import Scores, score
from tkcore.learning.folds import Evaluation, Fold, evaluation_folds
from tkcore.learning.labelled import check_labels, examples_for, labelled_data
from tkcore.learning.linearise.fragment_model import (
    FRAGMENT_COLUMNS,
    NOT_LINEARISABLE,
    FragmentModel,
    lopt,
    mlin,
)
from tkcore.learning.linearise.mined_features import MinedFeatures
from tkcore.learning.linearise.mined_svms import Data, Part, mine_again, train_parts
from tkcore.learning.settings import Settings
from tkcore.learning.svm.kernel_svm import KernelModel
from tkcore.learning.svm.plan import estimate, strategy_for
from tkcore.trees.treebank import Treebank

CLASSIFIERS = ("kernel", "mlin", "lopt", "bow")


class Run(NamedTuple):
    """One fold with its kernel SVMs: one model, or one for each part of Split."""

    fold: Fold
    svms: Sequence[KernelModel]


@dataclass(frozen=True, eq=False, repr=False)
class Experiment:
    """A trained and tested model. With cross-validation, `model` is the first fold's.

    `bank` holds the training trees and then, from `test_file_start`, those of the test file.
    `predicted` holds each classifier's class numbers for the `evaluated` trees. `model` is None when
    the kernel cannot be linearised.
    """

    bank: Treebank
    settings: Settings
    evaluation: Evaluation
    classes: list[str]
    runs: Sequence[Run]
    test_file_start: int | None
    split_description: str
    strategy: str
    warnings: list[str]
    model: FragmentModel | None = None
    predicted: dict[str, Ints] = field(default_factory=dict)
    tuning: pd.DataFrame | None = None
    timings: dict[str, float] = field(default_factory=dict)

    @property
    def train(self) -> Ints:
        return self.runs[0].fold.train

    @property
    def test(self) -> Ints:
        return self.runs[0].fold.test

    @cached_property
    def evaluated(self) -> Ints:
        return np.concatenate([run.fold.test for run in self.runs])

    @cached_property
    def data(self) -> Data:
        return labelled_data(self.bank, self.classes, self.settings, self.evaluation.by_document)[0]

    @cached_property
    def predictions(self) -> dict[str, list[str]]:
        return {name: self._named(self.predicted[name]) for name in CLASSIFIERS if name in self.predicted}

    @cached_property
    def scores(self) -> dict[str, Scores]:
        truth = np.asarray(self.bank.labels, object)[self.evaluated].tolist()
        return {
            name: score(truth, predicted, self.classes, self.bank.background)
            for name, predicted in self.predictions.items()
        }

    @cached_property
    def fragments(self) -> pd.DataFrame:
        return self.model.table(self.classes) if self.model else pd.DataFrame(columns=FRAGMENT_COLUMNS)

    @property
    def retained_norm(self) -> dict[str, float]:
        return dict(zip(self.classes, self.model.retained_norm.tolist(), strict=True)) if self.model else {}

    def banks(self) -> tuple[Treebank, Treebank | None]:
        """The treebank that was given for training, and the test file's if there was one."""
        if (start := self.test_file_start) is None:
            return self.bank, None
        return self.bank.take(range(start)), self.bank.take(range(start, len(self.bank)))

    def decision_function(self, bank: Treebank, progress: Progress | None = None) -> Floats:
        """Trees by classes."""
        examples = examples_for(bank, self.settings)
        if self.model:
            return self.model.decide(examples, -1, progress)
        return (
            self.runs[0].svms[0].decide(self.settings.kernel_sum, self.data.examples, examples, -1, progress)
        )

    def predict(self, bank: Treebank, progress: Progress | None = None) -> list[str]:
        return self._named(self.decision_function(bank, progress).argmax(axis=1))

    def contributions(self, bank: Treebank, position: int, label: str) -> tuple[pd.DataFrame, float]:
        """What each feature of one tree adds to a class's score, largest first, and the bias."""
        model, number = self.linearised(), self.classes.index(label)
        row = model.features.decode(examples_for(bank.take([position]), self.settings), model.scale)
        table = model.describe(row.indices).drop(columns="root")
        table["value"], table["weight"] = (
            row.data.astype(np.float64),
            model.linear.weights[row.indices, number],
        )
        table["contribution"] = table["value"] * table["weight"]
        table = table[table["weight"] != 0].sort_values(
            "contribution", key=abs, ascending=False, kind="stable"
        )
        return table.reset_index(drop=True), float(model.linear.bias[number])

    def linearised(self) -> FragmentModel:
        if self.model is None:
            raise InputError(NOT_LINEARISABLE)
        return self.model

    def at(self, L: float, progress: Progress | None = None) -> "Experiment":
        """The same kernel SVMs mined at another L."""
        return self.mined_with(self.settings.at(L), progress)

    def mined_with(self, settings: Settings, progress: Progress | None = None) -> "Experiment":
        """The same kernel SVMs and LOpt's C, under other mining settings."""
        progress, linear_C = progress or Progress(), self.linearised().linear_C
        if settings == self.settings:
            return self
        stages = progress.part(0, 0.4, "Mining fragments").equal_parts(len(self.runs))
        parts = [
            mine_again(self.data, run.svms, settings, -1, stage)
            for run, stage in zip(self.runs, stages, strict=True)
        ]
        other = replace(self, settings=settings)
        return _linearise(other, self.data, parts, Workers(), progress.part(0.4, 1), linear_C)

    def _named(self, numbers: Ints) -> list[str]:
        return np.asarray(self.classes, object)[numbers].tolist()


def check_choices(settings: Settings, evaluation: Evaluation, *, has_test: bool, tune: bool) -> None:
    """Refuse choices that are each sound but cannot be scored together."""
    if settings.architecture == "mlin" and settings.splits > 1:
        raise InputError("MLin needs one whole kernel SVM: with splits above 1, use the architecture lopt")
    if evaluation.method == "cv" and has_test:
        raise InputError("give either test files or folds to score on, not both")
    if evaluation.method == "cv" and tune:
        raise InputError(
            "tuning cannot be combined with folds, because it would see trees that are tested later: "
            "hold out a share, or give test files"
        )


def run_experiment(
    bank: Treebank,
    settings: Settings,
    evaluation: Evaluation | None = None,
    test: Treebank | None = None,
    *,
    tune: bool = False,
    n_jobs: int | None = -1,
    client: Any = None,
    progress: Progress | None = None,
) -> Experiment:
    """Test on `test` if it is given, and otherwise as `evaluation` says."""
    progress, workers, evaluation = (
        progress or Progress(),
        Workers(n_jobs, client),
        evaluation or Evaluation(),
    )
    check_choices(settings, evaluation, has_test=test is not None, tune=tune)
    classes, warnings = check_labels(bank, test)
    if client is None and (refusal := estimate(bank, settings, n_jobs).refusal):
        raise BudgetError(refusal)
    whole = bank.followed_by(test) if test else bank
    data, bundles = labelled_data(whole, classes, settings, evaluation.by_document)
    if test:
        folds = [Fold(np.arange(len(bank)), np.arange(len(bank), len(whole)))]
        description = f"{len(test):,} trees of a separate test file"
    else:
        folds, description = evaluation_folds(data.y, bundles, evaluation, settings.seed)
        warnings += bundles.warnings
    watch, choices = _Stopwatch(), None
    if tune:
        settings, choices = tuning.tune(data.take(folds[0].train), settings, n_jobs, progress.part(0, 0.7))
        progress = progress.part(0.7, 1)
        watch.lap("tuning")
    pool = len(np.unique(np.concatenate([fold.train for fold in folds])))
    strategy = strategy_for(pool, settings.splits, n_jobs)[1] if client is None else "Run on a Dask cluster."
    parts = train_parts(data, [fold.train for fold in folds], settings, workers, progress.part(0, 0.55))
    watch.lap("training and mining")
    runs = [Run(fold, [part.svm for part in own]) for fold, own in zip(folds, parts, strict=True)]
    start = len(bank) if test else None
    experiment = Experiment(
        whole, settings, evaluation, classes, runs, start, description, strategy, warnings, tuning=choices
    )
    if settings.splits == 1:
        testing = progress.part(0.55, 0.65, "Testing the kernel SVMs")
        experiment.predicted["kernel"] = _test_kernel(runs, data, settings, n_jobs, testing)
        watch.lap("testing the kernel SVMs")
    if settings.kernel_sum.linearisable:
        experiment = _linearise(experiment, data, parts, workers, progress.part(0.65, 0.92))
        warnings += _without_fragments(experiment)
        watch.lap("linear classifiers")
    else:
        warnings.append(NOT_LINEARISABLE)
    baseline = progress.part(0.92, 1, "Training the bag of words")
    experiment.predicted["bow"] = predict_from_words(whole, data, folds, settings.seed, n_jobs, baseline)
    watch.lap("bag of words")
    progress.update(1)
    return replace(experiment, timings=watch.laps)


def _without_fragments(experiment: Experiment) -> list[str]:
    empty = ", ".join(label for label, share in experiment.retained_norm.items() if share == 0)
    return (
        [f"No fragment is frequent enough for {empty}: add trees, or lower min_frequency."] if empty else []
    )


def _test_kernel(
    runs: Sequence[Run], data: Data, settings: Settings, n_jobs: int | None, progress: Progress
) -> Ints:
    decisions = [
        run.svms[0].decide(
            settings.kernel_sum, data.examples, data.examples.take(run.fold.test), n_jobs, stage
        )
        for run, stage in zip(runs, progress.equal_parts(len(runs)), strict=True)
    ]
    return np.concatenate(decisions).argmax(axis=1)


def _linearise(
    experiment: Experiment,
    data: Data,
    parts: Sequence[Sequence[Part]],
    workers: Workers,
    progress: Progress,
    linear_C: Floats | None = None,
) -> Experiment:
    """Add MLin and LOpt, and their predictions."""
    settings, shown = experiment.settings, None
    predicted: dict[str, list[Ints]] = {}
    for run, own, stage in zip(experiment.runs, parts, progress.equal_parts(len(parts)), strict=True):
        harvest = MinedFeatures.of(settings.kernel_sum, own)
        training = data.take(run.fold.train)
        models = {"lopt": lopt(harvest, training, settings, workers, stage.part(0, 0.9), linear_C)}
        if settings.splits == 1:
            models["mlin"] = mlin(harvest)
        shown = shown or replace(models[settings.architecture], linear_C=models["lopt"].linear_C)
        linear_C = None  # It was chosen on trees that the later folds test on.
        held = data.examples.take(run.fold.test)
        for name, model in models.items():
            decisions = model.decide(held, workers.n_jobs, stage.muted())
            predicted.setdefault(name, []).append(decisions.argmax(axis=1))
    joined = {name: np.concatenate(folds) for name, folds in predicted.items()}
    return replace(experiment, model=shown, predicted=experiment.predicted | joined)


class _Stopwatch:
    def __init__(self) -> None:
        self.laps: dict[str, float] = {}
        self._last = time.perf_counter()

    def lap(self, name: str) -> None:
        now = time.perf_counter()
        self.laps[name], self._last = now - self._last, now
