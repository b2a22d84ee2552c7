"""What training leaves behind: for each fold, its models and what they predict of trees they never saw."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner
from tkcore.labels.outcomes import Outcome
from tkcore.learning.experiments.scores import Scores, score
from tkcore.learning.folds import Evaluation, keep_together
from tkcore.learning.labelled import Labelled, examples_for
from tkcore.learning.linearise.fragment_model import FRAGMENT_COLUMNS, NOT_LINEARISABLE, FragmentModel
from tkcore.learning.settings import Settings
from tkcore.learning.svm.kernel_svm import KernelModel
from tkcore.reading.treebank import Treebank

CLASSIFIERS = ("kernel", "mlin", "lopt", "bow")


@dataclass(frozen=True, eq=False)
class FoldResult:
    """`train` and `test` are positions in the bank. `svms` has one model, or one for each part of Split.

    `predicted` holds what each classifier says of the test trees. `model` is the linear classifier that
    predicts. It is None if the kernel cannot be linearised, and for all but the shown fold of a study from
    format 1, which kept only that one.
    """

    train: Ints
    test: Ints
    svms: Sequence[KernelModel]
    predicted: Mapping[str, Ints] = field(default_factory=dict)
    model: FragmentModel | None = None


@dataclass(frozen=True, eq=False, repr=False)
class Experiment:
    """`bank` holds the training trees and then, from `test_file_start`, those of the test file.

    Scores are over all the `folds`. Fragments and new predictions come from the one that is `shown`.
    """

    bank: Treebank
    outcome: Outcome
    settings: Settings
    evaluation: Evaluation
    folds: Sequence[FoldResult]
    test_file_start: int | None
    split_description: str
    strategy: str
    warnings: Sequence[str]
    tuning: pd.DataFrame | None = None
    timings: Mapping[str, float] = field(default_factory=dict)

    @property
    def shown(self) -> FoldResult:
        return self.folds[0]

    @cached_property
    def evaluated(self) -> Ints:
        """The positions of every fold's test trees in turn."""
        return np.concatenate([fold.test for fold in self.folds])

    @cached_property
    def data(self) -> Labelled:
        y = self.outcome.encode(self.bank.labels or ())
        together = keep_together(self.bank, y, self.outcome.names, self.evaluation)
        return Labelled(examples_for(self.bank, self.settings.kernel), y, self.outcome, together.numbers)

    @cached_property
    def predictions(self) -> dict[str, list[str]]:
        """What each classifier says of the `evaluated` trees."""
        return {
            name: self.outcome.decode(np.concatenate([fold.predicted[name] for fold in self.folds]))
            for name in CLASSIFIERS
            if name in self.shown.predicted
        }

    @cached_property
    def scores(self) -> dict[str, Scores]:
        truth = np.asarray(self.bank.labels, object)[self.evaluated].tolist()
        return {name: score(truth, predicted, self.outcome) for name, predicted in self.predictions.items()}

    @cached_property
    def fragments(self) -> pd.DataFrame:
        model = self.shown.model
        return model.table(self.outcome.names) if model else pd.DataFrame(columns=FRAGMENT_COLUMNS)

    @property
    def retained_norm(self) -> dict[str, float]:
        model = self.shown.model
        return dict(zip(self.outcome.names, model.retained_norm.tolist(), strict=True)) if model else {}

    def linearised(self) -> FragmentModel:
        if self.shown.model is None:
            raise InputError(NOT_LINEARISABLE)
        return self.shown.model

    def banks(self) -> tuple[Treebank, Treebank | None]:
        """The treebank that was given for training, and the test file's if there was one."""
        if (start := self.test_file_start) is None:
            return self.bank, None
        return self.bank.take(range(start)), self.bank.take(range(start, len(self.bank)))

    def decision_function(self, bank: Treebank, runner: Runner | None = None) -> Floats:
        """Trees by classes."""
        kernel, runner = self.settings.kernel, runner or Runner()
        examples = examples_for(bank, kernel)
        if self.shown.model:
            return self.shown.model.decide(examples, runner)
        [svm] = self.shown.svms
        return svm.decide(kernel, self.data.examples, examples, runner)

    def predict(self, bank: Treebank, runner: Runner | None = None) -> list[str]:
        return self.outcome.decode(self.outcome.predict(self.decision_function(bank, runner)))
