"""Set studies side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from tkcore.studies.study import Study

_FRAGMENT = ["class", "fragment", "tree"]


@dataclass(frozen=True)
class StudyComparison:
    """The columns `first` and `second` are the two studies.

    - `scores`: model, measure, first, second.
    - `settings`: setting, first, second, differs; the values are text.
    - `fragments`: class, fragment, first, second (weights, empty where not mined) and tree, for shared
      classes. Fragments of different terms of a kernel sum are different, however they are spelt.
    - `overlap`: class, both, only_first, only_second (numbers of fragments).
    - `same_test`: whether the scores come from the same trees, and so compare directly.
    """

    scores: pd.DataFrame
    settings: pd.DataFrame
    fragments: pd.DataFrame
    overlap: pd.DataFrame
    same_test: bool


def compare_studies(first: Study, second: Study) -> StudyComparison:
    """Two studies' scores, settings and fragments, side by side."""
    scores = _side_by_side(_scores(first), _scores(second), ["model", "measure"])
    settings = _side_by_side(_settings(first), _settings(second), ["setting"]).fillna("")
    settings["differs"] = settings["first"] != settings["second"]
    classes = [name for name in first.classes if name in second.classes]
    fragments = _side_by_side(_weights(first, classes), _weights(second, classes), _FRAGMENT)
    strength = fragments[["first", "second"]].astype(float).abs().max(axis=1)
    fragments = fragments.loc[strength.sort_values(ascending=False, kind="stable").index]
    fragments = fragments.sort_values("class", kind="stable", ignore_index=True)
    fragments = fragments[["class", "fragment", "first", "second", "tree"]]
    in_first, in_second = fragments["first"].notna(), fragments["second"].notna()
    places = pd.DataFrame({"both": in_first & in_second, "only_first": ~in_second, "only_second": ~in_first})
    overlap = places.groupby(fragments["class"]).sum().reset_index()
    return StudyComparison(scores, settings, fragments, overlap, _tested_on(first) == _tested_on(second))


def _side_by_side(
    first: Mapping[tuple[str, ...], Any], second: Mapping[tuple[str, ...], Any], names: list[str]
) -> pd.DataFrame:
    rows = [(*key, first.get(key), second.get(key)) for key in {**first, **second}]
    return pd.DataFrame(rows, columns=[*names, "first", "second"])


def _scores(study: Study) -> dict[tuple[str, ...], float]:
    figures = study.scores if study.model else {}
    return {(model, name): value for model, scores in figures.items() for name, value in scores.items()}


def _settings(study: Study) -> dict[tuple[str, ...], str]:
    pending: list[tuple[str, Any]] = [
        ("trees", len(study.bank)),
        ("classes", ", ".join(map(str, study.classes))),
        ("controls", study.work.controls or "none"),
    ]
    if model := study.model:
        pending += [
            ("split", study.split),
            ("sample", model.sample),
            *asdict(model.evaluation).items(),
        ]
        pending += model.settings.listed(study.bank.numeric).items()
    options = study.bank.options
    pending += (options.arguments() | {"where": list(map(str, options.where))}).items()
    settings: dict[tuple[str, ...], str] = {}
    for name, value in pending:
        if isinstance(value, Mapping):
            pending.extend((f"{name}: {key}", inner) for key, inner in value.items())
        elif isinstance(value, list | tuple) and any(isinstance(each, Mapping) for each in value):
            pending.extend((f"{name} {number}", each) for number, each in enumerate(value, 1))
        elif value is not None:
            settings[(name,)] = _as_text(value)
    return settings


def _as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_text, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _weights(study: Study, classes: Sequence[str]) -> dict[tuple[str, ...], float]:
    if study.model is None:
        return {}
    fragments = study.fragments
    return fragments[fragments["class"].isin(classes)].set_index(_FRAGMENT)["weight"].to_dict()


def _tested_on(study: Study) -> list[tuple[tuple[str, ...], str, str]]:
    if study.model is None:
        return []
    bank, labels = study.model.bank, study.model.bank.labels or []
    return sorted((bank.contexts[i].words, bank.ids[i], labels[i]) for i in study.model.evaluated)
