"""An experiment as plain JSON and arrays, and back. docs/study-format.md describes both."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tkcore.common.errors import InputError
from tkcore.fragments.mining import FLAT
from tkcore.learning.experiments.experiment import CLASSIFIERS, Experiment, Run
from tkcore.learning.folds import Evaluation, Fold
from tkcore.learning.linearise.fragment_model import FragmentModel
from tkcore.learning.linearise.mined_features import MEASURES
from tkcore.learning.linearise.vectors import KERNEL_SCALE, FeatureSet
from tkcore.learning.settings import FEATURES, Settings
from tkcore.learning.svm.kernel_svm import KernelModel
from tkcore.learning.svm.linear_svm import LinearModel
from tkcore.trees.treebank import Treebank

Arrays = dict[str, NDArray[Any]]
_PLAIN = ("classes", "test_file_start", "split_description", "strategy", "warnings", "timings")
_BY_CLASS = ("bias", "norm", "least_margin", "median_margin")


def dump_table(table: pd.DataFrame) -> dict[str, list[Any]]:
    """Columns as lists, with None for a missing number."""
    return {str(name): [None if pd.isna(cell) else cell for cell in table[name].tolist()] for name in table}


def load_table(columns: Mapping[str, list[Any]]) -> pd.DataFrame:
    return pd.DataFrame(
        {name: [np.nan if cell is None else cell for cell in cells] for name, cells in columns.items()}
    )


def dump_experiment(experiment: Experiment) -> tuple[dict[str, Any], Arrays]:
    data = {name: getattr(experiment, name) for name in _PLAIN} | {
        "settings": experiment.settings.to_dict(),
        "evaluation": asdict(experiment.evaluation),
        "tuning": None if experiment.tuning is None else dump_table(experiment.tuning),
        "folds": len(experiment.runs),
        "classifiers": list(experiment.predictions),
        "model": None,
    }
    arrays: Arrays = {f"predicted-{name}": numbers for name, numbers in experiment.predicted.items()}
    for number, (fold, svms) in enumerate(experiment.runs):
        arrays |= {f"fold{number}-train": fold.train, f"fold{number}-test": fold.test}
        for part, svm in enumerate(svms):
            arrays |= {f"fold{number}-svm{part}-{name}": array for name, array in svm._asdict().items()}
    if model := experiment.model:
        linear_C = None if model.linear_C is None else model.linear_C.tolist()
        data["model"] = {"scale": model.scale, "features": model.features.names, "linear_C": linear_C}
        arrays |= {f"mined-{name}": model.mined[name].to_numpy() for name in model.mined}
        arrays |= {"model-trees": model.features.trees, "model-retained_norm": model.retained_norm}
        arrays |= {"model-weights": model.linear.weights, "model-bias": model.linear.bias}
    return data, arrays


def load_experiment(
    bank: Treebank, data: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> Experiment:
    try:
        return _Loader(bank, data, arrays).experiment()
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"the model's description is incomplete or malformed ({error!r})") from error


class _Loader:
    """Checks each array's type, shape and range, because compiled code trusts what it is given."""

    def __init__(self, bank: Treebank, data: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> None:
        self._bank, self._data, self._arrays = bank, data, arrays
        self._settings, self._classes = Settings.from_dict(data["settings"]), len(data["classes"])

    def experiment(self) -> Experiment:
        data = self._data
        runs = [self._run(f"fold{number}") for number in range(data["folds"])]
        if not runs or self._bank.labels is None or not set(data["classifiers"]) <= set(CLASSIFIERS):
            raise InputError("the model has no folds, no labels or unknown classifiers")
        tested = sum(len(run.fold.test) for run in runs)
        return Experiment(
            bank=self._bank,
            settings=self._settings,
            evaluation=Evaluation(**data["evaluation"]),
            runs=runs,
            model=data["model"] and self._model(data["model"]),
            predicted={
                name: self._indices(f"predicted-{name}", self._classes, tested)
                for name in data["classifiers"]
            },
            tuning=data["tuning"] and load_table(data["tuning"]),
            **{name: data[name] for name in _PLAIN},
        )

    def _run(self, fold: str) -> Run:
        train, test = (self._indices(f"{fold}-{side}", len(self._bank)) for side in ("train", "test"))
        return Run(
            Fold(train, test), [self._svm(f"{fold}-svm{part}") for part in range(self._settings.splits)]
        )

    def _svm(self, svm: str) -> KernelModel:
        support = self._indices(f"{svm}-support", len(self._bank))
        coefficients = self._numbers(f"{svm}-coefficients", self._classes, len(support))
        return KernelModel(
            support, coefficients, *(self._numbers(f"{svm}-{name}", self._classes) for name in _BY_CLASS)
        )

    def _model(self, model: Mapping[str, Any]) -> FragmentModel:
        kernel, names = self._settings.kernel_sum, model["features"]
        trees = self._indices(
            "model-trees", len(kernel.terms), len(names), lowest=FLAT if kernel.vector else 0
        )
        is_sound = (np.diff(trees) >= 0).all() and all(isinstance(name, str) for name in names)
        if not is_sound or model["scale"] not in (*FEATURES, KERNEL_SCALE):
            raise InputError("the model's list of features is malformed")
        classes = self._indices("mined-class", self._classes)
        mined = {
            "class": classes,
            "column": self._indices("mined-column", len(names), len(classes)),
            "weight": self._numbers("mined-weight", len(classes)),
            "entry": self._numbers("mined-entry", len(classes), finite=False),
        } | {name: self._indices(f"mined-{name}", 1 << 62, len(classes)) for name in ("frequency", *MEASURES)}
        weights = self._numbers("model-weights", len(names), self._classes)
        return FragmentModel(
            FeatureSet(kernel, trees, names),
            model["scale"],
            LinearModel(weights, self._numbers("model-bias", self._classes)),
            pd.DataFrame(mined),
            self._numbers("model-retained_norm", self._classes),
            model["linear_C"] and np.array(model["linear_C"], np.float64).reshape(self._classes),
        )

    def _indices(self, name: str, limit: int, length: int | None = None, lowest: int = 0) -> NDArray[Any]:
        array = self._arrays[name]
        is_list = array.dtype.kind in "iu" and array.ndim == 1 and length in (None, len(array))
        if not is_list or not ((array >= lowest) & (array < limit)).all():
            raise InputError(f"the array {name} has the wrong type or length, or a value out of range")
        return array.astype(np.int64)

    def _numbers(self, name: str, *shape: int, finite: bool = True) -> NDArray[Any]:
        array = self._arrays[name]
        if (
            array.dtype.kind != "f"
            or array.shape != shape
            or (np.isnan(array) | (finite & np.isinf(array))).any()
        ):
            raise InputError(f"the array {name} has the wrong type or shape, or a value that is not a number")
        return np.array(array, np.float64, order="C")
