"""The flags that say how files are read, shared by `inspect` and `train`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tkcore.reading.options import ReadOptions

_VIEW_HELP = (
    "what the kernel sees, as keywords joined by commas: grammar, lower, no-words, lemma, no-punctuation, "
    "coarse-tags, endings=eth+s; "
    "for constituents no-function-tags, no-indices, no-empty, split-lemmas; for dependencies grct, lct, "
    "loct, native, features=Case+Tense (default: everything as written)"
)


def add_reading_options(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("reading").add_argument
    add(
        "--label",
        metavar="L",
        help="where the class comes from: a column, comment or metadata key; folder, file or root; a piece "
        "such as AUTHOR.2 or file.1; or a pattern with one group, such as 'GUM_([a-z]+)_' (default: guess)",
    )
    add("--numeric", action="store_true", help="the label is a number, such as a year, and not a class")
    add("--document", metavar="KEY", help="the key whose values are the documents, such as an author")
    add(
        "--where",
        metavar="KEY=VALUE",
        action="append",
        help="keep only sentences with these values (genre=news,voyage) or in this range (year=1580..1650, "
        "year=1580..); repeatable",
    )
    add(
        "--tree", metavar="T", action="append", help="the trees' column or source; repeat it for a kernel sum"
    )
    add("--view", metavar="V", help=_VIEW_HELP)
    add(
        "--replacements",
        metavar="FILE",
        help="replace tags and words by this table, with the columns kind, pattern and replacement",
    )
    add("--label-table", metavar="FILE", help="take labels from this table, joined by id")
    add("--max-per-document", metavar="N", type=int, help="sample at most N trees from each document")
    add("--encoding", help="the files' encoding (default: Unicode, or else Windows-1252)")
    add("--format", metavar="NAME", help="the files' format (default: detect it)")
    add("--text-column", metavar="NAME", help="parse this column of raw text with spaCy")
    add("--parse", metavar="MODEL", help="parse raw text with this spaCy model, such as en_core_web_sm")

    add = parser.add_argument_group("classes").add_argument
    add("--bins", metavar="N,N", help="cut numbers at these values: 1400,1700")
    add("--bin-width", metavar="N", type=float, help="cut numbers into even bins: 100 makes centuries")
    add(
        "--rename",
        metavar="OLD=NEW",
        type=_renaming,
        action="append",
        help="rename a class; classes given one name are merged (repeatable)",
    )
    add("--keep", metavar="CLASS", action="append", help="keep only the classes so named (repeatable)")
    add("--drop", metavar="CLASS", action="append", help="leave a class out (repeatable)")

    add = parser.add_argument_group("task").add_argument
    add(
        "--task",
        help="what an example is, such as roles, boundaries or relations (default: sentences)",
    )
    add("--adjuncts", action="store_true", help="roles and boundaries: add roles beyond ARG0 to ARG5")
    add("--flat-features", action="store_true", help="roles and boundaries: add path, head word, voice, etc.")
    add("--nearby-candidates", action="store_true", help="boundaries: try only nodes near the predicate")
    add(
        "--variant",
        metavar="NAME=QUERY",
        type=_variant,
        action="append",
        help="study a choice: each place that this Tregex or Grew query finds is an example of the variant "
        "NAME, made of the nodes that every variant's query names (give two or more)",
    )
    add("--surrounding-clause", action="store_true", help="variants: add the clause, with the place blanked")


def _variant(text: str) -> tuple[str, str]:
    name, _, query = text.partition("=")
    # A query has equals signs of its own, so one that lacks a name would be cut at the first of them.
    if not query or not name.strip() or set(name) & set("<>{$/"):
        raise ArgumentTypeError(f"{text!r} is not of the form NAME=QUERY")
    return name.strip(), query


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = text.rpartition("=")
    if not old:
        raise ArgumentTypeError(f"{text!r} is not of the form OLD=NEW")
    return old, new


def options_from_arguments(args: Namespace) -> "ReadOptions":
    from tkcore.formats.tables.replacements import with_replacements
    from tkcore.labels.classes import ClassEdits, parse_boundaries
    from tkcore.labels.filters import parse_filters
    from tkcore.labels.table import read_label_table
    from tkcore.reading.options import ReadOptions
    from tkcore.tasks.options import TaskOptions, Variant
    from tkcore.tasks.registry import SENTENCES, VARIANTS
    from tkcore.views.view import View

    return ReadOptions(
        label=args.label,
        numeric=args.numeric,
        document=args.document,
        where=parse_filters(args.where or ()),
        source_names=tuple(args.tree or ()),
        view=with_replacements(View.parse(args.view), args.replacements, args.encoding),
        task=args.task or (VARIANTS if args.variant else SENTENCES),
        task_options=TaskOptions(
            args.adjuncts,
            args.flat_features,
            args.nearby_candidates,
            tuple(Variant(*each) for each in args.variant or ()),
            args.surrounding_clause,
        ),
        classes=ClassEdits(
            parse_boundaries(args.bins) if args.bins else (),
            args.bin_width,
            dict(args.rename or ()),
            tuple(args.keep or ()),
            tuple(args.drop or ()),
        ),
        label_table=read_label_table(args.label_table, args.encoding) if args.label_table else None,
        max_per_document=args.max_per_document,
        encoding=args.encoding,
        format=args.format,
        text_column=args.text_column,
        parse=args.parse,
    )
