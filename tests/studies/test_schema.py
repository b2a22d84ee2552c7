"""Options and settings are stored by their annotated types."""

import json

import numpy as np
import pytest

from tkcore.formats.tables.label_table import LabelTable
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.labels.classes import ClassEdits
from tkcore.labels.filters import Filter
from tkcore.learning.folds import Evaluation
from tkcore.learning.settings import Settings
from tkcore.reading.options import ReadOptions
from tkcore.studies.storage.schema import dump, load
from tkcore.tasks.options import TaskOptions, Variant
from tkcore.views.replacements import Replacement, ReplacementTable
from tkcore.views.view import View

OPTIONS = ReadOptions(
    label="year",
    where=(Filter("genre", ("news", "1")), Filter("year", low=1580)),
    view=View(endings=("eth",), replacements=ReplacementTable("r.csv", (Replacement("tag", "A", "B", 2),))),
    task="variants",
    task_options=TaskOptions(variants=(Variant("a", "NP=x"), Variant("b", "VP=x"))),
    classes=ClassEdits(bins=(1400, 1700.5), rename={"-1": "a=b"}),
    label_table=LabelTable("labels.csv", {"sex": {"d1": "f"}}, "document"),
)
SETTINGS = Settings(
    KernelSum([TreeKernel("pt", lam=np.float32(0.5)), TreeKernel(tree=1)]), C={"a": 2}, seed=np.int64(3)
)


@pytest.mark.parametrize("value", [OPTIONS, ReadOptions(), SETTINGS, Settings(), Evaluation("cv", folds=3)])
def test_a_value_comes_back_as_it_was(value):
    stored = json.loads(json.dumps(dump(value, type(value))))
    assert load(stored, type(value)) == value


def test_what_is_given_loosely_is_stored_so_that_it_loads():
    assert load(dump(Evaluation(by_document=0), Evaluation), Evaluation).by_document is False


def test_a_field_that_is_missing_takes_its_default():
    assert load({"folds": 3}, Evaluation) == Evaluation(folds=3)


@pytest.mark.parametrize(
    "damage",
    [
        {"numeric": "no"},
        {"label": 5},
        {"source_names": "tree"},
        {"view": {"lemma": 1}},
        {"view": {"lemmas": True}},
        {"task": "no such task"},
        {"where": [{}]},
    ],
)
def test_damage_is_refused(damage):
    with pytest.raises(ValueError):
        load(damage, ReadOptions)
