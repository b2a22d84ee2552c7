"""Public corpora that can be fetched in one step, each pinned to a commit and its hashes, or to a release."""

import os
import re
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from tkcore.common.atomic import atomic_write
from tkcore.common.errors import InputError
from tkcore.common.locations import home
from tkcore.common.progress import Progress
from tkcore.common.units import MEGABYTE
from tkcore.formats import limits
from tkcore.formats.files.archives import DAMAGE
from tkcore.formats.files.downloading import Pinned, download_missing
from tkcore.formats.reader import some_of

_SITE = "https://raw.githubusercontent.com"
_FILE_LIST = Path(__file__).with_name("catalogue_files.tsv")
UD_RELEASE = "2.18"
_UD_SITE = "https://github.com"


class Fetched(NamedTuple):
    """A downloaded corpus's files. `test` is empty if it has no test part of its own."""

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
    label: str | None
    bins: tuple[int, ...] = ()
    arrange: Callable[[list[Path]], Fetched] = _by_name

    @property
    def files(self) -> list[Pinned]:
        site = _site(_SITE)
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

    @property
    def terms(self) -> str:
        return f"{self.credit}. Licence: {self.licence}."


class UniversalTreebank(Entry):
    """A treebank of Universal Dependencies. It comes as one zip, whose size is not known beforehand."""

    @property
    def files(self) -> list[Pinned]:
        address = f"{_site(_UD_SITE)}/{self.repository}/archive/refs/tags/{self.commit}.zip"
        return [Pinned(f"{self.key}-{self.commit}.zip", address, 5 * MEGABYTE, None, limits.MAX_FILE_BYTES)]

    @property
    def terms(self) -> str:
        """As its README gives them, once it has been fetched."""
        text = "".join(file.read_text("utf-8", "replace") for file in self.folder.glob("README*"))
        said = dict(re.findall(r"^(License|Contributors): *(.+?)\s*$", text, re.MULTILINE))
        credit, licence = said.get("Contributors", self.credit), said.get("License", self.licence)
        return f"{credit}. {self.description} Licence: {licence}."


def _site(usual: str) -> str:
    """TKCORE_CATALOGUE_MIRROR names a site with the same paths, for networks that block the usual one."""
    return (os.environ.get("TKCORE_CATALOGUE_MIRROR") or usual).rstrip("/")


def _unzipped(files: list[Path]) -> Fetched:
    """The CoNLL-U at the top of the repository. Its three parts are one corpus, and many have only one."""
    [packed], paths = files, []
    try:
        with zipfile.ZipFile(packed) as archive:
            for name in sorted(archive.namelist()):
                if found := re.fullmatch(r"[^/]+/([\w-]+\.conllu|README\.(?:md|txt))", name):
                    paths.append(packed.with_name(found[1]))
                    with atomic_write(paths[-1], overwrite=True) as file:
                        file.write(archive.read(name))
    except InputError:
        raise
    except DAMAGE:
        packed.unlink()
        raise InputError(f"{packed.name} arrived damaged; try again") from None
    if not (trees := [path for path in paths if path.suffix == ".conllu"]):
        raise InputError(f"{packed.name} holds no CoNLL-U files")
    return Fetched(trees, [])


@cache
def universal_treebanks() -> dict[str, Entry]:
    """Every treebank of the release, by its name, such as UD_German-GSD."""
    names = Path(__file__).with_name("universal_treebanks.txt").read_text(encoding="utf-8").split()
    return {
        name: UniversalTreebank(
            name,
            name.replace("_", " "),
            f"Universal Dependencies {UD_RELEASE}.",
            credit="The treebank's contributors",
            licence="see the treebank's own page",
            repository=f"UniversalDependencies/{name}",
            commit=f"r{UD_RELEASE}",
            label=None,
            arrange=_unzipped,
        )
        for name in names
    }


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
    entry = find_entry(key)
    return all((entry.folder / file.name).is_file() for file in entry.files)


def fetch_corpus(key: str, progress: Progress | None = None) -> Fetched:
    """The corpus's files on this computer, after downloading any that are missing or damaged."""
    entry = find_entry(key)
    download_missing(entry.files, entry.folder, progress or Progress())
    return entry.arrange([entry.folder / file.name for file in entry.files])


def find_entry(key: str) -> Entry:
    """A treebank of Universal Dependencies may be named in any case, and without "UD_"."""
    by_name = {_plain(name): entry for name, entry in universal_treebanks().items()}
    if entry := CATALOGUE.get(key) or by_name.get(_plain(key)):
        return entry
    near = [name for name in by_name if name.startswith(_plain(key))] or get_close_matches(
        _plain(key), by_name
    )
    names = [by_name[name].key for name in near] or ["UD_German-GSD"]
    raise InputError(
        f"the catalogue has no corpus {key!r}; choose from {', '.join(CATALOGUE)}, or name a treebank of "
        f"Universal Dependencies, such as {some_of(names)}"
    )


def _plain(name: str) -> str:
    return re.sub(r"^ud[\W_]|[\W_]", "", name.lower())
