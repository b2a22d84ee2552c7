"""What a command's --out may replace."""

from collections.abc import Iterable
from pathlib import Path

from tkcore.common.errors import InputError


def check_destination(out: Path, force: bool, inputs: Iterable[str | Path | None]) -> None:
    """Refuse before the work is done. An input is never replaced, under any of its names."""
    from tkcore.common.atomic import check_writable

    check_writable(out)
    if not out.exists():
        return
    if any(each is not None and Path(each).exists() and out.samefile(each) for each in inputs):
        raise InputError("this is one of the files to read; give --out a name of its own", str(out))
    if not force:
        raise InputError("this file already exists; choose another name, or add --force", str(out))
