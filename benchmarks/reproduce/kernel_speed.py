"""The slides' timing of kernels by tree size: visiting every pair of nodes against the fast kernels.

The naive kernels are compiled too, so that the algorithms are compared and not the languages.
"""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import corpora, print_table
from benchmarks.reproduce.output import with_cpu_seconds, write_curve
from tkcore.common.jit import Floats, Ints, compiled
from tkcore.kernels.gram import gram
from tkcore.reading.read import read
from tkcore.trees.forest import NO_PRODUCTION, pack
from tkcore.trees.tree import Tree

_DECAY = 0.4
_SIZES = (10, 20, 40, 60, 80, 120)
_TREES = 200


def run(folder: Path) -> None:
    trees = list(dict.fromkeys(read(corpora() / "srl" / "ewt-train.gold_conll.gz").trees))
    sizes = np.array([len(tree.nodes().labels) for tree in trees])
    rows = []
    for size in _SIZES:
        nearest = np.argsort(abs(sizes - size), kind="stable")[:_TREES]
        chosen = [trees[position] for position in nearest]
        rows.append(
            (round(sizes[nearest].mean()), *_microseconds(chosen, "sst"), *_microseconds(chosen, "pt"))
        )
    points = pd.DataFrame(rows, columns=["nodes", "naive sst", "fast sst", "naive pt", "fast pt"])
    print(f"CPU microseconds for a pair of trees, over all pairs of {_TREES} trees of about each size\n")
    print_table(list(points), rows)
    write_curve(folder, "kernel-speed", points, x="nodes", y=list(points)[1:], log_y=True)


def _microseconds(trees: list[Tree], kernel: str) -> list[float]:
    """The least of three runs, of which the first may compile."""
    ways = (
        partial(naive_gram, trees, kernel),
        partial(gram, trees, trees, kernel, _DECAY, _DECAY, normalize=False, n_jobs=1),
    )
    runs = [[with_cpu_seconds(way) for _ in range(3)] for way in ways]
    np.testing.assert_allclose(runs[0][0][0], runs[1][0][0], rtol=1e-9)
    return [1e6 * min(seconds for _, seconds in repeats) / len(trees) ** 2 for repeats in runs]


def naive_gram(trees: list[Tree], kernel: str) -> Floats:
    forest = pack(trees)
    nodes = forest.nodes
    keys = nodes.label if kernel == "pt" else forest.productions[forest.dag.subtree]
    return _all_pairs(keys, nodes.size, nodes.tree_start, kernel == "pt")


@compiled
def _all_pairs(keys: Ints, size: Ints, starts: Ints, partial_trees: bool) -> Floats:
    count, widest = len(starts) - 1, size.max()
    out = np.zeros((count, count))
    delta, sums = np.zeros((widest, widest)), np.zeros((widest + 1, widest + 1))
    for first in range(count):
        for second in range(count):
            ours, theirs = slice(starts[first], starts[first + 1]), slice(starts[second], starts[second + 1])
            our_keys, their_keys, total = keys[ours], keys[theirs], 0.0
            for one in range(len(our_keys) - 1, -1, -1):
                for other in range(len(their_keys) - 1, -1, -1):
                    if our_keys[one] != their_keys[other] or our_keys[one] == NO_PRODUCTION:
                        value = 0.0
                    elif partial_trees:
                        value = _pt_delta(size[ours], size[theirs], one, other, delta, sums)
                    else:
                        value = _sst_delta(size[ours], size[theirs], one, other, delta)
                    delta[one, other] = value
                    total += value
            out[first, second] = total
    return out


@compiled
def _sst_delta(our_size: Ints, their_size: Ints, one: int, other: int, delta: Floats) -> float:
    value, ours, theirs = _DECAY, one + 1, other + 1
    while ours < one + our_size[one]:
        value *= 1 + delta[ours, theirs]
        ours, theirs = ours + our_size[ours], theirs + their_size[theirs]
    return value


@compiled
def _pt_delta(our_size: Ints, their_size: Ints, one: int, other: int, delta: Floats, sums: Floats) -> float:
    """`sums[row, column]` totals the subsequences that end by those children, decayed for each skipped."""
    total, ours, row = _DECAY**2, one + 1, 1
    while ours < one + our_size[one]:
        theirs, column = other + 1, 1
        while theirs < other + their_size[other]:
            corner = sums[row - 1, column - 1]
            ending = delta[ours, theirs] * (1 + corner)
            total += ending
            beside = sums[row - 1, column] + sums[row, column - 1]
            sums[row, column] = ending + _DECAY * beside - _DECAY**2 * corner
            theirs, column = theirs + their_size[theirs], column + 1
        ours, row = ours + our_size[ours], row + 1
    return _DECAY * total
