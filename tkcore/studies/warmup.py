"""Compiling ahead of need. Numba keeps the result on disk, so it takes long only the first time."""

from dataclasses import replace

import numpy as np

from tkcore.analysis.analysis import Analysis
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.common.jit import COMPILED, is_ready
from tkcore.formats.brackets.scanner import scan_pieces
from tkcore.kernels import KERNELS
from tkcore.learning.estimators.classifiers import FragmentClassifier
from tkcore.reading.parts import Parts
from tkcore.reading.treebank import Treebank
from tkcore.trees.tree import Tree

_LABELS = list("ab" * 6)
_TREES = [f"(S (NP (N {word})) (VP (V {number})))" for number, word in enumerate(_LABELS)]
# Sisters that are frequent either way round, which findings weigh apart.
_BOTH_ORDERS = [
    f"(S ({first} x) ({second} {number}))" for number in range(30) for first, second in ("AB", "BA")
]


def warm_up() -> None:
    # First, since a user's first step is to read files.
    scan_pieces(np.frombuffer(_TREES[0].encode(), np.uint8), np.array([0, len(_TREES[0])]), False)
    for kernel in KERNELS:
        FragmentClassifier(kernel, miner="greedy", min_frequency=1, n_jobs=1).fit(_TREES, _LABELS)
    plain = replace(Treebank.of_trees(list(map(Tree, _TREES)), "warm-up"), labels=_LABELS)
    grouped = replace(plain, groups=[f"{label}{number // 4}" for number, label in enumerate(_LABELS)])
    ordered = replace(Treebank.of_trees(list(map(Tree, _BOTH_ORDERS)), "warm-up"), labels=_LABELS * 5)
    for bank in (plain, grouped):
        Analysis(Parts(bank)).findings.test(DEFAULT)
    Analysis(Parts(ordered)).list_all(DEFAULT)


def is_compiled() -> bool:
    """Whether `warm_up` has nothing left to compile. It reaches every compiled function."""
    return all(map(is_ready, COMPILED))
