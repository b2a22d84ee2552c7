"""The miners side by side on one trained model."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.common.errors import BudgetError
from tkcore.common.progress import Progress
from tkcore.common.runner import Workers
from tkcore.fragments.miners import MINERS
from tkcore.fragments.mining import FLAT
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.linearise.fragment_model import FRAGMENT_COLUMNS, lopt, mlin
from tkcore.learning.linearise.mined_features import MinedFeatures
from tkcore.learning.linearise.mined_svms import mine_again
from tkcore.trees.tree import Tree

_SUMMARY = ["miner", "fragments", "retained_norm", "mlin", "lopt", "seconds", "note"]


class MinerComparison(NamedTuple):
    """`missed` lists what the exact miner found and the greedy one did not, with its `rank` in its class."""

    summary: pd.DataFrame
    missed: pd.DataFrame


def compare_miners(
    experiment: Experiment, names: Sequence[str] = tuple(MINERS), progress: Progress | None = None
) -> MinerComparison:
    """Scores are accuracies on the first fold's test trees. A miner that meets its budget gets a note."""
    progress, linear_C = progress or Progress(), experiment.linearised().linear_C
    data, (fold, svms) = experiment.data, experiment.runs[0]
    training, held = data.take(fold.train), data.take(fold.test)
    rows, tables = [], {}
    for place, name in enumerate(names):
        top_k = experiment.settings.top_k if name == "number" else None
        settings = replace(experiment.settings, miner=name, top_k=top_k)
        stage = progress.part(place / len(names), (place + 1) / len(names), f"Mining: {MINERS[name].title}")
        start = time.perf_counter()
        try:
            parts = mine_again(data, svms, settings, -1, stage.part(0, 0.3))
        except BudgetError as error:
            rows.append({"miner": name, "seconds": time.perf_counter() - start, "note": error.reason})
            continue
        row = {"miner": name, "seconds": time.perf_counter() - start, "note": ""}
        harvest = MinedFeatures.of(settings.kernel_sum, parts)
        models = {
            "lopt": lopt(harvest, training, settings, Workers(), stage.part(0.3, 1).unnamed(), linear_C)
        }
        if settings.splits == 1:
            models["mlin"] = mlin(harvest)
        row |= {
            key: np.mean(model.decide(held.examples, -1).argmax(axis=1) == held.y)
            for key, model in models.items()
        }
        rows.append(
            row | {"fragments": harvest.sizes().sum(), "retained_norm": harvest.retained_norm().mean()}
        )
        if name in ("exact", "greedy"):
            tables[name] = models["lopt"].table(data.classes)
    missed = _missed(**tables) if len(tables) == 2 else pd.DataFrame(columns=[*FRAGMENT_COLUMNS, "rank"])
    return MinerComparison(pd.DataFrame(rows, columns=_SUMMARY), missed)


def _missed(exact: pd.DataFrame, greedy: pd.DataFrame) -> pd.DataFrame:
    def keys(table: pd.DataFrame) -> list[tuple[object, ...]]:
        features = zip(table["class"], table["tree"], table["fragment"], strict=True)
        return [(label, tree, name if tree == FLAT else Tree(name)) for label, tree, name in features]

    found = set(keys(greedy))
    ranked = exact.assign(rank=exact.groupby("class").cumcount() + 1)
    return ranked.loc[[key not in found for key in keys(exact)]].reset_index(drop=True)
