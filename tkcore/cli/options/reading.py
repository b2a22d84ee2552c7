"""The flags that say how files are read."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from tkcore.options.option import add_flags, given
from tkcore.options.reading import READING

if TYPE_CHECKING:
    from tkcore.reading.options import ReadOptions


def add_reading_options(parser: ArgumentParser) -> None:
    add_flags(parser, READING)


def options_from_arguments(args: Namespace) -> "ReadOptions":
    from tkcore.reading.options import ReadOptions

    return ReadOptions.of(**given(args, READING))
