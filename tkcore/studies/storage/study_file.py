"""Save, reopen and amend a study's file. `docs/study-format.md` describes what is in it."""

import hashlib
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from tkcore.common.atomic import already_exists, atomic_write, locked
from tkcore.common.errors import InputError
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.experiments.sweep import Sweep
from tkcore.studies.storage.archive import Archive, encode, open_archive, write_archive
from tkcore.studies.storage.experiment import dump_experiment, load_experiment
from tkcore.studies.storage.sweep import dump_sweep, load_sweep
from tkcore.studies.storage.treebank import dump_treebank, load_treebank
from tkcore.studies.study import Annotation, FragmentKey, Study, check_storable

SUFFIX = ".study"
_ABOUT, _ANNOTATIONS, _SWEEP = "study.json", "annotations.json", "sweep.json.gz"
_TREEBANK, _MODEL_FOLDER, _MODEL = "treebank/", "model/", "model/model.json.gz"


@dataclass(frozen=True)
class Summary:
    """What a list of studies shows. It is read without opening the trees or the model."""

    name: str
    created: datetime
    trees: int
    classes: list[str]
    fragments: int
    split: str
    settings: dict[str, Any]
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
        return read_study(archive, read_experiment(archive))


def read_experiment(archive: Archive) -> Experiment:
    bank = load_treebank(archive, _TREEBANK)
    return load_experiment(bank, archive.value(_MODEL), archive.arrays(_MODEL_FOLDER))


def read_study(archive: Archive, experiment: Experiment) -> Study:
    """The study around an experiment that has been read already, which is the slow part."""
    summary = read_summary(archive)
    sweep = load_sweep(archive.value(_SWEEP)) if _SWEEP in archive.checksums else None
    return Study(summary.name, experiment, sweep, _read_annotations(archive), summary.created)


def read_summary(archive: Archive) -> Summary:
    about = archive.value(_ABOUT)
    return Summary(
        name=str(about["name"]),
        created=datetime.fromisoformat(about["created"]).astimezone(),
        trees=int(about["trees"]),
        classes=[str(name) for name in about["classes"]],
        fragments=int(about["fragments"]),
        split=str(about["split"]),
        settings=dict(about["settings"]),
        scores={
            model: {name: float(value) for name, value in scores.items()}
            for model, scores in about["scores"].items()
        },
    )


def experiment_fingerprint(archive: Archive) -> str:
    """The same for as long as only the name, the notes or the sweep change."""
    fixed = [item for item in archive.checksums.items() if item[0].startswith((_TREEBANK, _MODEL_FOLDER))]
    return hashlib.sha256(repr(sorted(fixed)).encode()).hexdigest()


def save_name(path: Path, name: str) -> None:
    _amend(path, _ABOUT, lambda archive: archive.value(_ABOUT) | {"name": name})


def save_annotation(
    path: Path, key: FragmentKey, *, starred: bool | None = None, note: str | None = None
) -> None:
    """Change a star, a note or both. What is left as None keeps its saved value."""

    def changed(archive: Archive) -> list[dict[str, Any]]:
        annotations = _read_annotations(archive)
        old = annotations.get(key, Annotation())
        new = Annotation(
            old.starred if starred is None else bool(starred), old.note if note is None else note
        )
        return _dump_annotations(annotations | {key: new})

    _amend(path, _ANNOTATIONS, changed)


def save_sweep(path: Path, study: Study, sweep: Sweep) -> None:
    """Add a sweep of `study` to its file, keeping any notes that were saved while it ran."""
    _amend(path, _SWEEP, lambda _: dump_sweep(sweep), study.created)


def _amend(
    path: Path, name: str, new_value: Callable[[Archive], Any], created: datetime | None = None
) -> None:
    """With `created`, the file must still hold the study of that date."""
    with locked(path):
        with open_archive(path) as archive:
            replaced = created is not None and read_summary(archive).created != created
            members = {member: archive.raw(member) for member in archive.checksums}
            members[name] = encode(name, new_value(archive))
        if replaced:
            raise InputError("another study replaced this one during the sweep; run it again", str(path))
        _write(path, members, overwrite=True)


def _write(path: Path, members: Mapping[str, bytes], overwrite: bool) -> None:
    with atomic_write(path, overwrite=overwrite) as file:
        write_archive(file, members)


def _members(study: Study) -> dict[str, bytes]:
    experiment = study.experiment
    model, arrays = dump_experiment(experiment)
    values = {
        _ABOUT: {
            "name": study.name,
            "created": study.created.isoformat(),
            "trees": len(experiment.bank),
            "classes": experiment.classes,
            "fragments": len(experiment.fragments),
            "split": experiment.split_description,
            "settings": experiment.settings.to_dict(),
            "scores": study.scores,
        },
        _ANNOTATIONS: _dump_annotations(study.annotations),
        **({} if study.sweep is None else {_SWEEP: dump_sweep(study.sweep)}),
        _MODEL: model,
        **{f"{_MODEL_FOLDER}{name}.npy": array for name, array in arrays.items()},
    }
    members = {name: encode(name, value) for name, value in values.items()}
    return members | dump_treebank(experiment.bank, _TREEBANK)


def _dump_annotations(annotations: Mapping[FragmentKey, Annotation]) -> list[dict[str, Any]]:
    return [
        {"class": name, "fragment": fragment, "tree": int(tree), "starred": starred, "note": note}
        for (name, fragment, tree), (starred, note) in annotations.items()
        if starred or note
    ]


def _read_annotations(archive: Archive) -> dict[FragmentKey, Annotation]:
    return {
        (str(entry["class"]), str(entry["fragment"]), int(entry["tree"])): Annotation(
            bool(entry["starred"]), str(entry["note"])
        )
        for entry in archive.value(_ANNOTATIONS)
    }
