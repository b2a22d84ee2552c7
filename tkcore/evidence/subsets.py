"""The subsets of an experiment's trees that evidence is counted on."""

from typing import Literal, NamedTuple

import numpy as np

from tkcore.evidence.tally import Cells
from tkcore.learning.experiments.experiment import Experiment
from tkcore.reading.repeats import one_copy_each

SubsetName = Literal["all", "training", "held_out"]


class Subsets(NamedTuple):
    """`held_out` has only trees whose documents had no part in training. Unlabelled trees are in none."""

    all: Cells
    training: Cells
    held_out: Cells


def find_subsets(experiment: Experiment) -> Subsets:
    bank, train = experiment.bank, experiment.shown.train
    labels = np.array(bank.classes(), object)
    groups = None if bank.groups is None else np.array(bank.groups, object)
    test = experiment.shown.test[labels[experiment.shown.test] != ""]
    return Subsets(
        all=Cells.of(np.flatnonzero(labels != ""), labels, groups),
        training=Cells.of(train, labels, groups),
        held_out=_held_out(experiment, test, labels, groups),
    )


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
