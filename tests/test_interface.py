"""The public interface is a promise. Lines may be added to interface.txt, but never changed or removed."""

import argparse
import inspect
from pathlib import Path

import tkcore
from tkcore.cli.main import build_parser

METHODS = {
    "Chain": ["label", "label_files"],
    "FragmentClassifier": ["fit", "predict", "decision_function", "transform", "get_feature_names_out"],
    "FragmentRegressor": ["fit", "predict", "transform", "get_feature_names_out"],
    "Study": [
        *(
            "predict",
            "findings",
            "breakdown",
            "ranking",
            "statistics",
            "concordance",
            "explain",
            "compare_miners",
        ),
        *("with_L", "with_sweep", "with_note", "sites", "trend", "rivals", "shares", "command", "python"),
    ],
    "Tree": ["leaves"],
    "TreeKernelSVC": ["fit", "predict", "decision_function"],
    "TreeKernelSVR": ["fit", "predict"],
    "Treebank": ["examples", "take"],
}
MADE_BY_THE_LIBRARY = {"Cancelled", "SAMPLE", "Study", "Treebank"}


def parameters(name, function):
    for place, parameter in enumerate(inspect.signature(function).parameters.values()):
        position = place if parameter.kind == parameter.POSITIONAL_OR_KEYWORD else parameter.kind.description
        default = "" if parameter.default is parameter.empty else f"={parameter.default!r}"
        if parameter.name != "self":
            yield f"{name}({position}: {parameter.name}{default})"


def library():
    for name in tkcore.__all__:
        yield name
        if name not in MADE_BY_THE_LIBRARY:
            yield from parameters(name, getattr(tkcore, name))
        for method in METHODS.get(name, ()):
            yield f"{name}.{method}"
            yield from parameters(f"{name}.{method}", getattr(getattr(tkcore, name), method))


def command_line():
    [commands] = (
        action for action in build_parser()._actions if isinstance(action, argparse._SubParsersAction)
    )
    for name, parser in commands.choices.items():
        for action in parser._actions:
            for flag in set(action.option_strings or [action.dest.upper()]) - {"-h", "--help"}:
                values = {None: "1", 0: "0"}.get(action.nargs, action.nargs)
                yield f"tkcore {name} {flag} values={values}" + " required" * action.required
                yield from (f"tkcore {name} {flag} {choice}" for choice in action.choices or ())


def test_signatures_and_flags_are_those_released():
    pinned = set(Path(__file__).with_name("interface.txt").read_text("utf-8").splitlines())
    current = {*library(), *command_line()}
    assert not pinned - current, "programs written against an earlier release would break"
    assert not current - pinned, "add these to interface.txt if they are meant to last for ever"


def test_every_public_name_is_documented():
    manual = (Path(__file__).parents[1] / "docs" / "library.md").read_text("utf-8")
    assert [
        name for name in tkcore.__all__ if f"`{name}" not in manual and f"tkcore.{name}" not in manual
    ] == []
