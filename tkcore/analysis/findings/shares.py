"""What is tested of choices: for each example, hits out of trials."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.counting.matrices import Groups, indicator, rows_at
from tkcore.common.jit import Flags, Floats, Ints, owners


class Surplus(NamedTuple):
    """Hits less those that each cell's share would give: `hits - trials @ shares`, kept as its factors.

    `trials` has a column for each scope in each cell, and `shares` is those columns by choices.
    """

    hits: sparse.csc_array
    trials: sparse.csc_array
    shares: sparse.csc_array

    def totals(self, add_up: Callable[[sparse.csc_array], Floats]) -> Floats:
        """`add_up` is any weighted sum over the examples, which gives a row for each column."""
        return add_up(self.hits) - self.shares.T @ add_up(self.trials)

    def squares(self) -> Floats:
        """Each choice's sum of squares over the examples."""
        crossed = (self.trials.T @ self.hits).multiply(self.shares).sum(axis=0)
        expected = self.shares.power(2).T @ self.trials.power(2).sum(axis=0)
        return (self.hits.power(2).sum(axis=0) - 2 * crossed + expected).clip(0)

    def matrix(self) -> sparse.csc_array:
        return sparse.csc_array(self.hits - self.trials @ self.shares)


class Shares(NamedTuple):
    """`hits` is examples by choices, and `trials` examples by scopes. `scope` is each choice's."""

    hits: sparse.csc_array
    trials: sparse.csc_array
    scope: Ints

    @property
    def size(self) -> int:
        return len(self.scope)

    def take(self, choices: Ints) -> "Shares":
        scopes, scope = np.unique(self.scope[choices], return_inverse=True)
        return Shares(self.hits[:, choices], self.trials[:, scopes], scope)

    def of_examples(self, positions: Ints) -> "Shares":
        return Shares(rows_at(self.hits, positions), rows_at(self.trials, positions), self.scope)

    def of_each(self, add_up: Callable[[sparse.csc_array], Floats]) -> Floats:
        """As `Surplus.totals`, for the trials of each choice."""
        return add_up(self.trials)[self.scope]

    def surplus(self, cells: Ints) -> Surplus:
        count, trials = int(cells.max(initial=0)) + 1, self.trials
        pair, pairs = pd.factorize(owners(trials.indptr) * np.int64(count) + cells[trials.indices])
        by_cell = sparse.csc_array(
            (trials.data, (trials.indices, pair.astype(np.int32))), (len(cells), len(pairs))
        )
        hits = self.hits.T @ indicator(cells).astype(np.float64)  # Single precision stops counting at 2²⁴.
        wanted = self.scope[owners(hits.indptr)] * np.int64(count) + hits.indices
        rows = pd.Index(pairs).get_indexer(wanted).astype(np.int32)
        shares = (hits.data / by_cell.sum(axis=0)[rows]).astype(np.float32)
        return Surplus(
            self.hits, by_cell, sparse.csc_array((shares, rows, hits.indptr), (len(pairs), self.size))
        )

    def by_side(self, inside: Flags, cells: Ints, is_absent: Flags) -> "BySide":
        """The misses of the choices that are absent count as their hits."""
        groups = Groups.of(2 * cells + ~inside, size=2 * int(cells.max(initial=0)) + 2)
        hits, trials = (groups.sums(each, np.float64).T.reshape(each.shape[1], -1, 2) for each in self[:2])
        trials = trials[self.scope]
        return BySide(np.where(is_absent[:, None, None], trials - hits, hits), trials)


class BySide(NamedTuple):
    """Choices by cells by sides: a class, and then all else."""

    hits: Floats
    trials: Floats

    def plain(self) -> tuple[Floats, Floats]:
        """The shares and the places, each with a row for a side."""
        places = self.trials.sum(axis=1).T
        return self.hits.sum(axis=1).T / np.where(places > 0, places, np.nan), places

    def compared(self) -> Floats:
        """The share on each side, within cells, with Mantel and Haenszel's weights."""
        weights = self.trials[..., ::-1] / self.trials.sum(axis=2, keepdims=True).clip(1)
        total = (self.trials * weights)[..., 0].sum(axis=1)
        return (self.hits * weights).sum(axis=1).T / np.where(total > 0, total, np.nan)
