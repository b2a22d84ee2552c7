"""Unpack gzip, bzip2, xz, zip and tar in memory. No path from an archive ever reaches the disk."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from tkcore.common.errors import InputError
from tkcore.common.units import MEGABYTE
from tkcore.formats import limits
from tkcore.formats.files.sources import Upload, natural_order, tidy_name

_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
DAMAGE = (
    *(OSError, EOFError, ValueError, OverflowError, RuntimeError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile, tarfile.TarError),
)
_OFFICE_PARTS = ("/[Content_Types].xml", "/mimetype")
_ZIP_ENCRYPTED, _ZIP_UTF8_NAME = 0x1, 0x800


class Unpacker:
    """An unpacker of one file, and of the archives inside it, within one allowance of bytes."""

    def __init__(self, packed_size: int) -> None:
        plausible = max(limits.ALWAYS_UNPACKED_BYTES, limits.MAX_PACKING_RATIO * packed_size)
        self._allowance = min(limits.MAX_UNPACKED_BYTES, plausible)
        self._used = 0

    def decompress(self, file: Upload) -> Upload:
        for magic, open_stream in _COMPRESSIONS.items():
            if re.match(magic, file.data):
                with _reporting_damage(file.name), open_stream(io.BytesIO(file.data)) as stream:
                    return Upload(file.name, self._drain(stream, file.name))
        return file

    def members(self, file: Upload) -> list[Upload] | None:
        """An archive's files, sorted by name. None for any other file, and for an office document."""
        with _reporting_damage(file.name):
            if file.data.startswith((b"PK\x03\x04", b"PK\x05\x06")):
                members = self._zip_members(file)
                if any(member.name.removeprefix(file.name) in _OFFICE_PARTS for member in members):
                    return None
            elif file.data[257:263] in (b"ustar\0", b"ustar "):
                members = list(self._tar_members(file))
            else:
                return None
        if not members:
            raise InputError("the archive holds no files", file.name)
        return sorted(members, key=lambda member: natural_order(member.name))

    def _zip_members(self, file: Upload) -> list[Upload]:
        members = []
        with zipfile.ZipFile(io.BytesIO(file.data)) as archive:
            entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
            _check_file_count(len(entries), file.name)
            self._check_size(sum(entry.file_size for entry in entries), file.name)
            for entry in entries:
                if entry.flag_bits & _ZIP_ENCRYPTED:
                    raise InputError("the archive has a password; unpack it first", file.name)
                with archive.open(entry) as stream:
                    members.append(Upload(_inside(file, _zip_name(entry)), self._drain(stream, file.name)))
        return members

    def _tar_members(self, file: Upload) -> Iterator[Upload]:
        with tarfile.open(fileobj=io.BytesIO(file.data), mode="r:") as archive:
            for count, entry in enumerate(archive, 1):
                _check_file_count(count, file.name)
                if entry.isfile() and (stream := archive.extractfile(entry)):
                    yield Upload(_inside(file, entry.name), self._drain(stream, file.name))

    def _drain(self, stream: IO[bytes], name: str) -> bytes:
        unpacked = io.BytesIO()
        while piece := stream.read(MEGABYTE):
            self._check_size(len(piece), name)
            self._used += unpacked.write(piece)
        return unpacked.getvalue()

    def _check_size(self, more: int, name: str) -> None:
        if self._used + more > self._allowance:
            raise InputError(
                f"unpacked, it is above the limit of {self._allowance // MEGABYTE:,} MB for a packed "
                "file of this size; unpack it yourself and give the files",
                name,
            )


def _check_file_count(count: int, name: str) -> None:
    if count > limits.MAX_ARCHIVE_FILES:
        raise InputError(f"the archive is above the limit of {limits.MAX_ARCHIVE_FILES:,} files", name)


def _inside(archive: Upload, name: str) -> str:
    parts = [part for part in tidy_name(name).split("/") if part not in ("", ".", "..")]
    return "/".join([archive.name, *parts])


def _zip_name(entry: zipfile.ZipInfo) -> str:
    """A Mac writes UTF-8 names without the flag that says so."""
    if entry.flag_bits & _ZIP_UTF8_NAME:
        return entry.filename
    try:
        return entry.filename.encode("cp437").decode("utf-8")
    except UnicodeError:
        return entry.filename


@contextmanager
def _reporting_damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except DAMAGE as error:
        raise InputError(f"the packed file is damaged or cut short ({error})", name) from error
