"""The languages that spaCy can parse, and the download of their models."""

import io
import os
import tempfile
import zipfile
from importlib.metadata import distributions
from pathlib import Path
from typing import NamedTuple

from tkcore.common.atomic import describe
from tkcore.common.errors import InputError
from tkcore.common.locations import home
from tkcore.common.progress import Progress
from tkcore.common.units import MEGABYTE
from tkcore.formats.files.downloading import Pinned, download_missing

SOURCE = "spaCy's releases on GitHub"
_SITE = "https://github.com/explosion/spacy-models/releases/download"
_VERSION = "3.8.0"
_TABLE = Path(__file__).with_name("languages.tsv")


class Language(NamedTuple):
    """A language with spaCy's smallest `model` for it, and the further `packages` that this needs."""

    code: str
    name: str
    model: str
    megabytes: int
    licence: str
    packages: tuple[str, ...]
    sha256: str

    @property
    def folder(self) -> Path:
        """Where its model is once it has been downloaded."""
        return home() / "models" / f"{self.model}-{_VERSION}"

    @property
    def wheel(self) -> Pinned:
        """TKCORE_MODEL_MIRROR names a site with the same paths, for networks that block the usual one."""
        site = (os.environ.get("TKCORE_MODEL_MIRROR") or _SITE).rstrip("/")
        name = f"{self.folder.name}-py3-none-any.whl"
        size = self.megabytes * MEGABYTE
        return Pinned(name, f"{site}/{self.folder.name}/{name}", size, self.sha256, most=2 * size)

    @property
    def further_step(self) -> str:
        """What must be installed by hand before its model can be used, or ""."""
        lacking = " ".join(name for name in self.packages if not any(distributions(name=name)))
        if not lacking:
            return ""
        return f"{self.name} needs a further package. To install it, run: pip install {lacking}"


def _read_table() -> dict[str, Language]:
    rows = (line.split("\t") for line in _TABLE.read_text(encoding="utf-8").splitlines()[1:])
    return {
        code: Language(code, name, model, int(size), licence, tuple(packages.split()), sha256)
        for code, name, model, size, licence, packages, sha256 in rows
    }


LANGUAGES = _read_table()


def find_language(asked: str) -> Language | None:
    """By its code or its English name, in any case."""
    wanted = asked.strip().lower()
    named = (
        each for each in LANGUAGES.values() if wanted in (each.name.lower(), each.name.lower().split()[0])
    )
    return LANGUAGES.get(wanted) or next(named, None)


def download_model(language: Language, progress: Progress | None = None) -> None:
    """Unpack the model's data from its wheel. None of the wheel's code is kept or run."""
    models, wheel = language.folder.parent, language.wheel
    if language.folder.is_dir():
        return
    download_missing([wheel], models, (progress or Progress()).part(0, 1, "Downloading the model"))
    inside = f"{language.model}/{language.folder.name}/"
    try:
        with (
            zipfile.ZipFile(io.BytesIO((models / wheel.name).read_bytes())) as archive,
            tempfile.TemporaryDirectory(dir=models) as unpacked,
        ):
            archive.extractall(unpacked, [name for name in archive.namelist() if name.startswith(inside)])
            Path(unpacked, inside).rename(language.folder)  # So that a folder in its place is always whole.
    except OSError as error:
        if not language.folder.is_dir():  # Or else another download has finished first.
            raise InputError(f"the model could not be unpacked: {describe(error)}", str(models)) from error
    (models / wheel.name).unlink(missing_ok=True)
