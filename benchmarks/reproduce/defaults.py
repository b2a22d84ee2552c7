"""What `tkcore train` scores with its default settings, what flat features add, and the chain."""

from functools import cache, partial
from pathlib import Path
from typing import Any

from benchmarks.harness import print_table
from benchmarks.reproduce import data
from benchmarks.reproduce.output import percent, with_cpu_seconds
from tkcore.reading.read import read
from tkcore.reading.treebank import Treebank
from tkcore.studies.chain import Chain
from tkcore.studies.study import Study, train
from tkcore.tasks.frames import ARGUMENT

_PARTS = 10
_CANDIDATES, _CANDIDATE_PARTS = 100_000, 20


def run_relations(folder: Path) -> None:
    scores = _train(*data.relations()).trained().scores
    rows = [(name, percent(score.micro_f1), percent(score.accuracy)) for name, score in scores.items()]
    print_table(("Model", "Micro-F1 without Other", "Accuracy"), rows)


def run_roles(folder: Path) -> None:
    rows = []
    for name, flat_features in (("AST_m", False), ("AST_m and flat features", True)):
        study, seconds = with_cpu_seconds(partial(_role_model, flat_features))
        scores = study.trained().scores["lopt"]
        rows.append((name, percent(scores.accuracy), percent(scores.macro_f1), round(seconds)))
    print_table(("Features", "LOpt accuracy", "Macro-F1", "CPU seconds"), rows)


def run_chain(folder: Path) -> None:
    candidates = read(data.role_file("train"), task="boundaries", nearby_candidates=True, flat_features=True)
    boundaries = _train(data.sample(candidates, _CANDIDATES), data.role_file("test"), splits=_CANDIDATE_PARTS)
    result = Chain(boundaries, _role_model(True)).label_files(data.role_file("test"))
    assert result.scores is not None
    measures = ("precision", "recall", "f1")
    found = {
        "candidates, one by one": boundaries.trained().scores["lopt"].per_class.loc[ARGUMENT],
        "chain, boundaries": result.scores["boundaries"],
        "chain, boundaries and roles": result.scores["labelled"],
    }
    rows = [(name, *(percent(scores[measure]) for measure in measures)) for name, scores in found.items()]
    print_table(("Scored on", *measures), rows)
    result.arguments.to_csv(folder / "chain-arguments.csv", index=False)


@cache
def _role_model(flat_features: bool) -> Study:
    """Cached, because the chain needs one of the models that `run_roles` trains."""
    return _train(*data.roles(flat_features=flat_features), splits=_PARTS)


def _train(bank: Treebank, test: Treebank | Path, **settings: Any) -> Study:
    return train(bank, test, n_jobs=1, **settings)
