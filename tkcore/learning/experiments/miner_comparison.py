"""The miners side by side on one trained model."""

import time
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from tkcore.common.errors import BudgetError
from tkcore.common.runner import Runner
from tkcore.fragments.miners import MINERS
from tkcore.kernels.kernel import VECTOR_TERM
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.linearise.fragment_model import FRAGMENT_COLUMNS, linear_models
from tkcore.learning.linearise.mined_svms import mine_again
from tkcore.trees.tree import Tree

_SUMMARY = ["miner", "fragments", "retained_norm", "mlin", "lopt", "seconds", "note"]


class MinerComparison(NamedTuple):
    """The miners side by side, and what the greedy one `missed` of the exact one's, with its `rank`."""

    summary: pd.DataFrame
    missed: pd.DataFrame


def compare_miners(experiment: Experiment, names: Sequence[str], runner: Runner) -> MinerComparison:
    """Scores are the outcome's merit on the shown fold's test trees. A miner over its budget gets a note."""
    linear_C, data, fold = experiment.linearised().linear_C, experiment.data, experiment.shown
    training, held = data.take(fold.train), data.take(fold.test)
    rows, tables = [], {}
    for name, stage in zip(names, runner.equal_parts(len(names)), strict=True):
        top_k = experiment.settings.top_k if name == "number" else None
        settings = replace(experiment.settings, miner=name, top_k=top_k)
        stage = stage.part(0, 1, f"Mining: {MINERS[name].title}")
        start = time.perf_counter()
        try:
            mined = mine_again(data, fold.svms, settings, stage.part(0, 0.3))
        except BudgetError as error:
            rows.append({"miner": name, "seconds": time.perf_counter() - start, "note": error.reason})
            continue
        row = {"miner": name, "seconds": time.perf_counter() - start, "note": ""}
        models = linear_models(mined, training, settings, stage.part(0.3, 1).unnamed(), linear_C)
        for key, model in models.items():
            predicted = data.outcome.predict(model.decide(held.examples, stage.muted()))
            row[key] = data.outcome.merit(held.y, predicted)
        found = models["lopt"]
        rows.append(row | {"fragments": len(found.mined), "retained_norm": found.retained_norm.mean()})
        if name in ("exact", "greedy"):
            tables[name] = found.table(data.outcome.names)
    missed = _missed(**tables) if len(tables) == 2 else pd.DataFrame(columns=[*FRAGMENT_COLUMNS, "rank"])
    return MinerComparison(pd.DataFrame(rows, columns=_SUMMARY), missed)


def _missed(exact: pd.DataFrame, greedy: pd.DataFrame) -> pd.DataFrame:
    def keys(table: pd.DataFrame) -> list[tuple[object, ...]]:
        rows = table[["class", "tree", "fragment"]].itertuples(index=False)
        return [(label, term, text if term == VECTOR_TERM else Tree(text)) for label, term, text in rows]

    found = set(keys(greedy))
    ranked = exact.assign(rank=exact.groupby("class").cumcount() + 1)
    return ranked.loc[[key not in found for key in keys(exact)]].reset_index(drop=True)
