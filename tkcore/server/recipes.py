"""The inputs of the long jobs, in a form that can be kept on disk and run again after a restart."""

import os
import re
from dataclasses import dataclass
from typing import Self

from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.formats.corpus import CorpusData, TextOptions, read_corpus
from tkcore.formats.files.sources import Source, Upload
from tkcore.labels.numbers import plain_number
from tkcore.studies.storage.archive import Members, encode
from tkcore.studies.storage.settings import dump_evaluation, dump_settings, load_evaluation, load_settings
from tkcore.studies.storage.treebank import dump_treebank, load_treebank
from tkcore.studies.training import Training

_INPUTS = "inputs.json"


@dataclass(frozen=True)
class TrainingRecipe:
    training: Training

    def dump(self) -> dict[str, bytes]:
        training = self.training
        inputs = {
            "name": training.name,
            "has_test": training.test is not None,
            "settings": dump_settings(training.settings),
            "evaluation": dump_evaluation(training.evaluation),
            "tune": training.tune,
        }
        test = {} if training.test is None else dump_treebank(training.test, "test/")
        return {_INPUTS: encode(_INPUTS, inputs)} | dump_treebank(training.bank, "train/") | test

    @classmethod
    def load(cls, archive: Members) -> Self:
        inputs = archive.value(_INPUTS)
        training = Training(
            inputs["name"],
            load_treebank(archive, "train/"),
            load_treebank(archive, "test/") if inputs["has_test"] else None,
            load_settings(inputs["settings"]),
            load_evaluation(inputs["evaluation"]),
            inputs["tune"],
        )
        return cls(training)


def parse_values_of_L(typed: str) -> list[float]:
    """For a sweep. They are checked now, since a job that failed on them could only fail again."""
    if found := re.search(r"(?<![\d.])\d{1,3}(,\d{3})+(?!\d)", typed):
        one, several = found[0].replace(",", ""), found[0].replace(",", " ")
        raise InputError(
            f"Is {found[0]} one number or several? Write {one} for one, or {several} for several."
        )
    numbers = [plain_number(word) or 0 for word in re.findall(r"[^\s,;]+", typed)]
    if min(numbers, default=0) < 1:
        raise InputError(
            "Give the values of L as numbers from 1 up with spaces between them, such as 5 10 25."
        )
    return numbers


@dataclass(frozen=True)
class Sweeping:
    study_id: str
    values: tuple[float, ...]

    def dump(self) -> dict[str, bytes]:
        return {_INPUTS: encode(_INPUTS, {"study_id": self.study_id, "values": self.values})}

    @classmethod
    def load(cls, archive: Members) -> Self:
        inputs = archive.value(_INPUTS)
        return cls(inputs["study_id"], tuple(inputs["values"]))


@dataclass(frozen=True)
class Reading:
    sources: tuple[Source, ...]
    encoding: str | None = None
    format: str | None = None
    text: TextOptions | None = None

    def run(self, progress: Progress) -> CorpusData:
        progress = progress.part(0, 1, "Reading the files" if self.text is None else "Reading and parsing")
        return read_corpus(
            self.sources, encoding=self.encoding, format=self.format, text=self.text, progress=progress
        )

    def dump(self) -> dict[str, bytes]:
        inputs = {
            "sources": [each.name if isinstance(each, Upload) else os.fspath(each) for each in self.sources],
            "encoding": self.encoding,
            "format": self.format,
            "text": None if self.text is None else {"column": self.text.column, "model": self.text.model},
        }
        uploads = {
            f"uploads/{number}": each.data
            for number, each in enumerate(self.sources)
            if isinstance(each, Upload)
        }
        return {_INPUTS: encode(_INPUTS, inputs)} | uploads

    @classmethod
    def load(cls, archive: Members) -> Self:
        inputs = archive.value(_INPUTS)
        sources = tuple(
            Upload(name, archive.raw(f"uploads/{number}")) if f"uploads/{number}" in archive.names else name
            for number, name in enumerate(inputs["sources"])
        )
        text = None if inputs["text"] is None else TextOptions(**inputs["text"])
        return cls(sources, inputs["encoding"], inputs["format"], text)


Recipe = TrainingRecipe | Sweeping | Reading
# By the names that a journal knows them by.
RECIPES: dict[str, type[Recipe]] = {"Training": TrainingRecipe, "Sweeping": Sweeping, "Reading": Reading}
