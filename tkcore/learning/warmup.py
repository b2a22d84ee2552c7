"""Compiling ahead of need. Numba keeps the result on disk, so it takes long only the first time."""

from tkcore.common.jit import COMPILED, is_ready
from tkcore.kernels import KERNELS
from tkcore.learning.estimators import FragmentClassifier

_TREES = [f"(S (NP (N {word})) (VP (V runs)))" for word in "ab" * 6]


def warm_up() -> None:
    for kernel in KERNELS:
        FragmentClassifier(kernel, miner="greedy", min_frequency=1, n_jobs=1).fit(_TREES, list("ab" * 6))


def is_compiled() -> bool:
    """Whether `warm_up` has nothing left to compile. It reaches every compiled function."""
    return all(map(is_ready, COMPILED))
