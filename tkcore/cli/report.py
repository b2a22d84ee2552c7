"""`tkcore report`: a study as one HTML page."""

import argparse
from pathlib import Path
from typing import Any

from tkcore.cli.shared.destination import check_destination
from tkcore.cli.shared.listing import add_control_arguments, controls_of
from tkcore.cli.shared.output import tell

_EXAMPLES = """example:
  tkcore report questions.study --out questions.html"""
_START = 10_000


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "report",
        help="write a study's results as one HTML page",
        description="Write a study's findings, scores, curves and notes as one page that needs no network.",
        epilog=_EXAMPLES,
    )
    parser.add_argument(
        "study", type=Path, metavar="STUDY", help="a study from `findings`, `train` or the dashboard"
    )
    parser.add_argument("--out", required=True, type=Path, metavar="FILE", help="the file to write")
    parser.add_argument("--force", action="store_true", help="replace the file even if it is not a report")
    add_control_arguments(parser)


def run(args: argparse.Namespace) -> int:
    from tkcore.common.atomic import atomic_write
    from tkcore.studies.report.page import write_report
    from tkcore.studies.storage.study_file import load_study

    check_destination(args.out, args.force or _is_a_report_or_empty(args.out))
    study = load_study(args.study)
    page = write_report(study, controls_of(study, args))
    with atomic_write(args.out, overwrite=True) as file:
        file.write(page.encode(errors="replace"))
    tell(f"Saved {args.out}")
    return 0


def _is_a_report_or_empty(path: Path) -> bool:
    from tkcore.formats.files.own_files import is_report

    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(_START)
    return not start or is_report(start)
