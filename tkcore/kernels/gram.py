"""Whole Gram matrices, and products with them, built block by block on all cores.

A block is as many rows as fill half of a core's cache. With 1 MB, that is 65,536 values: 13 rows against
5,000 trees. The values do not depend on how the rows are divided.
"""

from typing import Any

import numpy as np

from tkcore.common.errors import BudgetError
from tkcore.common.jit import Floats, Ints, compiled
from tkcore.common.resources import available_memory, cache_bytes
from tkcore.common.runner import Runner
from tkcore.common.units import GIGABYTE
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.kernels.parsing import parse_kernel
from tkcore.trees.example import Examples

# A cancellation waits for a block, and few trees must still be shared among threads.
_MOST_ROWS = 64
# Two squares of this side fit in any first-level cache.
_TILE = 32
_ROWS_IN_A_BAND = 8 * _TILE


def gram(
    X: Any,
    Y: Any = None,
    kernel: str | TreeKernel | KernelSum = "sst",
    lam: float = 0.4,
    mu: float = 0.4,
    normalize: bool = True,
    gaps: str = "skipped",
    *,
    n_jobs: int | None = -1,
) -> Floats:
    """The kernel between every tree of X and every tree of Y, as a float64 matrix.

    Parameters
    ----------
    X, Y : lists of bracket strings, `Tree`s, `nltk.Tree`s or `Example`s. Without Y, X against itself.
    kernel : "sst", "pt", "st", "sst-leaves", "lot", a sum such as "sst+pt", or a `KernelSum`,
        which has its own parameters.
    lam : λ, above 0 and at most 1. Lower values favour smaller fragments, or for "pt" smaller gaps.
    mu : μ, above 0 and at most 1. The decay for each node of a "pt" or "lot" fragment.
    normalize : divide by √(K(x, x) K(y, y)), so that long sentences do not dominate.
    gaps : for "pt", charge λ for each child "skipped", or for the whole "span" as the thesis does.
    n_jobs : threads; -1 uses every core.
    """
    kernel = parse_kernel(kernel, lam=lam, mu=mu, gaps=gaps, normalize=normalize)
    rows = Examples.of(X)
    columns = rows if Y is None else Examples.of(Y)
    kernel.check_slots(max(len(rows.trees), len(columns.trees), 1))
    need = 8 * len(rows) * len(columns)
    if need > available_memory():
        raise BudgetError(
            f"a Gram matrix of {len(rows):,} by {len(columns):,} trees needs {need / GIGABYTE:.1f} GB of "
            "memory, which is more than is free: ask for fewer trees at a time"
        )
    out = np.empty((len(rows), len(columns)))
    if Y is None:
        fill_symmetric(Blocks(kernel, rows), out, Runner(n_jobs))
        return out
    blocks = Blocks(kernel, columns.followed_by(rows)).prepare()

    def fill(chosen: Ints) -> None:
        out[chosen] = blocks.block(chosen + len(columns), len(columns))

    Runner(n_jobs).map(fill, row_blocks(len(rows), len(columns)))
    return out


def row_blocks(count: int, width: int) -> list[Ints]:
    rows = min(max(cache_bytes() // 2 // (8 * max(width, 1)), 1), _MOST_ROWS)
    return [np.arange(start, min(start + rows, count)) for start in range(0, count, rows)]


def fill_symmetric(blocks: Blocks, out: Floats, runner: Runner) -> None:
    """Compute the lower triangle and mirror it, in bands of rows."""
    blocks.prepare()

    def fill(first: int) -> None:
        stop = min(first + _ROWS_IN_A_BAND, blocks.size)
        for rows in row_blocks(stop - first, stop):
            runner.progress.check()
            top, bottom = first + int(rows[0]), first + int(rows[-1]) + 1
            out[top:bottom, :bottom] = blocks.block(first + rows, bottom)
        _mirror(out, first, stop)

    runner.map(fill, range(0, blocks.size, _ROWS_IN_A_BAND))


@compiled
def _mirror(matrix: Floats, first: int, stop: int) -> None:
    """Copy what some rows hold below the diagonal to their columns."""
    for left in range(0, stop, _TILE):
        for top in range(first, stop, _TILE):
            bottom = min(top + _TILE, stop)
            for column in range(left, min(left + _TILE, bottom)):
                for row in range(np.uint64(max(top, column + 1)), np.uint64(bottom)):
                    matrix[np.uint64(column), row] = matrix[row, np.uint64(column)]


def gram_product(
    kernel: KernelSum, rows: Examples, columns: Examples, weights: Floats, runner: Runner
) -> Floats:
    """K(rows, columns) times the transposed weights, without holding the matrix."""
    blocks = Blocks(kernel, columns.followed_by(rows)).prepare()

    def multiply(chosen: Ints) -> Floats:
        # Not BLAS, whose sums depend on the block's shape and whose threads would fight with ours.
        return np.einsum("rc,kc->rk", blocks.block(chosen + len(columns), len(columns)), weights)

    parts = runner.map(multiply, row_blocks(len(rows), len(columns)))
    return np.concatenate([np.empty((0, len(weights))), *parts])
