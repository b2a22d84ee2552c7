"""The secret that a shared server's visitors must bring."""

import secrets
from contextlib import suppress
from pathlib import Path

from tkcore.common.atomic import describe
from tkcore.common.errors import InputError

_SHORTEST = 16


def access_token(folder: Path) -> str:
    """It is kept in the server's folder, so that a class's link outlives a restart."""
    path = folder / "token"
    with suppress(OSError, UnicodeError):
        if len(kept := path.read_text("ascii").strip()) >= _SHORTEST and kept.isalnum():
            return kept
    token = secrets.token_hex(24)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.touch(mode=0o600)
        path.write_text(token, "ascii")
    except OSError as error:
        raise InputError(f"the server's token cannot be saved: {describe(error)}", str(path)) from error
    return token
