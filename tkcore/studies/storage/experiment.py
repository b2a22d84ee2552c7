"""An experiment as plain JSON and arrays, and back. docs/study-format.md describes both."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tkcore.common.errors import InputError
from tkcore.labels.outcomes import Classes, Numbers, Outcome
from tkcore.learning.experiments.experiment import CLASSIFIERS, Experiment, FoldResult
from tkcore.learning.folds import Evaluation
from tkcore.learning.linearise.fragment_model import FragmentModel
from tkcore.learning.linearise.vectors import KERNEL_SCALE, FeatureSet
from tkcore.learning.settings import FEATURES, Settings
from tkcore.learning.svm.kernel_svm import KernelModel
from tkcore.learning.svm.linear_svm import LinearModel
from tkcore.reading.parts import Parts
from tkcore.studies.storage.schema import dump, load
from tkcore.studies.storage.tables import dump_table, load_table

Arrays = dict[str, NDArray[Any]]
_MINED_COUNTS = ("frequency", "size", "depth", "word_count")
_SVM_FIGURES = ("bias", "norm", "least_margin", "median_margin")


def dump_experiment(experiment: Experiment) -> tuple[dict[str, Any], Arrays]:
    data = {
        "outcome": _dump_outcome(experiment.outcome),
        "settings": dump(experiment.settings, Settings),
        "evaluation": dump(experiment.evaluation, Evaluation),
        "folds": [
            {"model": fold.model and _describe_model(fold.model), "inner": len(fold.inner)}
            for fold in experiment.folds
        ],
        "classifiers": list(experiment.predictions),
        "sample": experiment.sample,
        "tuning": None if experiment.tuning is None else dump_table(experiment.tuning),
        "split_description": experiment.split_description,
        "strategy": experiment.strategy,
        "warnings": experiment.warnings,
        "timings": experiment.timings,
    }
    arrays = {
        f"fold{number}-{name}": array
        for number, fold in enumerate(experiment.folds)
        for name, array in _fold_arrays(fold).items()
    }
    return data, arrays | {"rows": experiment.rows}


def _dump_outcome(outcome: Outcome) -> dict[str, Any]:
    if isinstance(outcome, Numbers):
        return {"kind": "numbers", "centre": outcome.centre, "spread": outcome.spread}
    return {"kind": "classes", "names": outcome.names, "background": outcome.background}


def _load_outcome(data: Mapping[str, Any]) -> Outcome:
    if data["kind"] == "numbers":
        return Numbers(float(data["centre"]), float(data["spread"]))
    if data["kind"] != "classes":
        raise InputError(f"its outcome is of an unknown kind, {data['kind']!r}")
    return Classes(tuple(data["names"]), data["background"])


def _describe_model(model: FragmentModel) -> dict[str, Any]:
    linear_C = None if model.linear_C is None else model.linear_C.tolist()
    return {"scale": model.scale, "features": model.features.texts, "linear_C": linear_C}


def _fold_arrays(fold: FoldResult) -> Arrays:
    arrays: Arrays = {"train": fold.train, "test": fold.test}
    arrays |= {f"predicted-{name}": numbers for name, numbers in fold.predicted.items()}
    for part, svm in enumerate(fold.svms):
        arrays |= {f"svm{part}-{name}": array for name, array in svm._asdict().items()}
    for number, inner in enumerate(fold.inner):
        arrays |= {f"inner{number}-{name}": array for name, array in _fold_arrays(inner).items()}
    if model := fold.model:
        mined = ("class", "column", "weight", "entry", *_MINED_COUNTS)
        arrays |= {f"mined-{name}": model.mined[name].to_numpy() for name in mined}
        arrays |= {"model-terms": model.features.terms, "model-retained_norm": model.retained_norm}
        arrays |= {"model-weights": model.linear.weights, "model-bias": model.linear.bias}
    return arrays


class ExperimentReader:
    """A reader of one model. It checks each `array`'s type, shape and range, which compiled code trusts."""

    def __init__(self, parts: Parts, data: Mapping[str, Any], array: Callable[[str], NDArray[Any]]) -> None:
        self._data, self._array = data, array
        self._rows = self._indices("rows", len(parts.bank))
        if (np.diff(self._rows) <= 0).any():
            raise InputError("the model's examples are out of order")
        self._parts = parts.take(self._rows)
        self._bank = bank = self._parts.bank
        self._settings = load(data["settings"], Settings)
        self._outcome = _load_outcome(data["outcome"])
        if isinstance(self._outcome, Numbers) != bank.numeric:
            raise InputError("its labels and its outcome are of different kinds")
        self._classes = len(self._outcome)

    def experiment(self) -> Experiment:
        data = self._data
        if not data["folds"] or self._bank.labels is None or not set(data["classifiers"]) <= set(CLASSIFIERS):
            raise InputError("the model has no folds, no labels or unknown classifiers")
        return Experiment(
            bank=self._bank,
            outcome=self._outcome,
            settings=self._settings,
            evaluation=load(data["evaluation"], Evaluation),
            folds=[
                self._fold(f"fold{number}", fold["model"], fold["inner"])
                for number, fold in enumerate(data["folds"])
            ],
            test_file_start=self._parts.test_start,
            rows=self._rows,
            sample=load(data["sample"], int | None),  # type: ignore[arg-type]
            split_description=data["split_description"],
            strategy=data["strategy"],
            warnings=list(data["warnings"]),
            tuning=data["tuning"] and load_table(data["tuning"]),
            timings=dict(data["timings"]),
        )

    def _fold(self, fold: str, model: Mapping[str, Any] | None, inner: int = 0) -> FoldResult:
        train, test = (self._indices(f"{fold}-{side}", len(self._bank)) for side in ("train", "test"))
        svms = [self._svm(f"{fold}-svm{part}") for part in range(self._settings.splits)]
        predicted = {
            name: self._predicted(f"{fold}-predicted-{name}", len(test)) for name in self._data["classifiers"]
        }
        folds = [self._fold(f"{fold}-inner{number}", None) for number in range(inner)]
        linear = None if model is None else self._model(fold, model)
        return FoldResult(train, test, svms, predicted, linear, folds)

    def _predicted(self, name: str, length: int) -> NDArray[Any]:
        if self._bank.numeric:
            return self._numbers(name, length)
        return self._indices(name, self._classes, length)

    def _svm(self, svm: str) -> KernelModel:
        support = self._indices(f"{svm}-support", len(self._bank))
        coefficients = self._numbers(f"{svm}-coefficients", self._classes, len(support))
        figures = {name: self._numbers(f"{svm}-{name}", self._classes) for name in _SVM_FIGURES}
        return KernelModel(support, coefficients, **figures)

    def _model(self, fold: str, model: Mapping[str, Any]) -> FragmentModel:
        kernel, texts = self._settings.kernel, model["features"]
        allowed = kernel.term_numbers
        terms = self._indices(f"{fold}-model-terms", allowed.stop, len(texts), lowest=allowed.start)
        is_sound = (np.diff(terms) >= 0).all() and all(isinstance(text, str) for text in texts)
        if not is_sound or model["scale"] not in (*FEATURES, KERNEL_SCALE):
            raise InputError("the model's list of features is malformed")
        weights = self._numbers(f"{fold}-model-weights", len(texts), self._classes)
        return FragmentModel(
            FeatureSet(kernel, terms, texts),
            model["scale"],
            LinearModel(weights, self._numbers(f"{fold}-model-bias", self._classes)),
            self._mined(f"{fold}-mined", len(texts)),
            self._numbers(f"{fold}-model-retained_norm", self._classes),
            model["linear_C"] and np.array(model["linear_C"], np.float64).reshape(self._classes),
        )

    def _mined(self, mined: str, columns: int) -> pd.DataFrame:
        classes = self._indices(f"{mined}-class", self._classes)
        table = {
            "class": classes,
            "column": self._indices(f"{mined}-column", columns, len(classes)),
            "weight": self._numbers(f"{mined}-weight", len(classes)),
            "entry": self._numbers(f"{mined}-entry", len(classes), finite=False),
        }
        counts = {name: self._indices(f"{mined}-{name}", 1 << 62, len(classes)) for name in _MINED_COUNTS}
        return pd.DataFrame(table | counts)

    def _indices(self, name: str, limit: int, length: int | None = None, lowest: int = 0) -> NDArray[Any]:
        array = self._array(name)
        is_list = array.dtype.kind in "iu" and array.ndim == 1 and length in (None, len(array))
        if not is_list or not ((array >= lowest) & (array < limit)).all():
            raise InputError(f"the array {name} has the wrong type or length, or a value out of range")
        return array.astype(np.int64)

    def _numbers(self, name: str, *shape: int, finite: bool = True) -> NDArray[Any]:
        array = self._array(name)
        is_table = array.dtype.kind == "f" and array.shape == shape
        if not is_table or (np.isnan(array) | (finite & np.isinf(array))).any():
            raise InputError(f"the array {name} has the wrong type or shape, or a value that is not a number")
        return np.array(array, np.float64, order="C")
