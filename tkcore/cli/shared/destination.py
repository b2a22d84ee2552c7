"""Where a command's --out goes, in which format, and what it may replace."""

import argparse
import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from tkcore.common.errors import InputError

if TYPE_CHECKING:
    from tkcore.formats.files.sources import Listed

# Every argument, of any command, that names something to read or to write.
INPUTS = ("paths", "study", "test", "label_table", "replacements", "codes", "roles", "parse")
OUTPUTS = ("out", "save")


def protect_inputs(args: argparse.Namespace) -> None:
    """Refuse to write a file that the command reads, under whatever name, with --force or without."""
    from tkcore.formats.files.own_files import own_kind

    # A save makes missing folders, so missing/../file leads to the file although it does not exist yet.
    outputs = {name: Path(os.path.realpath(path)) for name in OUTPUTS if (path := getattr(args, name, None))}
    if len(set(outputs.values())) < len(outputs):
        raise InputError("one file cannot hold both the study and the list; give two names", str(args.out))
    for name, out in outputs.items():
        for file in _files_to_read(args) if out.is_file() else ():
            is_same = isinstance(file.origin, Path) and file.origin.is_file() and out.samefile(file.origin)
            # A study or a report that lies in a corpus's folder is passed over, and may be made anew.
            if is_same and (file.named or not own_kind(file.load())):
                reason = f"this is one of the files to read; give --{name} a name of its own"
                raise InputError(reason, str(getattr(args, name)))


def _files_to_read(args: argparse.Namespace) -> Iterator["Listed"]:
    from tkcore.formats.files.sources import list_sources

    for name in INPUTS:
        given = getattr(args, name, None) or []
        for source in given if isinstance(given, list) else [given]:
            with suppress(InputError):  # The command itself says what is wrong with a path.
                yield from list_sources(source)


def add_destination(parser: argparse.ArgumentParser, formats: Sequence[str]) -> None:
    add = parser.add_argument
    add("--format", dest="out_format", choices=formats, help="default: by the extension of --out, or text")
    add("--out", type=Path, metavar="FILE", help="write to a file, not to standard output")
    add("--force", action="store_true", help="replace the file if it exists")


def check_destination(out: Path, force: bool) -> None:
    """Refuse before the work is done."""
    from tkcore.common.atomic import check_writable

    check_writable(out)
    if not force and Path(os.path.realpath(out)).exists():
        raise InputError("this file already exists; choose another name, or add --force", str(out))


def chosen_format(args: argparse.Namespace, by_extension: Mapping[str, str], name: str) -> str:
    """Also refuses a destination that cannot take it. `name` is one to suggest for the file."""
    format = args.out_format or by_extension.get(args.out.suffix.lower() if args.out else "", "text")
    if args.out is not None:
        check_destination(args.out, args.force)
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
