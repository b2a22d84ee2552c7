"""Save, reopen and amend a study's file. `docs/study-format.md` describes what is in it."""

import hashlib
import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

from tkcore.common.atomic import already_exists, atomic_write, locked
from tkcore.common.errors import InputError
from tkcore.common.plain import without_nan
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.settings import Settings
from tkcore.patterns.pattern import Feature, FlatFeature, Fragment, QueryFeature
from tkcore.studies.storage.archive import Archive, Members, encode, open_archive, write_archive
from tkcore.studies.storage.deferred import Deferred
from tkcore.studies.storage.evidence import dump_known, load_known
from tkcore.studies.storage.experiment import dump_experiment, load_experiment
from tkcore.studies.storage.migrations import upgraded
from tkcore.studies.storage.settings import dump_settings, load_settings
from tkcore.studies.storage.sweep import dump_sweep, load_sweep
from tkcore.studies.storage.treebank import Later, dump_treebank, load_treebank
from tkcore.studies.study import Annotation, Study, Subject, check_storable

SUFFIX = ".study"
_ABOUT, _ANNOTATIONS, _SWEEP = "study.json", "annotations.json", "sweep.json.gz"
_TREEBANK, _MODEL_FOLDER, _MODEL = "treebank/", "model/", "model/model.json.gz"
_LISTS = "lists.json.gz"


@dataclass(frozen=True)
class Summary:
    """What a list of studies shows. It is read without opening the trees or the model."""

    name: str
    created: datetime
    trees: int
    classes: list[str]
    fragments: int
    split: str
    settings: Settings
    scores: dict[str, dict[str, float]]


def save_study(study: Study, path: str | os.PathLike[str], overwrite: bool = False) -> None:
    """Write `study` as one file at `path`, which is whole or absent whatever happens meanwhile.

    Raises `InputError` if it cannot be written, or if the file exists and `overwrite` is false.
    """
    path = Path(path)
    if not overwrite and path.exists():
        raise already_exists(path)
    check_storable(study.experiment.settings)
    members = _members(study)
    if overwrite and path.is_file():
        with locked(path):
            _write(path, members, overwrite)
    else:
        _write(path, members, overwrite)


def load_study(path: str | os.PathLike[str]) -> Study:
    """Reopen the study at `path`, with no retraining and without running any code from the file.

    Raises `InputError` if the file is damaged or from a newer version.
    """
    with open_archive(Path(path)) as archive:
        return read_study(upgraded(archive))


def load_for_listing(path: str | os.PathLike[str]) -> Study:
    """As `load_study`, for a command that soon ends. Its sentences stay in the file unless they are used."""

    def read_now(reader: Callable[[Members], list[Any]]) -> list[Any]:
        with open_archive(Path(path)) as archive:
            if experiment_fingerprint(archive) == fingerprint:
                return reader(upgraded(archive))
        raise InputError("another study replaced this one while it was being read; try again", str(path))

    with open_archive(Path(path)) as archive:
        fingerprint = experiment_fingerprint(archive)
        return read_study(upgraded(archive), later=lambda reader: Deferred(partial(read_now, reader)))


def read_experiment(members: Members, later: Later | None = None) -> Experiment:
    bank = load_treebank(members, _TREEBANK, later)
    return load_experiment(
        bank, members.value(_MODEL), lambda name: members.value(f"{_MODEL_FOLDER}{name}.npy")
    )


def read_study(members: Members, known: Study | None = None, later: Later | None = None) -> Study:
    """`known` has the same experiment, which is the slow part to read and to gather evidence for."""
    summary = read_summary(members)
    sweep = load_sweep(members.value(_SWEEP)) if _SWEEP in members.names else None
    study = known or _with_lists(Study(summary.name, read_experiment(members, later)), members)
    return replace(study, name=summary.name, sweep=sweep, notes=_read_notes(members), created=summary.created)


def _with_lists(study: Study, members: Members) -> Study:
    if _LISTS in members.names:
        study.evidence.known.add(load_known(members.value(_LISTS), study.experiment))
    return study


def read_summary(members: Members) -> Summary:
    about = members.value(_ABOUT)
    return Summary(
        name=str(about["name"]),
        created=datetime.fromisoformat(about["created"]).astimezone(),
        trees=int(about["trees"]),
        classes=[str(name) for name in about["classes"]],
        fragments=int(about["fragments"]),
        split=str(about["split"]),
        settings=load_settings(about["settings"]),
        scores={
            model: {name: math.nan if value is None else float(value) for name, value in scores.items()}
            for model, scores in about["scores"].items()
        },
    )


def experiment_fingerprint(archive: Archive) -> str:
    """The same for as long as only the name, the notes or the sweep change."""
    fixed = [item for item in archive.checksums.items() if item[0].startswith((_TREEBANK, _MODEL_FOLDER))]
    return hashlib.sha256(repr(sorted(fixed)).encode()).hexdigest()


def save_name(path: Path, name: str) -> None:
    _amend(path, _ABOUT, lambda members: members.value(_ABOUT) | {"name": name})


def save_annotation(
    path: Path, subject: Subject, *, starred: bool | None = None, note: str | None = None
) -> None:
    """Change a star, a note or both. What is left as None keeps its saved value."""

    def changed(members: Members) -> list[dict[str, Any]]:
        notes = _read_notes(members)
        old = notes.get(subject, Annotation())
        new = Annotation(
            old.starred if starred is None else bool(starred), old.note if note is None else note
        )
        return _dump_notes(notes | {subject: new})

    _amend(path, _ANNOTATIONS, changed)


def save_sweep(path: Path, swept: Study) -> None:
    """Add a study's sweep to its file, keeping any notes that were saved while it ran."""
    if (sweep := swept.sweep) is not None:
        _amend(path, _SWEEP, lambda _: dump_sweep(sweep), swept.created)


def _amend(
    path: Path, name: str, new_value: Callable[[Members], Any], created: datetime | None = None
) -> None:
    """A study of an earlier format is saved in today's.

    With `created`, the file must still hold the study of that date.
    """
    with locked(path):
        with open_archive(path) as archive:
            old = upgraded(archive)
            replaced = created is not None and read_summary(old).created != created
            members = {member: old.raw(member) for member in old.names}
            members[name] = encode(name, new_value(old))
        if replaced:
            raise InputError("another study replaced this one during the sweep; run it again", str(path))
        _write(path, members, overwrite=True)


def _write(path: Path, members: Mapping[str, bytes], overwrite: bool) -> None:
    with atomic_write(path, overwrite=overwrite) as file:
        write_archive(file, members)


def _members(study: Study) -> dict[str, bytes]:
    experiment = study.experiment
    described, arrays = dump_experiment(experiment)
    values = {
        _ABOUT: {
            "name": study.name,
            "created": study.created.isoformat(),
            "trees": len(experiment.bank),
            "classes": study.classes,
            "fragments": len(model.mined) if (model := experiment.shown.model) else 0,
            "split": experiment.split_description,
            "settings": dump_settings(study.settings),
            "scores": {name: without_nan(scores) for name, scores in study.scores.items()},
        },
        _ANNOTATIONS: _dump_notes(study.notes),
        **({} if study.sweep is None else {_SWEEP: dump_sweep(study.sweep)}),
        _MODEL: described,
        **{f"{_MODEL_FOLDER}{name}.npy": array for name, array in arrays.items()},
    }
    if lists := dump_known(study.evidence.known):
        values[_LISTS] = lists
    members = {name: encode(name, value) for name, value in values.items()}
    return members | dump_treebank(experiment.bank, _TREEBANK)


def _dump_notes(notes: Mapping[Subject, Annotation]) -> list[dict[str, Any]]:
    return [
        {"class": name, "feature": _dump_feature(feature), "starred": starred, "note": note}
        for (name, feature), (starred, note) in notes.items()
        if starred or note
    ]


def _read_notes(members: Members) -> dict[Subject, Annotation]:
    return {
        (str(entry["class"]), _load_feature(entry["feature"])): Annotation(
            bool(entry["starred"]), str(entry["note"])
        )
        for entry in members.value(_ANNOTATIONS)
    }


def _dump_feature(feature: Feature) -> dict[str, Any]:
    if isinstance(feature, FlatFeature):
        return {"kind": "flat", "text": feature.text}
    if isinstance(feature, QueryFeature):
        return {"kind": "query", "text": feature.text}
    return {"kind": "fragment", "text": feature.text, "term": feature.term, "gapped": feature.gapped}


def _load_feature(data: Mapping[str, Any]) -> Feature:
    if data["kind"] == "flat":
        return FlatFeature(str(data["text"]))
    if data["kind"] == "query":
        return QueryFeature(str(data["text"]))
    if data["kind"] == "fragment":
        return Fragment(str(data["text"]), int(data["term"]), bool(data["gapped"]))
    raise InputError(f"a note is about an unknown kind of thing, {data['kind']!r}")
