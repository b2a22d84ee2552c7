"""The inputs of the long jobs, in a form that can be kept on disk and run again after a restart."""

import os
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from tkcore.common.progress import Progress
from tkcore.formats.corpus import Corpus, TextOptions, read_corpus
from tkcore.formats.sources import Source, Upload
from tkcore.learning.experiment import check_choices, run_experiment
from tkcore.learning.settings import Settings
from tkcore.learning.splits import Evaluation
from tkcore.studies.archive import Archive, encode
from tkcore.studies.stored_treebank import dump_treebank, load_treebank
from tkcore.studies.study import Study, check_storable
from tkcore.tasks.reading import check_alike
from tkcore.trees.treebank import Treebank

_INPUTS = "inputs.json"


@dataclass(frozen=True)
class Training:
    name: str
    bank: Treebank
    test: Treebank | None
    settings: Settings
    evaluation: Evaluation
    tune: bool = False

    def __post_init__(self) -> None:
        check_storable(self.settings)
        check_choices(self.settings, self.evaluation, has_test=self.test is not None, tune=self.tune)

    def run(self, progress: Progress | None = None, n_jobs: int = -1, client: Any = None) -> Study:
        doubts = [] if self.test is None else check_alike(self.bank, self.test)
        experiment = run_experiment(
            self.bank,
            self.settings,
            self.evaluation,
            self.test,
            tune=self.tune,
            n_jobs=n_jobs,
            client=client,
            progress=progress,
        )
        return Study(self.name, replace(experiment, warnings=[*doubts, *experiment.warnings]))

    def dump(self) -> dict[str, bytes]:
        inputs = {
            "name": self.name,
            "has_test": self.test is not None,
            "settings": self.settings.to_dict(),
            "evaluation": asdict(self.evaluation),
            "tune": self.tune,
        }
        test = {} if self.test is None else dump_treebank(self.test, "test/")
        return {_INPUTS: encode(_INPUTS, inputs)} | dump_treebank(self.bank, "train/") | test

    @classmethod
    def load(cls, archive: Archive) -> Self:
        inputs = archive.value(_INPUTS)
        return cls(
            inputs["name"],
            load_treebank(archive, "train/"),
            load_treebank(archive, "test/") if inputs["has_test"] else None,
            Settings.from_dict(inputs["settings"]),
            Evaluation(**inputs["evaluation"]),
            inputs["tune"],
        )


@dataclass(frozen=True)
class Sweeping:
    study_id: str
    values: tuple[float, ...]

    def dump(self) -> dict[str, bytes]:
        return {_INPUTS: encode(_INPUTS, asdict(self))}

    @classmethod
    def load(cls, archive: Archive) -> Self:
        inputs = archive.value(_INPUTS)
        return cls(inputs["study_id"], tuple(inputs["values"]))


@dataclass(frozen=True)
class Reading:
    sources: tuple[Source, ...]
    encoding: str | None = None
    format: str | None = None
    text: TextOptions | None = None

    def run(self, progress: Progress) -> Corpus:
        progress = progress.part(0, 1, "Reading the files" if self.text is None else "Reading and parsing")
        return read_corpus(
            self.sources, encoding=self.encoding, format=self.format, text=self.text, progress=progress
        )

    def dump(self) -> dict[str, bytes]:
        inputs = {
            "sources": [each.name if isinstance(each, Upload) else os.fspath(each) for each in self.sources],
            "encoding": self.encoding,
            "format": self.format,
            "text": None if self.text is None else asdict(self.text),
        }
        uploads = {
            f"uploads/{number}": each.data
            for number, each in enumerate(self.sources)
            if isinstance(each, Upload)
        }
        return {_INPUTS: encode(_INPUTS, inputs)} | uploads

    @classmethod
    def load(cls, archive: Archive) -> Self:
        inputs = archive.value(_INPUTS)
        sources = tuple(
            Upload(name, archive.raw(f"uploads/{number}"))
            if f"uploads/{number}" in archive.checksums
            else name
            for number, name in enumerate(inputs["sources"])
        )
        text = None if inputs["text"] is None else TextOptions(**inputs["text"])
        return cls(sources, inputs["encoding"], inputs["format"], text)


Recipe = Training | Sweeping | Reading
RECIPES: dict[str, type[Recipe]] = {kind.__name__: kind for kind in (Training, Sweeping, Reading)}
