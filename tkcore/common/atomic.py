"""Write a file so that a crash, a full disk or a second writer never leaves half of it."""

import errno
import os
import secrets
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import BinaryIO

from tkcore.common.errors import InputError

_PARTIAL_SUFFIX = ".tkcore-partial"
_ABANDONED_AFTER_SECONDS = 3600
_LOCK_SECONDS = 60
_REPLACE_ATTEMPTS = 50
_vet: ContextVar[Callable[[int, int], None] | None] = ContextVar("vet", default=None)


def describe(error: OSError) -> str:
    """The cause in plain words, without the path."""
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "the disk is full"
    return (error.strerror or str(error)).lower()


def already_exists(path: Path) -> InputError:
    return InputError("this file already exists; choose another name, or ask to overwrite it", str(path))


def check_writable(path: Path) -> None:
    """Refuse a place that `atomic_write` is bound to fail at, before long work is spent on it."""
    if path.is_dir():
        raise InputError("this is a folder; give the name of a file", str(path))
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InputError(f"cannot be saved: {folder} is not a folder that you may write in", str(path))


@contextmanager
def atomic_write(path: Path, *, overwrite: bool) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only once it is whole and on disk."""
    if path.exists() and not path.is_file():
        raise InputError("this is a folder or a device; give the name of a file", str(path))
    path = _followed(path)
    partial = path.parent / f".{secrets.token_hex(8)}{_PARTIAL_SUFFIX}"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(path.parent)
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if vet := _vet.get():
            vet(partial.stat().st_size, path.stat().st_size if overwrite and path.exists() else 0)
        if overwrite:
            with suppress(OSError):
                shutil.copymode(path, partial)
            _replace(partial, path)
        else:
            _create(partial, path)
        _sync_folder(path.parent)
    except OSError as error:
        raise InputError(f"could not be saved: {describe(error)}", str(path)) from error
    finally:
        with suppress(OSError):
            partial.unlink()


@contextmanager
def vetted(vet: Callable[[int, int], None]) -> Iterator[None]:
    """Each `atomic_write` of the block first shows `vet` the sizes of its file and of any that it replaces.

    Both are on disk by then. If `vet` raises, the new file is dropped and the old one stays.
    """
    token = _vet.set(vet)
    try:
        yield
    finally:
        _vet.reset(token)


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other threads and processes from changing `path`. A killed holder's lock is released."""
    from filelock import FileLock, Timeout  # Slow to import, and most commands change no file.

    try:
        held = FileLock(lock_file(path)).acquire(timeout=_LOCK_SECONDS)
    except Timeout as error:
        raise InputError("another program is saving this file; try again", str(path)) from error
    except OSError as error:
        raise InputError(f"could not be changed: {describe(error)}", str(path)) from error
    with held:
        yield


def lock_file(path: Path) -> Path:
    path = _followed(path)
    return path.parent / f".{path.name}.lock"


def _followed(path: Path) -> Path:
    """Replacing a symbolic link itself would leave the file that it stands for unchanged."""
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _create(partial: Path, path: Path) -> None:
    try:
        # Unlike a rename, a link fails if the name is taken, so only one of two writers wins.
        os.link(partial, path)
    except OSError:
        # The name is taken, or the disk has no links (a USB stick, some network drives).
        if os.path.lexists(path):
            raise already_exists(path) from None
        with locked(path):
            if os.path.lexists(path):
                raise already_exists(path) from None
            _replace(partial, path)


def _replace(partial: Path, path: Path) -> None:
    # Windows refuses while a reader or a virus scanner has the file open.
    for _ in range(_REPLACE_ATTEMPTS - 1):
        with suppress(PermissionError):
            partial.replace(path)
            return
        time.sleep(0.1)
    partial.replace(path)


def _sync_folder(folder: Path) -> None:
    # Makes the new name survive a power cut. Windows cannot open a folder, and does not need to.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _remove_abandoned(folder: Path) -> None:
    for partial in folder.glob(f".*{_PARTIAL_SUFFIX}"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                partial.unlink()
