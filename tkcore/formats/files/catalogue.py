"""Public corpora that can be fetched in one step, each pinned to a commit and checked by its hashes."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from tkcore.common.atomic import atomic_write
from tkcore.common.errors import InputError
from tkcore.common.locations import home
from tkcore.common.progress import Progress
from tkcore.formats.files.downloading import Pinned, download_missing

_SITE = "https://raw.githubusercontent.com"
_FILE_LIST = Path(__file__).with_name("catalogue_files.tsv")


class Fetched(NamedTuple):
    """`test` is empty for a corpus with no test part of its own."""

    train: list[Path]
    test: list[Path]


def _by_name(files: list[Path]) -> Fetched:
    test = [file for file in files if file.stem.endswith("-test")]
    return Fetched([file for file in files if file not in test], test)


def _joined_questions(files: list[Path]) -> Fetched:
    folder = files[0].parent
    for name, table in (("train_5500", "qc_train.tsv"), ("TREC_10", "qc_test.tsv")):
        questions = (folder / f"{name}.label").read_bytes().splitlines()
        trees = (folder / f"{name}.label.parsed").read_bytes().splitlines()
        rows = ["coarse\tfine\tquestion\tconstituency"]
        for question, tree in zip(questions, trees, strict=True):
            fine, _, text = question.decode("latin-1").partition(" ")
            rows.append("\t".join([fine.partition(":")[0], fine, text, tree.decode("utf-8", "replace")]))
        with atomic_write(folder / table, overwrite=True) as file:
            file.write("\n".join([*rows, ""]).encode())
    return Fetched([folder / "qc_train.tsv"], [folder / "qc_test.tsv"])


@dataclass(frozen=True)
class Entry:
    """A corpus and how to read it. For a numeric label, `bins` are where each new class starts."""

    key: str
    title: str
    description: str
    credit: str
    licence: str
    repository: str
    commit: str
    label: str
    bins: tuple[int, ...] = ()
    arrange: Callable[[list[Path]], Fetched] = _by_name

    @property
    def files(self) -> list[Pinned]:
        """TKCORE_CATALOGUE_MIRROR names a site with the same paths, for networks that block the usual one."""
        site = (os.environ.get("TKCORE_CATALOGUE_MIRROR") or _SITE).rstrip("/")
        rows = (line.split("\t") for line in _FILE_LIST.read_text(encoding="utf-8").splitlines())
        return [
            Pinned(
                path.rpartition("/")[2],
                f"{site}/{self.repository}/{self.commit}/{quote(path)}",
                int(size),
                sha256,
            )
            for key, path, size, sha256 in rows
            if key == self.key
        ]

    @property
    def megabytes(self) -> float:
        return sum(file.size for file in self.files) / 1e6

    @property
    def folder(self) -> Path:
        return home() / "corpora" / self.key


def _gum(key: str, title: str, trees: str) -> Entry:
    return Entry(
        key,
        title,
        f"English in 15 genres, from conversation to academic prose, with {trees}.",
        credit="Zeldes 2017, and the GUM annotators",
        licence="annotations CC BY 4.0; texts by genre, some for non-commercial use only (CC BY-NC-SA)",
        repository="amir-zeldes/gum",
        commit="72ce5ac14978a324c2fd18d49484e65292cbe316",
        label="GUM_([a-z]+)_",
    )


CATALOGUE: dict[str, Entry] = {
    entry.key: entry
    for entry in (
        _gum("gum", "GUM, dependencies", "gold dependencies"),
        _gum("gum-constituents", "GUM, constituents", "constituents made by a parser"),
        Entry(
            "ewt",
            "UD English Web Treebank",
            "Dependencies of five web genres: blogs, newsgroups, e-mail, reviews and answers.",
            credit="Silveira et al. 2014",
            licence="CC BY-SA 4.0",
            repository="UniversalDependencies/UD_English-EWT",
            commit="15d613d8447b3478787d4c278730a1e48a945efb",
            label="id:^([a-z]+)-",
        ),
        Entry(
            "icepahc",
            "IcePaHC",
            "Icelandic from 1150 to 2008, in 61 dated texts, with constituents.",
            credit="Wallenberg, Ingason, Sigurðsson and Rögnvaldsson",
            licence="CC BY 4.0",
            repository="antonkarl/icecorpus",
            commit="e1a9470bd6ec0491bbe19c37cc9f33a81cd4d3c6",
            label=r"file:^(\d{4})\.",
            bins=(1500, 1800),
        ),
        Entry(
            "qc",
            "TREC question classification",
            "English questions in six classes by the kind of answer, with constituents made by a parser.",
            credit="Li and Roth 2002; trees from usmanakram232/QuestionClassificationNLP",
            licence="not stated",
            repository="usmanakram232/QuestionClassificationNLP",
            commit="f80431a909df6c834939c7e4771d2952bfaf8fa9",
            label="coarse",
            arrange=_joined_questions,
        ),
    )
}


def is_cached(key: str) -> bool:
    """Whether every file is in place. Their hashes are checked when the corpus is fetched."""
    entry = _entry(key)
    return all((entry.folder / file.name).is_file() for file in entry.files)


def fetch_corpus(key: str, progress: Progress | None = None) -> Fetched:
    """The corpus's files on this computer, after downloading any that are missing or damaged."""
    entry = _entry(key)
    download_missing(entry.files, entry.folder, progress or Progress())
    return entry.arrange([entry.folder / file.name for file in entry.files])


def _entry(key: str) -> Entry:
    if key not in CATALOGUE:
        raise InputError(f"the catalogue has no corpus {key!r}; choose from {', '.join(CATALOGUE)}")
    return CATALOGUE[key]
