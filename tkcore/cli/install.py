"""`tkcore install`: download the models that parse plain text, and corpora to try."""

import argparse
from typing import Any

from tkcore.cli.shared.output import tell, terminal_progress, warn
from tkcore.common.errors import InputError


def add_parser(subparsers: Any) -> None:
    parser = subparsers.add_parser(
        "install",
        help="download a language's model, to parse plain texts, or a treebank",
        description="Download spaCy's small model for each language from spaCy's releases on GitHub.\n"
        "A name that starts with UD_ is a treebank's, which is downloaded instead.\n"
        "With no name, list the languages.",
        epilog="examples:\n  tkcore install\n  tkcore install en German\n  tkcore install UD_Wolof-WTB",
    )
    parser.add_argument(
        "languages", nargs="*", metavar="NAME", help="a language's code or name, or a treebank's name"
    )


def run(args: argparse.Namespace) -> int:
    from tkcore.formats.files.catalogue import fetch_corpus
    from tkcore.formats.text.parser.languages import LANGUAGES, download_model, find_language
    from tkcore.formats.text.parser.models import installed_model

    for each in () if args.languages else LANGUAGES.values():
        state = "installed" if installed_model(each) else f"{each.megabytes} MB"
        print(f"{each.code}  {each.name:17} {state:10} {each.licence:16} {each.further_step}".rstrip())
    for asked in args.languages:
        if asked.upper().startswith("UD_"):
            with terminal_progress() as progress:
                print(*fetch_corpus(asked, progress).train, sep="\n")
            continue
        if (language := find_language(asked)) is None:
            raise InputError(f"spaCy has no parser for {asked!r}; choose from {', '.join(sorted(LANGUAGES))}")
        if language.further_step:
            warn(language.further_step)
        if not installed_model(language):
            tell(f"Downloading {language.megabytes} MB from {language.wheel.address}")
            with terminal_progress() as progress:
                download_model(language, progress)
        tell(f"The model for {language.name} is installed. Its licence is {language.licence}.")
    return 0
