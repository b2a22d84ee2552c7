"""The library's way from a treebank to a study."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

from tkcore.analysis import ahead
from tkcore.analysis.evidence import Evidence
from tkcore.common.errors import BudgetError, InputError, Skipped
from tkcore.common.progress import Progress
from tkcore.common.runner import Runner
from tkcore.formats.reader import some_of
from tkcore.kernels.degeneracy import Degeneracy, degeneracies
from tkcore.kernels.oversized import TOO_LARGE, oversized_trees
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.running import check_choices, run_experiment
from tkcore.learning.folds import Evaluation
from tkcore.learning.labelled import examples_for
from tkcore.learning.settings import Settings
from tkcore.learning.svm.plan import Plan, estimate
from tkcore.reading.read import check_alike, read_like
from tkcore.reading.relative import RelativePaths
from tkcore.reading.treebank import Treebank
from tkcore.reading.warnings import data_warnings
from tkcore.studies.study import Paths, Study, check_storable
from tkcore.trees.example import Examples

# The shares of a run at which training starts and ends, if lists are worked out before and after it.
_TRAINING_STARTS, _TRAINING_ENDS = 0.2, 0.8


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
        known = [*data_warnings(self.bank, self.test), *doubts, *map(str, self.degeneracies)]
        return list(map(self._paths.message, known))

    @cached_property
    def degeneracies(self) -> list[Degeneracy]:
        """The terms of the kernel that find no two trees alike, each with the setting that would."""
        return degeneracies(self.settings.kernel, examples_for(self.bank, self.settings.kernel))

    @cached_property
    def large_trees(self) -> dict[int, Skipped]:
        """Those that are too large for the kernel, by position. The test trees follow the others."""
        kernel, banks = self.settings.kernel, list(filter(None, (self.bank, self.test)))
        examples = reduce(Examples.followed_by, (examples_for(bank, kernel) for bank in banks))
        contexts = [context for bank in banks for context in bank.contexts]
        return {
            at: Skipped(contexts[at].file, contexts[at].line, f"{TOO_LARGE}: {why}")
            for at, why in oversized_trees(kernel, examples, self.settings.splits).items()
        }

    def without_large_trees(self) -> "Training":
        """They are listed among the skipped entries."""

        def trimmed(bank: Treebank, start: int) -> Treebank:
            large = {at - start: why for at, why in self.large_trees.items() if 0 <= at - start < len(bank)}
            if len(large) == len(bank):
                raise InputError(
                    "every tree is too large for this kernel: lower λ or μ, or use smaller trees"
                )
            rest = bank.take([at for at in range(len(bank)) if at not in large])
            return replace(rest, skipped=[*bank.skipped, *large.values()])

        if not self.large_trees:
            return self
        return replace(
            self, bank=trimmed(self.bank, 0), test=self.test and trimmed(self.test, len(self.bank))
        )

    def _refuse_large_trees(self) -> None:
        if not self.large_trees:
            return
        first, *others = self.large_trees.values()
        places = some_of([f"{each.file} (line {each.line})" for each in others])
        reason = first.reason + f". So are the trees in {places}" * bool(others)
        remedy = "".join(f", or train with {each.remedy}" for each in self.degeneracies[:1])
        raise BudgetError(
            f"{reason}. Skip the large trees{remedy}", first.file, first.line, setting="skip_large_trees"
        )

    def plan(self) -> Plan:
        """How it would be done, and whether it fits in memory."""
        return estimate(self.bank, self.settings)

    def run(
        self,
        progress: Progress | None = None,
        n_jobs: int = -1,
        client: Any = None,
        *,
        with_lists: bool = False,
        on_findings: Callable[[Evidence], object] = lambda evidence: None,
    ) -> Study:
        """`with_lists` also works out the lists that would be slow to open.

        Findings take no model, so they then come first, and `on_findings` gets them before training starts.
        """
        self._refuse_large_trees()
        if self.test is not None:
            check_alike(self.bank, self.test)
        runner = Runner.of(progress, n_jobs, client)
        with_findings = with_lists and ahead.has_slow_findings(self.bank)
        start, end = _TRAINING_STARTS * with_findings, _TRAINING_ENDS if with_findings else 1
        early: Evidence

        def before_training(untrained: Experiment) -> None:
            nonlocal early
            early = Study(self.name, replace(untrained, bank=self._paths.bank(untrained.bank))).evidence
            if with_findings:
                ahead.list_findings(early, runner.part(0, start, "Testing the fragments on every document"))
                on_findings(early)

        made = run_experiment(
            self.bank,
            self.settings,
            self.evaluation,
            self.test,
            tune=self.tune,
            runner=runner.part(start, end),
            on_start=before_training,
        )
        made = replace(made, bank=early.bank, warnings=[*self.warnings, *made.warnings])
        study, listing = Study(self.name, made, _evidence=early), runner.part(end, 1)
        if with_lists and ahead.has_slow_model_lists(made):
            ahead.list_model(study.evidence, listing.part(0, 0.6, "Ranking the model's fragments"))
        if with_findings:
            ahead.complete_findings(study.evidence, listing.part(0.6, 1, "Choosing examples"))
        return study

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
    skip_large_trees: bool = False,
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
        skip_large_trees: Leave out any tree that is too large for the kernel, and list it among the
            warnings. Otherwise such a tree is named in an error.
        n_jobs: Threads to use; -1 is every core.
        client: A `distributed.Client`, to train the parts of `splits` on a Dask cluster.
        progress: Hears the stage and the share of the work done.
        **settings: kernel, lam, mu, gaps, vector, vector_weight, degree, C, j, L, miner, min_frequency,
            top_k, max_depth, max_width, architecture, splits, features, linear_C, linear_j, seed and
            epsilon, as the command's flags. `kernel` is a name, a sum such as "sst+pt:2:0.5", or a
            `KernelSum`. Without it, the one that suits the trees is summed over each example's trees. Flat
            features get a linear kernel unless `vector` or a `KernelSum` says otherwise.
    """
    if not isinstance(bank, Treebank):
        raise InputError("train takes a treebank; read the files with tkcore.read first")
    chosen = Settings.of(bank, **settings)
    if test is not None and not isinstance(test, Treebank):
        test = read_like(bank, test)
    evaluation = choose_evaluation(holdout, folds, by_document)
    training = Training(name, bank, test, chosen, evaluation, tune)
    return (training.without_large_trees() if skip_large_trees else training).run(progress, n_jobs, client)


def choose_evaluation(
    holdout: float = 0.25, folds: int | None = None, by_document: bool = True
) -> Evaluation:
    if folds is None:
        return Evaluation("holdout", share=holdout, by_document=by_document)
    return Evaluation("cv", folds=folds, by_document=by_document)
