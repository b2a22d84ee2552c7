"""Compiling ahead of need. Numba keeps the result on disk, so it takes long only the first time."""

from pathlib import Path

from tkcore.kernels import KERNELS
from tkcore.learning.estimators import FragmentClassifier
from tkcore.learning.svm import linear_svm

_TREES = [f"(S (NP (N {word})) (VP (V runs)))" for word in "ab" * 6]


def warm_up() -> None:
    for kernel in KERNELS:
        FragmentClassifier(kernel, miner="greedy", min_frequency=1, n_jobs=1).fit(_TREES, list("ab" * 6))


def is_compiled() -> bool:
    """Whether the last step of training has been compiled, by this process or an earlier one."""
    descend = linear_svm.descend
    folder = descend.stats.cache_path  # type: ignore[attr-defined]
    return bool(descend.signatures or (folder and any(Path(folder).glob("linear_svm.descend-*.nbi"))))  # type: ignore[attr-defined]
