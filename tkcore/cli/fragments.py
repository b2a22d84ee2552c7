"""`tkcore fragments`: each class's fragments, as the dashboard ranks them."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tkcore.cli.output import records, tell, warn
from tkcore.common.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from tkcore.evidence.evidence import Evidence

_EXAMPLES = """examples:
  tkcore fragments questions.study
  tkcore fragments questions.study --class LOC --top 5 --against
  tkcore fragments questions.study --format csv --out fragments.csv
  tkcore fragments questions.study --class LOC --format pdf --out places.pdf"""
_FILLERS_SHOWN = 8


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "fragments",
        help="list or draw the fragments that set each class apart",
        description="List or draw each class's fragments, in the dashboard's default ranking.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    add("study", metavar="STUDY", help="a study made by `tkcore train` or the dashboard")
    add("--class", dest="classes", action="append", metavar="C", help="this class only; may be repeated")
    add("--top", type=int, default=20, metavar="N", help="fragments for each class (default: 20)")
    add("--against", action="store_true", help="the fragments against a class, not those for it")
    add("--format", choices=["text", "csv", "json", "svg", "pdf", "png", "forest"], default="text")
    add("--out", type=Path, metavar="FILE", help="write to a file, not to standard output")
    add("--force", action="store_true", help="replace the file if it exists")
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
    from tkcore.common.atomic import atomic_write
    from tkcore.drawing.sheets import with_annotations
    from tkcore.studies.storage.study_file import load_study

    if args.format in ("pdf", "png") and args.out is None and sys.stdout.isatty():
        raise InputError(
            f"a terminal cannot show a {args.format.upper()} file: add --out fragments.{args.format}"
        )
    if args.out is not None and args.out.is_file() and not args.force:
        raise InputError("this file already exists; add --force to replace it", str(args.out))
    study = load_study(args.study)
    evidence = study.evidence
    table = with_annotations(_top_fragments(evidence, args), study.notes)
    content = _formatted(evidence, table, args)
    if args.out is None:
        sys.stdout.buffer.write(content)
    else:
        with atomic_write(args.out, overwrite=args.force) as file:
            file.write(content)
    return 0


def _top_fragments(evidence: "Evidence", args: argparse.Namespace) -> "pd.DataFrame":
    import pandas as pd

    from tkcore.evidence.mined.ranking import RankingOptions

    if evidence.experiment.fragments.empty:
        warn("this study has no fragments: its kernel cannot be linearised, or none was frequent enough")
    folded = not args.unfolded
    options = RankingOptions(args.against, args.rank, args.min_documents, fold=folded, patterns=folded)
    tables = []
    for label in dict.fromkeys(args.classes or evidence.classes):
        ranking = evidence.ranking(label, options)
        tables.append(ranking.top(args.top))
        for note in ranking.notes:
            warn(f"{label}: {note}")
        if ranking.hidden:
            tell(
                f"{label}: {ranking.hidden:,} found in fewer than {args.min_documents} documents are hidden; "
                "--min-documents 1 shows them"
            )
    return pd.concat(tables)


def _formatted(evidence: "Evidence", table: "pd.DataFrame", args: argparse.Namespace) -> bytes:
    from tkcore.drawing.sheets import captioned_fragments, for_spreadsheet
    from tkcore.drawing.tables import to_csv
    from tkcore.drawing.trees.render import font_warning, render_sheet
    from tkcore.fragments.feature import published

    side = "against" if args.against else "for"
    if args.format == "text":
        return _as_text(evidence, table, side).encode()
    if args.format == "csv":
        return to_csv(for_spreadsheet(table))
    if args.format == "json":
        return json.dumps(records(published(table)), indent=2, ensure_ascii=False).encode() + b"\n"
    captioned = captioned_fragments(evidence, table)
    title = f"Fragments {side} {', '.join(table['class'].unique())}"
    text = title + "".join(caption for caption, _ in captioned)
    if warning := font_warning([diagram for _, diagram in captioned], args.format, text):
        warn(warning)
    return render_sheet(captioned, args.format, title)


def _as_text(evidence: "Evidence", table: "pd.DataFrame", side: str) -> str:
    from tkcore.drawing.sheets import other_fillers
    from tkcore.drawing.trees.diagram import printable

    lines = []
    for label, rows in table.groupby("class", sort=False):
        lines += [
            f"Fragments {side} {label}",
            "rank   weight  per 1,000  elsewhere  held-out data     fragment",
        ]
        for row in rows.itertuples():
            figures = (
                f"{row.rank:4} {row.weight:+8.3f} {row.rate:10.1f} {row.other_rate:10.1f}  {row.mark:17}"
            )
            source, others = evidence.source(row.feature.term), other_fillers(row.fillers, _FILLERS_SHOWN)
            extras = (source and f"  [{source}]") + (others and f"  also with {others}")
            lines.append(f"{figures} {row.feature.text}{extras}")
        lines.append("")
    return "\n".join(map(printable, lines))
