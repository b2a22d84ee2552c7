"""The subsets of an experiment's trees that evidence is counted on."""

from functools import cached_property
from typing import Literal

import numpy as np

from tkcore.learning.experiments.experiment import Experiment
from tkcore.patterns.tally import Cells
from tkcore.reading.repeats import one_copy_each

SubsetName = Literal["all", "training", "held_out"]


class Subsets:
    """`held_out` has only trees whose documents had no part in training. Unlabelled trees are in none."""

    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment

    @cached_property
    def all(self) -> Cells:
        return Cells.of(np.flatnonzero(self._labels != ""), self._labels, self._groups)

    @cached_property
    def training(self) -> Cells:
        return Cells.of(self._experiment.shown.train, self._labels, self._groups)

    @cached_property
    def held_out(self) -> Cells:
        test = self._experiment.shown.test
        return _held_out(self._experiment, test[self._labels[test] != ""], self._labels, self._groups)

    @cached_property
    def _labels(self) -> np.ndarray:
        return np.array(self._experiment.bank.classes(), object)

    @cached_property
    def _groups(self) -> np.ndarray | None:
        groups = self._experiment.bank.groups
        return None if groups is None else np.array(groups, object)


def _held_out(
    experiment: Experiment, test: np.ndarray, labels: np.ndarray, groups: np.ndarray | None
) -> Cells:
    bank = experiment.bank
    if groups is not None:
        seen = set(groups[experiment.shown.train])
        test = test[np.array([group not in seen for group in groups[test]], bool)]
        cells = Cells.of(test, labels, groups)
        # A test file that names no documents is filed under its own name, but is not one text.
        named = any(groups[position] != bank.contexts[position].file for position in test)
        if named or len(set(cells.documents)) == len(cells.documents):
            return cells
    if groups is None and experiment.evaluation.copies_together:
        test = np.array(one_copy_each(bank, test.tolist()), np.int64)
    # Examples cut from one sentence are no more independent than the sentences of a document.
    if bank.units is not None and len({bank.units[position] for position in test}) < len(test):
        return Cells.of(test, labels, np.array(bank.units, object))
    return Cells.of(test, labels, None)
