"""`tkcore fragments`: the fragments that carry each class's model."""

import argparse
from functools import partial
from typing import TYPE_CHECKING, Any

from tkcore.cli import listing
from tkcore.cli.output import tell, warn

if TYPE_CHECKING:
    import pandas as pd

    from tkcore.analysis.evidence import Evidence

_EXAMPLES = """examples:
  tkcore fragments questions.study
  tkcore fragments questions.study --class LOC --top 5 --against
  tkcore fragments questions.study --out fragments.csv
  tkcore fragments questions.study --class LOC --out places.pdf"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "fragments",
        help="list or draw the fragments that carry the model",
        description="List or draw the fragments that carry each class's model. See also `tkcore findings`.",
        epilog=_EXAMPLES,
    )
    listing.add_listing_arguments(parser, "fragments")
    add = parser.add_argument
    add(
        "--rank",
        choices=["default", "weight", "linear_weight", "keyness"],
        default="default",
        help="the order",
    )
    add(
        "--min-documents",
        type=int,
        default=3,
        metavar="N",
        help="hide fragments in fewer documents (default: 3)",
    )
    add("--unfolded", action="store_true", help="list near-copies and a pattern's fillers separately")


def run(args: argparse.Namespace) -> int:
    from tkcore.drawing.sheets import with_annotations
    from tkcore.studies.storage.study_file import load_for_listing

    format = listing.checked_format(args)
    study = load_for_listing(args.study)
    table = with_annotations(_top_fragments(study.evidence, args), study.notes)
    listing.write_listing(args, format, study.evidence, table, "Fragments", partial(_lines, study.evidence))
    return 0


def _top_fragments(evidence: "Evidence", args: argparse.Namespace) -> "pd.DataFrame":
    from tkcore.learning.listing.ranking import RankingOptions

    if evidence.mined_list.is_empty:
        warn("this study has no fragments: its kernel cannot be linearised, or none was frequent enough")
    folded = not args.unfolded
    options = RankingOptions(args.against, args.rank, args.min_documents, fold=folded, patterns=folded)
    labels = list(dict.fromkeys(args.classes or evidence.classes))
    for label in labels:
        head = evidence.heads.of(label, args.top, options)
        for note in head.notes:
            warn(f"{label}: {note}")
        if head.hidden:
            tell(
                f"{label}: {head.hidden:,} found in fewer than {args.min_documents} documents are hidden; "
                "--min-documents 1 shows them"
            )
    return evidence.heads.table(labels, args.top, options)


def _lines(evidence: "Evidence", rows: "pd.DataFrame") -> list[str]:
    lines = ["rank   weight  per 1,000  elsewhere  held-out data     fragment"]
    for _, row in rows.iterrows():
        figures = f"{row['rank']:4} {row['weight']:+8.3f} {row['rate']:10.1f} {row['other_rate']:10.1f}"
        lines.append(f"{figures}  {row['mark']:17} {listing.fragment_text(evidence, row)}")
    return lines
