"""`tkcore regression`: a mixed logistic regression of a choice."""

import argparse
from pathlib import Path
from typing import Any

from tkcore.cli.shared import source
from tkcore.cli.shared.destination import add_destination, chosen_format, write_out
from tkcore.common.errors import InputError

_FORMATS = ["text", "csv", "docx", "tex", "pdf", "svg", "png"]
_EXAMPLES = """examples:
  tkcore regression ewt/ "log(object_length)" --recipe "particle placement"
  tkcore regression that.study "pronoun + (1 | document)" --codes coded.xlsx --out table.docx"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "regression",
        usage="%(prog)s PATH... FORMULA [options]",
        help="fit a mixed logistic regression to variants, or to a query and its rival",
        description="Fit a mixed logistic regression. A formula with no random effect gets the independent\n"
        "unit and the verb.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    source.add_source(parser)
    add("formula", metavar="FORMULA", help="as in lme4, on the columns of the table for R")
    add("--query", metavar="QUERY", help="model its matches, and not the study's variants")
    add("--rival", metavar="QUERY", help="what the query competes with")
    add("--scope", metavar="QUERY", help="or all the places where the query could match")
    add("--codes", type=Path, metavar="FILE", help="a table of marks and codes, by id")
    add("--predictor", metavar="NAME", help="draw this one's predicted shares, and not the forest plot")
    add_destination(parser, _FORMATS)


def run(args: argparse.Namespace) -> int:
    from tkcore.drawing.paper.files import result_file
    from tkcore.drawing.trees.diagram import printable

    format = chosen_format(args, {f".{name}": name for name in _FORMATS[1:]}, "regression")
    if format == "docx" and args.out is None:
        raise InputError("a Word file needs a name: add --out regression.docx")
    study = source.saved_study(args) or source.new_study(args)
    about = {"query": args.query, "rival": args.rival, "scope": args.scope}
    fit = (study.with_codes(args.codes, **about) if args.codes else study).regression(args.formula, **about)
    text = "".join(f"{printable(line)}\n" for line in fit.summary.splitlines())
    write_out(args, text.encode() if format == "text" else result_file(fit, format, args.predictor))
    return 0
