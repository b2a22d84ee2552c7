"""Work out the usual lists during training, so that they are saved with the study and open at once.

A small study's take no time worth saving, and are left until they are asked for.
"""

from itertools import product

import pandas as pd

from tkcore.analysis.evidence import Evidence
from tkcore.common.runner import Runner
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.listing.ranking import RankingOptions
from tkcore.reading.treebank import Treebank

MANY_TREES = 2500
# The time to rank the model's fragments grows with their number, and a class counts as some more.
MANY_FRAGMENTS, FRAGMENTS_FOR_A_CLASS = 40_000, 300
# As many of the model's first entries as the overview and the report show, by whether they are against.
_MODEL_CARDS = {False: 8, True: 2}
_MOST_CLASSES_WITH_CARDS = 50


def has_slow_findings(bank: Treebank) -> bool:
    return len(bank) >= MANY_TREES


def has_slow_model_lists(experiment: Experiment) -> bool:
    model = experiment.shown.model
    for_classes = FRAGMENTS_FOR_A_CLASS * len(experiment.outcome)
    return model is not None and len(model.mined) + for_classes >= MANY_FRAGMENTS


def list_findings(evidence: Evidence, runner: Runner) -> None:
    """Test, and list each class's constructions. It takes no model."""
    evidence.findings.test_now(runner.part(0, 0.8))
    evidence.findings.design()
    for label in runner.part(0.8, 1).track(evidence.classes):
        evidence.findings.entries(label)


def complete_findings(evidence: Evidence, runner: Runner) -> None:
    """All the other lists of findings, and every card. A card says whether its fragment was mined."""
    findings, tables = evidence.findings, []
    for label, against in runner.track(list(product(evidence.classes, (False, True)))):
        findings.notes(label, against=against)
        tables += [findings.entries(label, against=against, words=words) for words in (False, True)]
    if len(evidence.classes) <= _MOST_CLASSES_WITH_CARDS and evidence.known.heads:
        for against, top in _MODEL_CARDS.items():
            tables.append(evidence.heads.entries(evidence.classes, top, RankingOptions(against)))
    evidence.cards.describe(pd.concat([table[["class", "feature"]] for table in tables]))


def list_model(evidence: Evidence, runner: Runner) -> None:
    lists = list(product(evidence.classes, map(RankingOptions, (False, True))))
    # The first head would rank them all, with no chance to cancel.
    for label, options in runner.part(0, 0.6).track(lists):
        evidence.mined_list.ranking(label, options)
    for label, options in runner.part(0.6, 1).track(lists):
        evidence.heads.of(label, 1, options)
