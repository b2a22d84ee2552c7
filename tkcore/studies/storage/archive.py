"""The container of a study: a zip of JSON and NumPy files, with a version and checksums.

The zip itself is not compressed; its large members are. A note can then be saved by copying
the other members as they are, where `zipfile` would unpack and pack each of them again.
"""

import gzip
import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Protocol

import numpy as np

from tkcore import __version__
from tkcore.common.atomic import describe
from tkcore.common.errors import BudgetError, InputError
from tkcore.common.resources import available_memory

FORMAT = "tkcore-study"
VERSION = 3
MANIFEST = "manifest.json"
# Python objects take several times the bytes of the JSON that they are parsed from.
_MEMORY_PER_BYTE = 4
_SMALL_MEMBER = 1 << 24
# What zipfile, gzip, json and NumPy raise on bad bytes, and our own code on a value of the wrong shape.
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    ArithmeticError,
    AttributeError,
    EOFError,
    LookupError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


class NewerVersion(InputError):
    """A whole file that this release cannot read."""


def encode(name: str, value: Any) -> bytes:
    """The bytes of a member. The end of its name says what kind it is."""
    if name.removesuffix(".gz").endswith(".npy"):
        buffer = io.BytesIO()
        np.lib.format.write_array(buffer, np.asarray(value), allow_pickle=False)
        data = buffer.getvalue()
    else:
        layout: Any = {"separators": (",", ":")} if name.endswith(".gz") else {"indent": 1}
        # Settings may hold NumPy's numbers, as from a loop over `np.arange`.
        data = json.dumps(value, default=np.generic.item, **layout).encode()
    return gzip.compress(data, compresslevel=1, mtime=0) if name.endswith(".gz") else data


def encoded(values: Mapping[str, Any], folder: str = "") -> dict[str, bytes]:
    return {folder + name: encode(name, value) for name, value in values.items()}


def write_archive(file: IO[bytes], members: Mapping[str, bytes]) -> None:
    """The members must be in today's format: read an older archive through `migrations.upgraded`."""
    checksums = {name: hashlib.sha256(data).hexdigest() for name, data in members.items()}
    manifest = {"format": FORMAT, "version": VERSION, "written_by": __version__, "sha256": checksums}
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in {MANIFEST: encode(MANIFEST, manifest), **members}.items():
            archive.writestr(name, data)


class Members(Protocol):
    """What an archive holds, by name."""

    @property
    def names(self) -> Collection[str]: ...

    def raw(self, name: str) -> bytes: ...

    def value(self, name: str) -> Any: ...


class Archive:
    """An open archive, as it was written. Every member is checked against its checksum as it is read."""

    def __init__(self, members: zipfile.ZipFile, unpacked_limit: int | None) -> None:
        self._members = members
        self._unpacked_limit = unpacked_limit
        self._unpacked = 0
        if MANIFEST not in members.namelist():
            raise InputError(f"it has no {MANIFEST}")
        manifest = json.loads(self._stored(MANIFEST))
        if manifest["format"] != FORMAT or type(manifest["version"]) is not int or manifest["version"] < 1:
            raise InputError(f"its {MANIFEST} is not a study's")
        if manifest["version"] > VERSION:
            raise NewerVersion(
                f"this study was saved by a newer version of Fragment Explorer (format {manifest['version']};"
                f" this version reads up to {VERSION}). Upgrade to open it. The file has not been changed"
            )
        self.version: int = manifest["version"]
        self.checksums: dict[str, str] = dict(manifest["sha256"])
        if strays := set(self.checksums) ^ (set(members.namelist()) - {MANIFEST}):
            raise InputError(f"its parts are not those that {MANIFEST} lists ({min(strays)!r})")

    @property
    def names(self) -> Collection[str]:
        return self.checksums.keys()

    def raw(self, name: str) -> bytes:
        if name not in self.checksums:
            raise InputError(f"{name} is missing")
        data = self._stored(name)
        if hashlib.sha256(data).hexdigest() != self.checksums[name]:
            raise InputError(f"{name} does not match its checksum")
        return data

    def value(self, name: str) -> Any:
        """The reverse of `encode`."""
        data = self.raw(name)
        if name.endswith(".gz"):
            with gzip.open(io.BytesIO(data)) as packed:
                pieces = []
                while piece := packed.read(_SMALL_MEMBER):
                    self._admit(len(piece))
                    pieces.append(piece)
            data = b"".join(pieces)
        if name.removesuffix(".gz").endswith(".npy"):
            return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
        return json.loads(data)

    def _stored(self, name: str) -> bytes:
        size = self._members.getinfo(name).file_size
        self._admit(size)
        with self._members.open(name) as member:
            # With a size, zipfile never inflates more than the member claims to hold.
            return member.read(size + 1)

    def _admit(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > _SMALL_MEMBER and self._unpacked_limit is None:
            self._unpacked_limit = available_memory() // _MEMORY_PER_BYTE
        if self._unpacked_limit is not None and self._unpacked > self._unpacked_limit:
            raise BudgetError(
                f"this study unpacks to more than the {self._unpacked_limit >> 20:,} MB there is room for"
            )


@contextmanager
def open_archive(
    source: Path | bytes, name: str | None = None, unpacked_limit: int | None = None
) -> Iterator[Archive]:
    """Open a file or an upload. Whatever is found wrong while it is open becomes an `InputError`."""
    name = name or (str(source) if isinstance(source, Path) else None)
    try:
        file = source.open("rb") if isinstance(source, Path) else io.BytesIO(source)
    except OSError as error:
        raise InputError(f"this study cannot be opened: {describe(error)}", name) from error
    try:
        with file, zipfile.ZipFile(file) as members:
            yield Archive(members, unpacked_limit)
    except (NewerVersion, BudgetError) as error:
        raise type(error)(error.reason, name) from error
    except MemoryError as error:
        raise BudgetError("there is not enough memory to open this study", name) from error
    except _SIGNS_OF_DAMAGE as error:
        cause = error.reason if isinstance(error, InputError) else _plain_cause(error)
        raise InputError(
            f"this study is damaged, or is not a study: {cause}. The file has not been changed", name
        ) from error


def _plain_cause(error: Exception) -> str:
    if isinstance(error, zipfile.BadZipFile | zlib.error | EOFError | OSError):
        return "it is cut short, corrupt or not a zip file"
    if isinstance(error, KeyError):
        return f"the entry {error} is missing"
    return "a part of it does not hold what it should"
