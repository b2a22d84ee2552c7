"""Download files, and keep only those that came whole."""

import hashlib
import io
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tkcore.common.atomic import atomic_write
from tkcore.common.errors import InputError
from tkcore.common.progress import Progress
from tkcore.formats.reader import some_of

if TYPE_CHECKING:
    import requests

_TIMEOUT_SECONDS = 20
_PIECE_BYTES = 1 << 16
_ADDRESS_LIST = "files-to-download.txt"


class Pinned(NamedTuple):
    """A file to download. Where its `size` is only a guess, `most` is its limit. A zip needs no `sha256`."""

    name: str
    address: str
    size: int
    sha256: str | None
    most: int = 0

    def matches(self, data: bytes) -> bool:
        if self.sha256 is None:
            return zipfile.is_zipfile(io.BytesIO(data))
        return hashlib.sha256(data).hexdigest() == self.sha256


def download_missing(files: Sequence[Pinned], folder: Path, progress: Progress) -> None:
    """Make `folder` hold every file, intact. What arrived before a failure is kept for the next try."""
    import requests  # Slow to import, and seldom needed.

    missing = [file for file in files if not _is_intact(file, folder / file.name)]
    shares = progress.shares([file.size for file in missing])
    with requests.Session() as session:
        for position, file in enumerate(missing):
            try:
                data = _download(session, file, shares[position])
            except InputError as error:
                raise InputError(f"{error.reason}. {_by_hand(missing[position:], folder)}") from None
            with atomic_write(folder / file.name, overwrite=True) as kept:
                kept.write(data)
    (folder / _ADDRESS_LIST).unlink(missing_ok=True)


def _is_intact(file: Pinned, path: Path) -> bool:
    return path.is_file() and file.matches(path.read_bytes())


def _download(session: "requests.Session", file: Pinned, progress: Progress) -> bytes:
    import requests

    progress.update(0.0)
    data = bytearray()
    try:
        with session.get(file.address, stream=True, timeout=_TIMEOUT_SECONDS) as reply:
            if reply.status_code != 200:
                raise InputError(f"{file.name} is not at its address (the site answers {reply.status_code})")
            stated = reply.headers.get("Content-Length", "")
            size = max(file.size, int(stated)) if stated.isdecimal() else file.size
            for piece in reply.iter_content(_PIECE_BYTES):
                data += piece
                progress.update(len(data) / size)
                if len(data) > (file.most or file.size):
                    break
    except requests.RequestException:
        raise InputError(f"{file.name} was cut off or never came; this computer may be offline") from None
    if not file.matches(bytes(data)):
        raise InputError(f"{file.name} arrived damaged or changed: it does not match its checksum")
    return bytes(data)


def _by_hand(files: Sequence[Pinned], folder: Path) -> str:
    with atomic_write(folder / _ADDRESS_LIST, overwrite=True) as addresses:
        addresses.write("".join(f"{file.address}\n" for file in files).encode())
    return (
        f"Try again, or put {some_of([file.name for file in files])} in the folder {folder} yourself. "
        f"The first is at {files[0].address}, and {_ADDRESS_LIST} in that folder lists every address."
    )
