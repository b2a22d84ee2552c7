"""Compiling ahead of need. Numba keeps the result on disk, so it takes long only the first time."""

from dataclasses import replace

import numpy as np

from tkcore.analysis.findings.findings import Findings
from tkcore.common.jit import COMPILED, is_ready
from tkcore.kernels import KERNELS
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.labels.outcomes import Classes
from tkcore.learning.estimators.classifiers import FragmentClassifier
from tkcore.patterns.occurrences import Occurrences
from tkcore.reading.treebank import Treebank
from tkcore.trees.tree import Tree

_LABELS = list("ab" * 6)
_TREES = [f"(S (NP (N {word})) (VP (V {number})))" for number, word in enumerate(_LABELS)]
# Sisters that are frequent either way round, which findings under the partial tree kernel weigh apart.
_BOTH_ORDERS = [
    f"(S ({first} x) ({second} {number}))" for number in range(30) for first, second in ("AB", "BA")
]


def warm_up() -> None:
    for kernel in KERNELS:
        FragmentClassifier(kernel, miner="greedy", min_frequency=1, n_jobs=1).fit(_TREES, _LABELS)
    plain = replace(Treebank.of_trees(list(map(Tree, _TREES)), "warm-up"), labels=_LABELS)
    grouped = replace(plain, groups=[f"{label}{number // 4}" for number, label in enumerate(_LABELS)])
    ordered = replace(Treebank.of_trees(list(map(Tree, _BOTH_ORDERS)), "warm-up"), labels=_LABELS * 5)
    for bank, kernel in ((plain, "sst"), (grouped, "sst"), (ordered, "pt")):
        occurrences = Occurrences(bank, KernelSum([TreeKernel(kernel)]), np.arange(len(bank)))
        Findings(bank, Classes.of(_LABELS), occurrences).comparison()


def is_compiled() -> bool:
    """Whether `warm_up` has nothing left to compile. It reaches every compiled function."""
    return all(map(is_ready, COMPILED))
