"""`tkcore findings`: the constructions that set each class apart, as the dashboard shows them."""

import argparse
from functools import partial
from typing import TYPE_CHECKING, Any

from tkcore.cli import listing
from tkcore.cli.output import tell

if TYPE_CHECKING:
    import pandas as pd

    from tkcore.analysis.evidence import Evidence

_EXAMPLES = """examples:
  tkcore findings genres.study
  tkcore findings periods.study --class late --control genre
  tkcore findings genres.study --words --top 10
  tkcore findings genres.study --out findings.pdf"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "findings",
        help="list or draw the constructions that set each class apart",
        description="List or draw each class's findings, which are tested on all the documents.",
        epilog=_EXAMPLES,
    )
    listing.add_listing_arguments(parser, "findings")
    listing.add_control_arguments(parser)
    parser.add_argument("--words", action="store_true", help="single words and tags, not constructions")


def run(args: argparse.Namespace) -> int:
    from tkcore.drawing.sheets import with_annotations
    from tkcore.studies.storage.study_file import load_for_listing

    format, control = listing.checked_format(args), listing.control_of(args)
    study = load_for_listing(args.study)
    evidence, labels = study.evidence, list(dict.fromkeys(args.classes or study.classes))
    table = evidence.found(labels, control, top=args.top, against=args.against, words=args.words)
    for label in labels:
        for note in evidence.findings.notes(label, control, against=args.against):
            tell(f"{label}: {note}")
    table = with_annotations(table, study.notes)
    listing.write_listing(args, format, evidence, table, "Findings", partial(_lines, evidence))
    return 0


def _lines(evidence: "Evidence", rows: "pd.DataFrame") -> list[str]:
    from tkcore.drawing.captions import choice_text, order_text, spread_text

    lines = ["rank  per 1,000  elsewhere  fragment"]
    for _, row in rows.iterrows():
        figures = f"{row['rank']:4} {row['rate']:10.1f} {row['other_rate']:10.1f}  "
        lines.append(figures + listing.fragment_text(evidence, row))
        order = row["rival"] and f"rather than {row['rival'].spelling}: {order_text(row)}"
        lines += [" " * len(figures) + text for text in (order, choice_text(row)) if text]
        lines.append(f"{' ' * len(figures)}{spread_text(row)}: {row['example'].bracketed()}")
    return lines
