"""`tkcore inspect`: what the files hold, before any training."""

from argparse import Namespace
from collections import Counter
from dataclasses import asdict
from typing import Any

from tkcore.cli.output import print_json, print_table, terminal_progress, warn
from tkcore.cli.reading_options import add_reading_options, options_from_arguments
from tkcore.common.errors import Skipped

_EXAMPLES = """examples:
  tkcore inspect questions.tsv
  tkcore inspect gum.zip --label 'GUM_([a-z]+)_' --keep news --keep voyage --view grammar
  tkcore inspect icepahc/ --label '^([0-9]+)' --bins 1400,1700 --max-per-document 150"""
_CLASSES_SHOWN = 4
_SKIPS_SHOWN = 20


def add_parser(subparsers: Any) -> Any:
    about = "show the formats, classes, documents and possible labels of files, and what was skipped"
    parser = subparsers.add_parser("inspect", help=about, description=about, epilog=_EXAMPLES)
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder or an archive")
    parser.add_argument("--json", action="store_true", help="print JSON")
    add_reading_options(parser)
    return parser


def run(args: Namespace) -> int:
    from tkcore.labels.offers import find_label_sources
    from tkcore.reading.read import read_treebank
    from tkcore.reading.resolving import sentences_with
    from tkcore.reading.summary import repetition_notes, summarise
    from tkcore.tasks.registry import TASKS
    from tkcore.trees.tree_sources import find_source, tree_sources

    options = options_from_arguments(args)
    with terminal_progress() as progress:
        corpus, bank = read_treebank(args.paths, options, progress)
    offered = tree_sources(corpus.sentences)
    main = find_source(offered, bank.options["tree"][0])
    labels = find_label_sources(sentences_with(corpus, main), options.label_table, main.name)
    report = summarise(bank) | {
        "formats": dict(Counter(corpus.files.values())),
        "tree_sources": {source.name: source.kind for source in offered},
        "label_sources": [asdict(source) for source in labels],
        "tasks": [name for name, task in TASKS.items() if task.applies(corpus)],
        "example": str(bank.trees[0]),
    }
    for warning in bank.warnings:
        warn(warning)
    if args.json:
        print_json(report)
    else:
        _print_overview(report)
        _print_classes(report)
        _print_label_sources(report)
        _print_problems(repetition_notes(report), bank.skipped)
    return 0


def _print_overview(report: dict[str, Any]) -> None:
    lines = {
        "Files": ", ".join(f"{count:,} {name}" for name, count in report["formats"].items()),
        "Trees": f"{report['trees']:,} {report['kind']} trees, from {' and '.join(report['tree'])}",
        "--tree": ", ".join(f"{name} ({kind})" for name, kind in report["tree_sources"].items()),
        "--task": ", ".join(report["tasks"]),
        "Documents": f"{report['documents']:,}" if report["documents"] else "none, so splits are by tree",
        "Label": report["label"]
        or ("the task's own" if report["classes"] else "none: name one with --label"),
        "View": report["view"],
        "First tree": report["example"][:300] + (" ..." if len(report["example"]) > 300 else ""),
    }
    for name, value in lines.items():
        print(f"{name:<12}{value}")


def _print_classes(report: dict[str, Any]) -> None:
    if not report["classes"]:
        return
    documents = report["class_documents"]
    rows = [[name, f"{count:,}", f"{documents.get(name, 0):,}"] for name, count in report["classes"].items()]
    print()
    print_table([row if documents else row[:2] for row in [["Class", "Trees", "Documents"], *rows]])


def _print_label_sources(report: dict[str, Any]) -> None:
    if report["label_sources"]:
        print("\nPossible labels")
    for source in report["label_sources"]:
        classes = [f"{name} ({count:,})" for name, count in source["classes"].items()]
        shown = ", ".join(classes[:_CLASSES_SHOWN]) + (", ..." if len(classes) > _CLASSES_SHOWN else "")
        print(f'  --label "{source["label"]}"\n      {source["title"]}, {len(classes)} classes: {shown}')


def _print_problems(notes: list[str], skipped: list[Skipped]) -> None:
    print("", *notes, f"Skipped: {len(skipped):,}", sep="\n")
    for each in skipped[:_SKIPS_SHOWN]:
        print(f"  {each}")
    if len(skipped) > _SKIPS_SHOWN:
        print("  ... --json lists them all")
