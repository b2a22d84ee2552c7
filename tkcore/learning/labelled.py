"""From a treebank to what the learners take, with the checks and warnings that its labels call for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError
from tkcore.learning.folds import KeptTogether, bundle
from tkcore.learning.linearise.mined_svms import Data
from tkcore.learning.settings import Settings
from tkcore.trees.example import Examples
from tkcore.trees.treebank import Treebank

SMALL_CLASS = 5
MAX_CLASSES = 500


def check_classes(sizes: Mapping[Any, int]) -> list[str]:
    """Refuse classes that cannot be compared, and return warnings about those that barely can."""
    if len(sizes) < 2:
        found = f"only one class, {next(iter(sizes))}" if sizes else "no trees"
        raise InputError(f"there is nothing to compare: found {found}, and at least two classes are needed")
    if len(sizes) > MAX_CLASSES:
        raise InputError(
            f"there are {len(sizes):,} classes and at most {MAX_CLASSES} can be compared: "
            "choose another label, or merge or bin the classes"
        )
    small = [f"{label} ({size})" for label, size in sizes.items() if size < SMALL_CLASS]
    warning = f"Very small classes, whose fragments and scores mean little: {', '.join(small)}."
    return [warning] if small else []


def check_labels(bank: Treebank, test: Treebank | None) -> tuple[list[str], list[str]]:
    """The classes, and warnings."""
    for part, name in ((bank, "trees"), (test, "test trees")):
        if part is not None and (part.labels is None or not len(part)):
            file = part.contexts[0].file if part.contexts else None
            raise InputError(f"the {name} have no classes: say where the label is", file)
    sizes = dict(sorted(Counter(bank.labels).items()))
    try:
        warnings = check_classes(sizes)
    except InputError as error:
        raise InputError(error.reason, bank.contexts[0].file) from None
    if test is not None and (unknown := set(test.labels or ()) - set(sizes)):
        if unknown == set(test.labels or ()):
            raise InputError(
                f"none of the test classes ({', '.join(sorted(unknown)[:5])}) occurs in training",
                test.contexts[0].file,
            )
        warnings.append(f"Test classes that training lacks count as errors: {', '.join(sorted(unknown))}.")
    return list(sizes), warnings


def examples_for(bank: Treebank, settings: Settings) -> Examples:
    """Only what the kernel reads: most kernels need just the first tree."""
    kernel = settings.kernel_sum
    kernel.check_trees(len(bank.tree_names))
    is_plain = kernel.vector is None and not any(term.tree for term in kernel.terms)
    return Examples.of(bank.trees if is_plain else bank.examples(), bank.ids)


def labelled_data(
    bank: Treebank, classes: Sequence[str], settings: Settings, by_document: bool
) -> tuple[Data, KeptTogether]:
    """An example whose label is not among the classes gets the number after the last."""
    y = pd.Index(classes, dtype=object).get_indexer(np.asarray(bank.labels, object))
    y[y < 0] = len(classes)
    bundles = bundle(bank, y, classes, by_document)
    return Data(examples_for(bank, settings), y, classes, bundles.numbers), bundles
