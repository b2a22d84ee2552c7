"""Whole Gram matrices, and products with them, built block by block on all cores."""

from typing import Any

import numpy as np

from tkcore.common.errors import BudgetError
from tkcore.common.jit import Floats, Ints, compiled
from tkcore.common.resources import available_memory
from tkcore.common.runner import Runner
from tkcore.common.units import GIGABYTE
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.kernels.parsing import parse_kernel
from tkcore.trees.example import Examples

BLOCK_ROWS = 32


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

    Runner(n_jobs).map(fill, row_blocks(len(rows)))
    return out


def row_blocks(count: int) -> list[Ints]:
    return [np.arange(start, min(start + BLOCK_ROWS, count)) for start in range(0, count, BLOCK_ROWS)]


def fill_symmetric(blocks: Blocks, out: Floats, runner: Runner) -> None:
    """Compute the lower triangle and mirror it."""
    blocks.prepare()

    def fill(rows: Ints) -> None:
        _mirror(blocks.block(rows, int(rows[-1]) + 1), int(rows[0]), out)

    runner.map(fill, row_blocks(blocks.size))


@compiled
def _mirror(block: Floats, first: int, out: Floats) -> None:
    for row in range(len(block)):
        source, target = block[row], out[first + row]
        for column in range(first + row + 1):
            target[column] = source[column]
    for column in range(block.shape[1]):
        for row in range(max(0, column - first + 1), len(block)):
            out[column, first + row] = block[row, column]


def gram_product(
    kernel: KernelSum, rows: Examples, columns: Examples, weights: Floats, runner: Runner
) -> Floats:
    """K(rows, columns) times the transposed weights, without holding the matrix."""
    blocks = Blocks(kernel, columns.followed_by(rows)).prepare()

    def multiply(chosen: Ints) -> Floats:
        # Not BLAS, whose sums depend on the block's shape and whose threads would fight with ours.
        return np.einsum("rc,kc->rk", blocks.block(chosen + len(columns), len(columns)), weights)

    parts = runner.map(multiply, row_blocks(len(rows)))
    return np.concatenate([np.empty((0, len(weights))), *parts])
