"""The command and the Python that make a study again from its files."""

import shlex
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields
from typing import Any

from tkcore.common.errors import InputError
from tkcore.evidence.findings.controls import DEFAULT, LENGTH, resolve_controls
from tkcore.evidence.findings.findings import Control
from tkcore.kernels.kernel import KernelSum
from tkcore.kernels.oversized import TOO_LARGE
from tkcore.labels.filters import Filter
from tkcore.labels.numbers import written
from tkcore.learning.experiments.experiment import Experiment
from tkcore.learning.folds import Evaluation
from tkcore.learning.settings import Settings
from tkcore.reading.treebank import Treebank
from tkcore.tasks.options import SWITCHES
from tkcore.tasks.registry import SENTENCES, VARIANTS

Arguments = dict[str, Any]
_STUDY = "again.study"
_MOST_FILES_NAMED = 6
_TUNED = ("C", "j", "L", "linear_C", "linear_j")
_REPEATED_FLAGS = ("tree", "keep", "drop")
_PAIR_FLAGS = {"rename": "--rename", "variants": "--variant"}


def as_python(experiment: Experiment, control: Control) -> str:
    bank, test = experiment.banks()
    reading, training = _reading(bank), _training(experiment)
    if "where" in reading:
        reading["where"] = {each.key: list(each.values) or (each.low, each.high) for each in reading["where"]}
    imports = ["import tkcore"]
    if isinstance(training.get("kernel"), KernelSum):
        imports.append("from tkcore import KernelSum, TreeKernel")
    keys = resolve_controls(bank, control)
    steps = [
        _call("bank = tkcore.read", [repr(_paths(bank, "corpus"))], reading),
        _call("study = tkcore.train", ["bank", *([repr(_paths(test, "test"))] if test else [])], training),
        f"print(study.findings({'' if keys == DEFAULT else f'control={list(keys)!r}'}))",
    ]
    return "\n".join([*imports, "", *_where_to_run(bank, test), *steps, ""])


def as_command(experiment: Experiment, control: Control) -> str:
    """For a POSIX shell."""
    bank, test = experiment.banks()
    arguments = _reading(bank) | _training(experiment)
    if isinstance(arguments.get("kernel"), KernelSum):
        return "# The command has no flags for this study's kernel. Use the Python instead.\n"
    words = ["tkcore", "train", *_paths(bank, "corpus"), *(["--test", *_paths(test, "test")] if test else [])]
    words += [word for name, value in arguments.items() for word in _flags(name, value)]
    keys = resolve_controls(bank, control)
    controls = [f"--control={key}" for key in keys if key != LENGTH] + ["--no-length"] * (LENGTH not in keys)
    commands = [[*words, "--out", _STUDY], ["tkcore", "findings", _STUDY, *controls]]
    return "\n".join([*_where_to_run(bank, test), *map(shlex.join, commands), ""])


def _where_to_run(*banks: Treebank | None) -> list[str]:
    notes = ["# Run this in the folder that holds the files."]
    for bank, folder in zip(banks, ("corpus", "test"), strict=True):
        if bank and len(_top_names(bank)) > _MOST_FILES_NAMED:
            notes.append(f"# First put the {len(_top_names(bank)):,} files in a folder called {folder}.")
    return notes


def _top_names(bank: Treebank) -> list[str]:
    """The files, folders and archives that were given. A filter may have left nothing of some."""
    files = dict.fromkeys(each.file for each in bank.sentences)
    return list(dict.fromkeys(file.split("/")[0] for file in files))


def _paths(bank: Treebank, folder: str) -> list[str]:
    names = _top_names(bank)
    return (
        [f"./{name}" if name.startswith("-") else name for name in names]
        if len(names) <= _MOST_FILES_NAMED
        else [folder]
    )


def _reading(bank: Treebank) -> Arguments:
    """The arguments of `read` that say something."""
    options, edits = bank.options, bank.options.classes
    view, table = options.view, options.label_table
    arguments = {
        "label": options.label,
        "numeric": options.numeric,
        "document": options.document,
        "where": options.where,
        "tree": list(options.source_names),
        "view": str(view),
        "replacements": view.replacements and view.replacements.name,
        "label_table": table and table.name,
        "task": options.task not in (SENTENCES, VARIANTS) and options.task,
        **{switch.name: getattr(options.task_options, switch.name) for switch in SWITCHES},
        "variants": dict(options.task_options.variants),
        "bins": list(edits.bins),
        "bin_width": edits.bin_width,
        "rename": dict(edits.rename),
        "keep": list(edits.keep),
        "drop": list(edits.drop),
        **{
            name: getattr(options, name)
            for name in ("max_per_document", "encoding", "format", "text_column", "parse")
        },
    }
    return {name: value for name, value in arguments.items() if value}


def _training(experiment: Experiment) -> Arguments:
    """The arguments of `train` that differ from its defaults, and always the kernel."""
    settings, evaluation, bank = experiment.settings, experiment.evaluation, experiment.bank
    usual, is_tuned = Settings.of(bank), experiment.tuning is not None
    names = [each.name for each in fields(Settings) if each.name not in ("kernel", *_TUNED * is_tuned)]
    arguments = _kernel(settings.kernel, bank)
    arguments |= {
        name: getattr(settings, name) for name in names if getattr(settings, name) != getattr(usual, name)
    }
    if evaluation.method == "cv":
        arguments["folds"] = evaluation.folds
    elif experiment.test_file_start is None and evaluation.share != Evaluation.share:
        arguments["holdout"] = evaluation.share
    switches = {"tune": is_tuned, "skip_large_trees": any(TOO_LARGE in each.reason for each in bank.skipped)}
    return (
        arguments
        | {name: True for name, is_on in switches.items() if is_on}
        | ({} if evaluation.by_document else {"by_document": False})
    )


def _kernel(kernel: KernelSum, bank: Treebank) -> Arguments:
    """By name if names can say it, and otherwise as the object."""
    if not kernel.terms:
        return {"kernel": kernel}
    terms = (
        f"{term.name}:{term.slot + 1}:{written(term.weight)}".removesuffix(":1").removesuffix(":1")
        for term in kernel.terms
    )
    arguments: Arguments = {"kernel": "+".join(terms)}
    usual = Settings.of(bank, **arguments).kernel
    for own, theirs, names in (
        (kernel.terms[0], usual.terms[0], ("lam", "mu", "gaps")),
        (kernel, usual, ("vector", "vector_weight", "degree")),
    ):
        arguments |= {
            name: getattr(own, name) or "none"
            for name in names
            if getattr(own, name) != getattr(theirs, name)
        }
    with suppress(InputError):
        if Settings.of(bank, **arguments).kernel == kernel:
            return arguments
    return {"kernel": kernel}


def _call(start: str, first: Iterable[str], arguments: Arguments) -> str:
    parts = [*first, *(f"{name}={value!r}" for name, value in arguments.items())]
    return (
        f"{start}({', '.join(parts)})"
        if len(parts) < 4
        else f"{start}(\n" + "".join(f"    {each},\n" for each in parts) + ")"
    )


def _flags(name: str, value: Any) -> Iterator[str]:
    flag = f"-{name}" if len(name) == 1 else f"--{name.replace('_', '-')}"
    if isinstance(value, bool):
        yield flag if value else "--by-tree"
        return
    if name == "where":
        values = [text for each in value for text in _filter_texts(each)]
    elif name in _PAIR_FLAGS:
        flag, values = _PAIR_FLAGS[name], [f"{key}={each}" for key, each in value.items()]
    elif isinstance(value, Mapping):
        values = [",".join(f"{label}={written(number)}" for label, number in value.items())]
    elif name == "bins":
        values = [",".join(map(written, value))]
    else:
        values = value if name in _REPEATED_FLAGS else [value if isinstance(value, str) else written(value)]
    for each in values:
        # A class such as -NONE- would be taken for a flag.
        yield from [f"{flag}={each}"] if each.startswith("-") else [flag, each]


def _filter_texts(applied: Filter) -> list[str]:
    ends = "..".join("" if end is None else written(end) for end in (applied.low, applied.high))
    return [f"{applied.key}={value}" for value in applied.values or [ends]]
