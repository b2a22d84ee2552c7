"""From format 1 to format 2."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from tkcore.studies.storage.archive import Members
from tkcore.studies.storage.migrations.rewritten import Json, Makers, Rewritten

_MODEL = "model/model.json.gz"


def from_version_1(old: Members) -> Members:
    read = cache(old.value)
    makers: Makers = {}
    for name in old.names:
        if name.endswith("examples.json.gz"):
            folder = name.removesuffix("examples.json.gz")
            makers[name] = partial(_examples_2, read, folder)
            makers[folder + "sentences.json.gz"] = partial(_sentences_2, read, folder)
    for name in {"study.json", "inputs.json"} & set(old.names):
        makers[name] = partial(_with_settings_2, read, name)
    if "annotations.json" in old.names:
        makers["annotations.json"] = lambda: list(map(_annotation_2, read("annotations.json")))
    if _MODEL in old.names:
        makers[_MODEL] = partial(_model_2, read)
    gone = [
        name for name in old.names if name.startswith(("model/predicted-", "model/mined-", "model/model-"))
    ]
    folds = sum(name.startswith("model/fold") and name.endswith("-test.npy") for name in old.names)
    for name in gone:
        array = name.removeprefix("model/").replace("model-trees", "model-terms")
        if array.startswith("predicted-"):
            makers |= {
                f"model/fold{n}-{array}": partial(_predicted_2, read, name, n, folds) for n in range(folds)
            }
        else:
            makers[f"model/fold0-{array}"] = partial(read, name)
    return Rewritten(old, makers, gone)


def _sentence_keys(read: Callable[[str], Any], folder: str) -> list[tuple[int, str | None]]:
    """Format 1 wrote alike sentences on one line once, though each whole sentence is one of its own."""
    examples, numbers = read(folder + "examples.json.gz"), read(folder + "contexts.json.gz")["sentence"]
    names = examples["ids"] if examples["units"] is None else [None] * len(numbers)
    return list(zip(numbers, names, strict=True))


def _examples_2(read: Callable[[str], Any], folder: str) -> Json:
    examples: Json = read(folder + "examples.json.gz")
    rows: dict[object, int] = {}
    options = examples["options"]
    return examples | {
        "sentence_rows": [rows.setdefault(key, len(rows)) for key in _sentence_keys(read, folder)],
        "markup": 0,
        "options": options
        | {
            "numeric": False,
            "document": None,
            "where": [],
            "separators": {},
            "task_options": options["task_options"] | {"variants": [], "surrounding_clause": False},
            "view": options["view"]
            | {"separators": "", "annotated_tags": False, "starred_empty": False}
            | {"coarse_tags": False, "endings": [], "replacements": None},
            "label_table": options["label_table"] and options["label_table"] | {"ids_of": "any"},
            "classes": options["classes"] | {"whole": None, "mostly_plain": False},
        },
    }


def _sentences_2(read: Callable[[str], Any], folder: str) -> Json:
    """Format 1 kept neither metadata nor annotation: only where each sentence was, and its document."""
    places, keys = read(folder + "contexts.json.gz")["sentences"], _sentence_keys(read, folder)
    groups = read(folder + "examples.json.gz")["groups"] or [None] * len(keys)
    documents = dict(zip(keys, groups, strict=True))
    nothing = [None] * len(documents)
    no_mappings: Json = {"keys": [], "values": [], "rows": [[]] * len(documents)}
    return {
        "file": [places[number][0] for number, _ in documents],
        "line": [places[number][1] for number, _ in documents],
        "id": [name for _, name in documents],
        "document": list(documents.values()),
        "metadata": no_mappings,
        "trees": no_mappings,
    } | dict.fromkeys(("dependencies", "vector", "frames", "relation"), nothing)


def _with_settings_2(read: Callable[[str], Any], name: str) -> Json:
    data: Json = read(name)
    newer: dict[str, Callable[[Json], Json]] = {"settings": _settings_2, "evaluation": _evaluation_2}
    return data | {key: migrate(data[key]) for key, migrate in newer.items() if key in data}


def _evaluation_2(evaluation: Json) -> Json:
    return evaluation | {"copies_together": False}


def _settings_2(settings: Mapping[str, Any]) -> Json:
    """Format 1 wrote a single kernel as a name, with its decay beside it."""
    decay = {name: settings[name] for name in ("lam", "mu", "gaps")}
    kernel = settings["kernel"]
    if isinstance(kernel, str):
        term = {"name": kernel, **decay, "normalize": True, "tree": 0, "weight": 1.0}
        kernel = {"terms": [term], "vector": None, "vector_weight": 1.0, "degree": 3}
    return {name: value for name, value in settings.items() if name not in decay} | {
        "kernel": kernel,
        "epsilon": 0.1,
    }


def _annotation_2(entry: Json) -> Json:
    is_flat = entry["tree"] == -1
    feature = {"kind": "flat"} if is_flat else {"kind": "fragment", "term": entry["tree"], "gapped": False}
    subject = {"class": entry["class"], "feature": feature | {"text": entry["fragment"]}}
    return subject | {"starred": entry["starred"], "note": entry["note"]}


def _model_2(read: Callable[[str], Any]) -> Json:
    """Format 1 kept the linear model of the first fold only, and the warnings of reading apart."""
    data, examples = dict(read(_MODEL)), read("treebank/examples.json.gz")
    return data | {
        "outcome": {"kind": "classes", "names": data.pop("classes"), "background": examples["background"]},
        "settings": _settings_2(data["settings"]),
        "evaluation": _evaluation_2(data["evaluation"]),
        "folds": [
            {"model": model, "inner": 0} for model in [data.pop("model"), *[None] * (data["folds"] - 1)]
        ],
        "warnings": [*examples["warnings"], *data["warnings"]],
    }


def _predicted_2(read: Callable[[str], Any], name: str, fold: int, folds: int) -> np.ndarray:
    """Format 1 held every fold's predictions in one array."""
    ends = np.cumsum([len(read(f"model/fold{number}-test.npy")) for number in range(folds)])
    return np.split(read(name), ends[:-1])[fold]
