"""Run the test on all the counts, a block of columns at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from tkcore.analysis.findings.counting.counts import Counts
from tkcore.analysis.findings.counting.packed import Block, Packed, Rows
from tkcore.analysis.findings.permutations.leanings import Leanings
from tkcore.analysis.findings.permutations.max_t import (
    ERROR_RATE,
    Extremes,
    MaxT,
    Permutations,
    Tested,
    extremes_of,
)
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner
from tkcore.reading.tables import crossed
from tkcore.trees.columns import Lazy

# The group of the columns that a few witnesses could sway, which comes after any other.
UNEVEN = 1 << 16
# About so many of each arrangement's largest statistics are kept, as judged from a sample of the candidates.
_TAIL, _SAMPLE = 300, 256
_MOST_COLUMNS, _MOST_MATCHES = 2048, 1_500_000
_MOST_BLOCKS_AT_ONCE = 8


class Way(NamedTuple):
    """How the columns under one set of controls are tested."""

    permutations: Permutations
    leanings: Leanings


class _Shared(NamedTuple):
    ways: Sequence[Way]
    rows: Rows
    floors: Floats


def run_test(
    ways: Sequence[Way], which: Ints, counts: Counts, groups: Ints, runner: Runner
) -> tuple[MaxT, Ints]:
    """The test, and the columns' `Leanings`.

    `which` says which of the `ways` each column has. The choices have the first.
    `groups` are those of the columns and then of the choices, unless they turn out to be `UNEVEN`.
    """
    count, first = len(which), ways[0].permutations
    sizes, groups = np.r_[counts.sizes, counts.choice_sizes], groups.copy()
    usual, floors = _floors(first, counts, len(sizes))
    kinds = crossed(np.r_[which + 1, np.zeros(len(sizes) - count, int)], groups)
    blocks = [each for kind in np.unique(kinds) for each in in_blocks(np.flatnonzero(kinds == kind), sizes)]

    def block(at: int) -> tuple[int, Packed | Block]:
        columns = blocks[at]
        if columns[0] >= count:
            return 0, counts.choice_block(columns - count)
        return int(which[columns[0]]), counts.block(columns)

    largest: dict[int, Floats] = {}
    observed, leanings = np.zeros((first.classes, len(sizes))), np.zeros((first.classes, len(sizes)), np.int8)
    tails: list[Floats] = [np.zeros((0, 4))]
    shared, runner = _Shared(ways, counts.rows, floors), runner.at_most(_MOST_BLOCKS_AT_ONCE)
    # BLAS would add up in another order on more threads, and the blocks have the cores already.
    with threadpool_limits(1, "blas"):
        results = runner.stream(_test_block, shared, Lazy(len(blocks), block))
        for (parts, signs), columns in zip(results, blocks, strict=True):
            leanings[:, columns] = signs
            for places, are_even, found in parts:
                own = columns[places]
                group = groups[own] = groups[own[0]] if are_even else UNEVEN
                largest[group] = np.maximum(largest.get(group, 0.0), found.largest, dtype=np.float64)
                observed[:, own], found.tail[:, 2] = found.observed, own[found.tail[:, 2].astype(int)]
                tails.append(found.tail)
    by_group = np.stack([largest[each] for each in sorted(largest)] or [np.zeros_like(usual)], axis=2)
    groups = np.unique(groups, return_inverse=True)[1]
    return MaxT(observed, by_group, np.vstack(tails), floors, groups), leanings


def run_alone(permutations: Permutations, column: sparse.csc_array | Shares) -> MaxT:
    """One candidate or choice, with no allowance for any other."""
    floors = np.full(permutations.classes, np.inf)
    observed, largest, tail = extremes_of(permutations, column, floors)
    return MaxT(observed, largest[..., None], tail, floors, np.zeros(1, int))


def _floors(permutations: Permutations, counts: Counts, columns: int) -> tuple[Floats, Floats]:
    """The largest statistics of a sample of the candidates, and the floors that they suggest."""
    share = min(_TAIL / max(columns * permutations.classes, 1), ERROR_RATE)
    sample = counts.some(min(_SAMPLE, int(1 / share)))
    no_floors = np.full(permutations.classes, np.inf)
    largest = extremes_of(permutations, counts.presence(sample), no_floors).largest
    return largest, np.quantile(largest, (1 - share) ** len(sample), axis=0)


def in_blocks(columns: Ints, sizes: Ints) -> list[Ints]:
    """Runs of the columns that are neither too many nor too full."""
    load = np.cumsum(np.maximum(sizes[columns] / _MOST_MATCHES, 1 / _MOST_COLUMNS))
    return np.split(columns, np.flatnonzero(np.diff(np.ceil(load))) + 1) if len(columns) else []


def _test_block(shared: _Shared, task: tuple[int, Packed | Block]) -> tuple[list[Tested], Ints]:
    (permutations, leanings), block = shared.ways[task[0]], task[1]
    count = len(block.sizes if isinstance(block, Packed) else block.scope)
    parts, signs = list[Tested](), []
    for own in np.split(np.arange(count), range(permutations.width, count, permutations.width)):
        narrow = _unpacked(block, own, shared.rows)
        signs.append(leanings.of(narrow))
        tested = permutations.test(narrow, shared.floors)
        parts += [each._replace(columns=own[each.columns]) for each in tested]
    alike = ([each for each in parts if each.are_even == even] for even in (True, False))
    return [_together(each) for each in alike if each], np.hstack(signs)


def _unpacked(block: Packed | Block, run: Ints, rows: Rows) -> sparse.csc_array | Shares:
    if isinstance(block, Packed):
        return block.between(run[0], run[-1] + 1).matrix(*rows)
    return block.take(run).shares(rows)


def _together(parts: Sequence[Tested]) -> Tested:
    columns = np.concatenate([each.columns for each in parts])
    places = [np.searchsorted(columns, each.columns) for each in parts]
    return Tested(columns, parts[0].are_even, Extremes.joined([each.extremes for each in parts], places))
