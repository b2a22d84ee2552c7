"""What a study has besides its treebank, from format 2 to format 3."""

from functools import cache, partial
from typing import Any

import numpy as np

from tkcore.studies.storage.archive import Members
from tkcore.studies.storage.migrations.rewritten import Json, Makers, Rewritten

_MODEL, _EXAMPLES = "model/model.json.gz", "treebank/examples.json.gz"
_SUBTREES, _PRODUCTIONS, _SUBSEQUENCES = range(3)
_SHAPES = {"st": _SUBTREES, "sst": _PRODUCTIONS, "sst-leaves": _PRODUCTIONS}


def with_study_3(old: Members) -> Members:
    """The lists of format 2 only saved time, and only for the very program that wrote them."""
    if "study.json" not in old.names:
        return Rewritten(old, {"inputs.json": lambda: _inputs_3(old.value("inputs.json"))})
    read = cache(old.value)
    makers: Makers = {
        "study.json": partial(_about_3, read),
        "work.json": lambda: {"remarks": [_remark_3(read, each) for each in read("annotations.json")]},
        _MODEL: lambda: (
            {key: each for key, each in read(_MODEL).items() if key != "test_file_start"} | {"sample": None}
        ),
        "model/rows.npy": lambda: np.arange(read("study.json")["trees"]),
    }
    return Rewritten(old, makers, gone=("annotations.json", "lists.json.gz"))


def _about_3(read: Any) -> Json:
    """The warnings about the data stay with the model, where format 2 kept them."""
    about, model = read("study.json"), read(_MODEL)
    return dict(about) | {"test_start": model["test_file_start"], "warnings": []}


def _inputs_3(inputs: Json) -> Json:
    """Of a job. One that trains had its options at the top."""
    if "settings" not in inputs:
        return inputs
    options = {name: inputs[name] for name in ("settings", "evaluation", "tune")}
    return {"name": inputs["name"], "options": options}


def _remark_3(read: Any, entry: Json) -> Json:
    feature = entry["feature"]
    pattern = {"kind": feature["kind"], "text": feature["text"]}
    if feature["kind"] == "fragment":
        term, examples = read(_MODEL)["settings"]["kernel"]["terms"][feature["term"]], read(_EXAMPLES)
        kind = examples["kind"]
        if slot := term["tree"]:
            is_brackets = examples["options"]["sources"][slot]["written"] == "constituents"
            kind = "constituency" if is_brackets else "dependency"
        shape = _SUBSEQUENCES if feature["gapped"] else _SHAPES.get(term["name"], _SUBSEQUENCES)
        pattern |= {"layer": [slot, kind], "shape": shape}
    return {"label": entry["class"], "pattern": pattern, "starred": entry["starred"], "note": entry["note"]}
