"""Where a command's --out goes, in which format, and what it may replace."""

import argparse
import sys
from collections.abc import Iterable, Mapping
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


def chosen_format(args: argparse.Namespace, by_extension: Mapping[str, str], name: str) -> str:
    """Also refuses a destination that cannot take it. `name` is one to suggest for the file."""
    format = args.format or by_extension.get(args.out.suffix.lower() if args.out else "", "text")
    if args.out is not None:
        check_destination(args.out, args.force, [args.study])
    elif format in ("pdf", "png") and sys.stdout.isatty():
        raise InputError(f"a terminal cannot show a {format.upper()} file: add --out {name}.{format}")
    return format


def write_out(args: argparse.Namespace, content: bytes) -> None:
    from tkcore.common.atomic import atomic_write

    if args.out is None:
        sys.stdout.buffer.write(content)
    else:
        with atomic_write(args.out, overwrite=args.force) as file:
            file.write(content)
