"""For classes: accuracy, precision, recall, F1 and confusion. For numbers: error and correlation."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tkcore.common.jit import Flags, Floats
from tkcore.labels.outcomes import Classes, correlation


@dataclass(frozen=True)
class Scores:
    """A classifier's scores, from 0 to 1. `confusion` has true classes down, and predicted ones across."""

    accuracy: float
    macro_f1: float
    micro_f1: float
    per_class: pd.DataFrame
    confusion: pd.DataFrame

    def figures(self) -> dict[str, float]:
        return {"accuracy": self.accuracy, "macro_f1": self.macro_f1, "micro_f1": self.micro_f1}


def numeric_figures(truth: Any, predicted: Any, prefix: str = "") -> dict[str, float]:
    """The mean absolute error, in the outcome's own unit, and Pearson's correlation."""
    truth, predicted = np.asarray(truth, np.float64), np.asarray(predicted, np.float64)
    error = float(np.abs(truth - predicted).mean())
    return {f"{prefix}error": error, f"{prefix}correlation": correlation(truth, predicted)}


def _ratio(part: Any, whole: Any) -> Floats:
    return np.divide(part, whole, out=np.zeros(np.shape(part)), where=np.asarray(whole) > 0)


def f1_by_class(truth: Flags, predicted: Flags) -> Floats:
    """From examples-by-classes tables of yes and no."""
    return _ratio(2 * (truth & predicted).sum(axis=0), truth.sum(axis=0) + predicted.sum(axis=0))


def score(truth: Sequence[str], predicted: Sequence[str], outcome: Classes) -> Scores:
    """Macro-F1 averages over the classes that occur or are predicted. Micro-F1 leaves out the background."""
    names = pd.Index(sorted({*outcome.names, *truth}), dtype=object)
    cells = names.get_indexer(np.asarray(truth, object)) * len(names)
    cells += names.get_indexer(np.asarray(predicted, object))
    confusion = np.bincount(cells, minlength=len(names) ** 2).reshape(len(names), -1)
    right, support, claimed = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    f1, counted = _ratio(2 * right, support + claimed), names != outcome.background
    columns = {"precision": _ratio(right, claimed), "recall": _ratio(right, support), "f1": f1}
    return Scores(
        accuracy=float(right.sum() / len(truth)),
        macro_f1=float(f1[support + claimed > 0].mean()),
        micro_f1=float(_ratio(2 * right[counted].sum(), (support + claimed)[counted].sum())),
        per_class=pd.DataFrame({**columns, "support": support}, index=names),
        confusion=pd.DataFrame(confusion, index=names, columns=names),
    )
