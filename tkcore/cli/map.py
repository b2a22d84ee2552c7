"""`tkcore map`: how the texts differ, with no labels."""

import argparse
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from tkcore.cli.shared import source
from tkcore.cli.shared.destination import add_destination, chosen_format, write_out
from tkcore.cli.shared.output import records, terminal_progress, warn
from tkcore.common.errors import InputError

if TYPE_CHECKING:
    from tkcore.analysis.mapping.text_map import TextMap

_FORMATS = ["text", "csv", "json", "svg", "pdf", "png"]
_ENDS = ("low", "high")
_EXAMPLES = """examples:
  tkcore map essays/ --parse en --view grammar
  tkcore map gum.study --colour genre --out map.pdf
  tkcore map gum.study --rates --out rates.csv"""


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "map",
        help="find the main dimensions along which the texts differ",
        description="Describe each dimension that beats shuffled data, or write the documents' places on\n"
        "them as CSV, or draw them. No label plays a part.",
        epilog=_EXAMPLES,
    )
    add = parser.add_argument
    source.add_source(parser)
    add("--colour", metavar="KEY", help="the key that colours a figure's points (default: the likeliest)")
    add("--dimensions", type=int, nargs=2, default=(1, 2), metavar="N", help="the two that a figure shows")
    add("--rates", action="store_true", help="write CSV of documents by constructions, per 1,000 words")
    add_destination(parser, _FORMATS)


def run(args: argparse.Namespace) -> int:
    format = chosen_format(args, {f".{name}": name for name in _FORMATS[1:]}, "map")
    if args.rates and format not in ("text", "csv"):
        raise InputError(f"--rates writes a table, as CSV, and not {format.upper()}")
    study = source.saved_study(args) or source.new_study(args)
    with terminal_progress() as progress:
        text_map = study.map(progress=progress)
    write_out(args, _content(text_map, "csv" if args.rates else format, args))
    return 0


def _content(text_map: "TextMap", format: str, args: argparse.Namespace) -> bytes:
    from tkcore.drawing import MapView, map_file, map_font_warning, to_csv
    from tkcore.drawing.trees.diagram import printable

    if format == "text":
        return "".join(f"{printable(line)}\n" for line in _lines(text_map)).encode()
    if format == "json":
        return json.dumps(_plain(text_map), indent=2, ensure_ascii=False).encode() + b"\n"
    if format == "csv":
        if text_map.dimensions.empty:
            warn(text_map.summary)
        return to_csv(text_map.table() if args.rates else text_map.documents)
    across, up = args.dimensions
    view = MapView(across, up, args.colour or text_map.likeliest_key)
    if warning := map_font_warning(text_map, view, format):
        warn(warning)
    return map_file(text_map, view, format)


def _lines(text_map: "TextMap") -> Iterator[str]:
    yield text_map.summary
    for number in text_map.dimensions["dimension"]:
        yield from ("", f"Dimension {number}. {text_map.describe(number)}")
        for end in _ENDS:
            yield f"  At the {end} end: {', '.join(text_map.typical(number, end, 3))}"
            for card in text_map.cards(number, end).itertuples():
                yield f"    {card.name}: {card.rate:.1f} against {card.other_rate:.1f} per 1,000 words"
                yield f"      {card.example.bracketed()}"


def _plain(text_map: "TextMap") -> dict[str, Any]:
    def end_of(number: int, end: str) -> dict[str, Any]:
        cards = text_map.cards(number, end).drop(columns="pattern")
        quoted = cards.assign(example=[each.bracketed() for each in cards["example"]])
        return {"typical": text_map.typical(number, end), "cards": records(quoted)}

    dimensions = [
        row | {end: end_of(row["dimension"], end) for end in _ENDS} for row in records(text_map.dimensions)
    ]
    return {"summary": text_map.summary, "dimensions": dimensions, "documents": records(text_map.documents)}
