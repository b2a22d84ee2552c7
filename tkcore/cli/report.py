"""`tkcore report`: a study as one HTML page."""

import argparse
import zipfile
from pathlib import Path
from typing import Any

from tkcore.cli.output import tell
from tkcore.common.errors import InputError

_EXAMPLES = """example:
  tkcore report questions.study --out questions.html"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "report",
        help="write a study's results as one HTML page",
        description="Write a study's scores, curves, fragments and notes as one page that needs no network.",
        epilog=_EXAMPLES,
    )
    parser.add_argument("study", type=Path, metavar="STUDY", help="a study from `train` or the dashboard")
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FILE", help="the file to write or replace"
    )


def run(args: argparse.Namespace) -> int:
    from tkcore.common.atomic import atomic_write, check_writable
    from tkcore.studies.report.page import write_report
    from tkcore.studies.storage.study_file import load_study

    if zipfile.is_zipfile(args.out):
        raise InputError("this is a study or an archive; give the report a name of its own", str(args.out))
    check_writable(args.out)
    page = write_report(load_study(args.study))
    with atomic_write(args.out, overwrite=True) as file:
        file.write(page.encode(errors="replace"))
    tell(f"Saved {args.out}")
    return 0
