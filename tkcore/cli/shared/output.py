"""Results go to standard output; progress and warnings go to standard error."""

import io
import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from typing import Any

from tkcore.common.plain import without_nan
from tkcore.common.progress import Progress

_BAR_FORMAT = "{desc} {percentage:3.0f}%|{bar}| {elapsed}, {remaining} left"
_SKIPS_SHOWN = 5


@contextmanager
def whole_output() -> Iterator[None]:
    """Raises `OSError` unless all that was printed has reached standard output."""
    stream = sys.stdout
    if isinstance(getattr(stream, "buffer", None), io.RawIOBase):
        # Under PYTHONUNBUFFERED, Python drops the rest of a write that the disk took only part of.
        buffer = io.BufferedWriter(io.FileIO(stream.fileno(), "w", closefd=False))
        stream = io.TextIOWrapper(buffer, "utf-8", stream.errors, line_buffering=True)
    try:
        with redirect_stdout(stream):
            yield
    finally:
        try:
            stream.flush()
        except OSError:
            # Python would try again, and complain, as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            raise


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A bar on a terminal, cleared at the end. Logs and pipes get none."""
    if not sys.stderr.isatty():
        yield Progress()
        return
    from tqdm import tqdm

    with tqdm(total=1.0, bar_format=_BAR_FORMAT, leave=False, dynamic_ncols=True, miniters=0) as bar:

        def show(stage: str, share: float) -> None:
            bar.update(min(share, 1.0) - bar.n)
            if stage != bar.desc:
                bar.set_description_str(stage)

        yield Progress(show)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, ensure_ascii=False))


def records(table: Any) -> list[dict[str, Any]]:
    """A DataFrame's rows as plain values, with None where JSON has no number."""
    return list(map(without_nan, table.to_dict("records")))


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """Lines of columns, the first to the left and the others to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for first, *others in rows:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])])


def print_table(rows: Sequence[Sequence[str]]) -> None:
    for line in aligned(rows):
        print(line)


def tell(message: str) -> None:
    print(message, file=sys.stderr)


def warn(message: str) -> None:
    tell(f"warning: {message}")


def warn_skipped(skipped: Sequence[object]) -> None:
    for each in skipped[:_SKIPS_SHOWN]:
        warn(f"skipped {each}")
    if len(skipped) > _SKIPS_SHOWN:
        warn(f"{len(skipped) - _SKIPS_SHOWN:,} more were skipped; `tkcore inspect --json` lists them all")
