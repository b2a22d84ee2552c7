"""A study: one trained experiment with its sweep and the user's stars and notes."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import NamedTuple
from warnings import warn

import pandas as pd

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.evidence.evidence import Evidence
from tkcore.evidence.explanation import explain
from tkcore.evidence.mined.ranking import RankingOptions
from tkcore.fragments.miners import MINERS
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.miner_comparison import MinerComparison, compare_miners
from tkcore.learning.experiments.sweep import DEFAULT_VALUES, Sweep, run_sweep
from tkcore.learning.settings import Settings
from tkcore.reading.read import check_alike, read_like, tree_like
from tkcore.trees.tree import Tree
from tkcore.trees.treebank import Treebank

# A row of the table of fragments: its class, its fragment and its tree.
FragmentKey = tuple[str, str, int]
Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]
_TREES_COMPARED = 200


def check_storable(settings: Settings) -> None:
    """The estimators take an infinite L, but a study is JSON, which has no such number."""
    values = settings.L.values() if isinstance(settings.L, Mapping) else [settings.L]
    if not all(map(math.isfinite, values)):
        raise InputError("a study cannot hold an infinite L; give a large number instead, such as 1000000")


class Annotation(NamedTuple):
    starred: bool = False
    note: str = ""


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What `train` makes and `load_study` reopens."""

    name: str
    experiment: Experiment
    sweep: Sweep | None = None
    annotations: Mapping[FragmentKey, Annotation] = field(default_factory=dict)
    created: datetime = field(default_factory=lambda: datetime.now(UTC))

    def __repr__(self) -> str:
        return f"<Study {self.name!r}: {len(self.experiment.bank)} trees, {len(self.fragments)} fragments>"

    @property
    def fragments(self) -> pd.DataFrame:
        """Every mined fragment, of both signs: class, fragment, weight, linear_weight, frequency, ...

        `tree` is the fragment's term in the kernel sum, counted from 0, or -1 for a flat feature. It is
        not `TreeKernel.tree`, which says which of an example's trees that term reads.
        """
        return self.experiment.fragments.copy()

    @property
    def scores(self) -> dict[str, dict[str, float]]:
        """Accuracy, macro_f1 and micro_f1 on unseen trees, for kernel, mlin, lopt and bow."""
        return {
            model: {name: float(getattr(scores, name)) for name in ("accuracy", "macro_f1", "micro_f1")}
            for model, scores in self.experiment.scores.items()
        }

    @property
    def split(self) -> str:
        """Which trees the scores come from, in words."""
        return self.experiment.split_description

    @property
    def warnings(self) -> list[str]:
        """What was skipped in reading, and what to bear in mind about the scores."""
        bank = self.experiment.bank
        return [*(f"Skipped {each}" for each in bank.skipped), *bank.warnings, *self.experiment.warnings]

    def predict(
        self,
        data: Treebank | Paths,
        *,
        encoding: str | None = None,
        format: str | None = None,
        progress: Progress | None = None,
    ) -> pd.DataFrame:
        """Classify a treebank as it is, or files, which are read as the study's own were.

        Returns one row for each tree: id, file, line, sentence and class. Skipped trees are warned of.
        `encoding` and `format` are as in `read`; by default the study's encoding, and any format.
        """
        progress = progress or Progress()
        bank = (
            data if isinstance(data, Treebank) else self._read(data, encoding, format, progress.part(0, 0.5))
        )
        for message in check_alike(self.experiment.bank, bank):
            warn(message, stacklevel=2)
        classes = self.experiment.predict(bank, progress.part(0 if bank is data else 0.5, 1, "Classifying"))
        places = [(each.file, each.line, " ".join(each.words)) for each in bank.contexts]
        table = pd.DataFrame(places, columns=["file", "line", "sentence"])
        table.insert(0, "id", bank.ids)
        return table.assign(**{"class": classes})

    def ranking(self, class_name: str, top: int = 20, *, against: bool = False) -> pd.DataFrame:
        """A class's best fragments in the dashboard's default order, with what held-out data say of them."""
        return self._evidence.ranking(class_name, RankingOptions(against)).top(top).reset_index(drop=True)

    def statistics(self, fragment: str, *, tree: int = 0) -> pd.DataFrame:
        """The rates of any fragment, mined or not, in each class. `tree` is as in `fragments`."""
        return self._evidence.statistics(fragment, tree)

    def concordance(self, fragment: str, *, tree: int = 0) -> pd.DataFrame:
        """Every match of any fragment, as keyword-in-context lines. `tree` is as in `fragments`."""
        return self._evidence.concordance(fragment, tree).lines()

    def explain(self, sentence: str | Tree, class_name: str | None = None) -> pd.DataFrame:
        """What adds up to a class's score (by default the predicted one's) for brackets or CoNLL-U."""
        if class_name is not None:
            self._evidence.check_class(class_name)
        explanation = explain(self.experiment, tree_like(self.experiment.bank, str(sentence)), 0, class_name)
        return explanation.ledger().assign(**{"class": explanation.label})

    def compare_miners(
        self, miners: Sequence[str] = tuple(MINERS), *, progress: Progress | None = None
    ) -> MinerComparison:
        """A `summary` of these miners on the same kernel SVMs, and the fragments that greedy `missed`."""
        return compare_miners(self.experiment, [miners] if isinstance(miners, str) else miners, progress)

    def with_L(self, L: float, *, progress: Progress | None = None) -> "Study":
        """A copy mined at another L, without training the kernel SVMs again."""
        return replace(self, experiment=self.experiment.at(L, progress))

    def with_sweep(
        self, values: Sequence[float] = DEFAULT_VALUES, n_jobs: int = -1, *, progress: Progress | None = None
    ) -> "Study":
        """A copy whose `sweep` holds the curves over these values of L."""
        return replace(self, sweep=run_sweep(self.experiment, values, n_jobs, progress))

    def with_note(
        self, class_name: str, fragment: str, note: str = "", *, starred: bool = False, tree: int = 0
    ) -> "Study":
        """A copy with this note and star on a fragment. `tree` is as in `fragments`."""
        self._evidence.check_class(class_name)
        self._evidence.check_tree(tree)
        key = class_name, self._evidence.spelling(str(fragment), tree), int(tree)
        return replace(self, annotations={**self.annotations, key: Annotation(bool(starred), note)})

    def was_trained_on(self, bank: Treebank, test: Treebank | None = None) -> bool:
        """Whether these are the study's trees and classes, as far as a spread of the trees can tell."""
        own, own_test = self.experiment.banks()
        if own.labels != bank.labels or len(own_test or ()) != len(test or ()):
            return False
        spread = range(0, len(own), max(1, len(own) // _TREES_COMPARED))
        return all(str(own.trees[place]) == str(bank.trees[place]) for place in spread)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.experiment)

    def _read(self, paths: Paths, encoding: str | None, format: str | None, progress: Progress) -> Treebank:
        bank = read_like(
            self.experiment.bank, paths, progress, labelled=False, encoding=encoding, format=format
        )
        for message in bank.warnings:
            warn(message, stacklevel=3)
        if bank.skipped:
            warn(f"{len(bank.skipped)} skipped, the first being {bank.skipped[0]}", stacklevel=3)
        return bank
