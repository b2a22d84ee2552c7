"""A mixed logistic model's deviance by Laplace's approximation, as lme4 defines it.

No library serves. GPBoost's wheels for macOS need Homebrew's OpenMP, glmm has no uncorrelated slopes, and
mixedlm never shortens a step, so it finds no modes where a variant is rare and its users differ widely.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy
from scipy import sparse

from tkcore.analysis.regression.design import Design

_TOLERANCE = 1e-9
_MOST_STEPS = 200
# An earlier curvature serves for as long as each step is this much shorter than the one before.
_SHRINKING = 0.1


class _Curvature(NamedTuple):
    """The information matrix of the groups' effects, factorised."""

    solve: Callable[[np.ndarray], np.ndarray]
    log_determinant: float


class Deviance:
    """A function of the random effects' standard deviations and the standard coefficients."""

    def __init__(self, design: Design) -> None:
        self._design, self._sizes = design, [each.size for each in design.effects]
        self._modes = np.zeros(sum(self._sizes))
        if self._sizes:
            rows = np.arange(len(design.outcome))
            blocks = [sparse.csr_array((each.values, (rows, each.members))) for each in design.effects]
            self._members = sparse.hstack(blocks, "csr")
            self._information = _Information(design)
            self._curvature = self._information.factorised(np.ones(len(rows)), np.ones(len(self._modes)))

    def __call__(self, spreads: np.ndarray, coefficients: np.ndarray) -> float:
        """By Newton's method from the last modes, with each step halved until it helps."""
        if not np.isfinite(np.r_[spreads, coefficients]).all():
            return np.inf
        fixed = self._design.standard @ coefficients
        if not self._sizes:
            return self._misfit(fixed)
        scales, modes, last = np.repeat(spreads, self._sizes), self._modes, np.inf
        log_odds = fixed + self._members @ (scales * modes)
        loss, curvature = self._misfit(log_odds) + modes @ modes, self._curvature
        for _ in range(_MOST_STEPS):
            share = scipy.special.expit(log_odds)
            slope = scales * ((self._design.outcome - share) @ self._members) - modes
            step = curvature.solve(slope)
            if not _TOLERANCE < np.abs(step).max() < _SHRINKING * last:
                try:
                    curvature = self._information.factorised(share * (1 - share), scales)
                except RuntimeError:  # The spreads are so huge that rounding prevails.
                    break
                step = curvature.solve(slope)
            if (last := np.abs(step).max()) <= _TOLERANCE:
                self._modes, self._curvature = modes, curvature
                return float(loss + curvature.log_determinant)
            change, before = self._members @ (scales * step), loss
            while (loss := self._misfit(log_odds + change) + np.sum((modes + step) ** 2)) > before + 1e-7:
                step, change = step / 2, change / 2
            modes, log_odds = modes + step, log_odds + change
        return np.inf

    def _misfit(self, log_odds: np.ndarray) -> float:
        against = (1 - 2 * self._design.outcome) * log_odds
        return 2 * float(np.maximum(against, 0).sum() + np.log1p(np.exp(-np.abs(against))).sum())


class _Information:
    """The matrix I + ΛZ'WZΛ. Its cells are found once, and only their values change."""

    def __init__(self, design: Design) -> None:
        starts = np.cumsum([0, *(each.size for each in design.effects)])
        columns = np.array(
            [start + each.members for start, each in zip(starts, design.effects, strict=False)]
        )
        values, self._size = np.array([each.values for each in design.effects]), int(starts[-1])
        cells, places = np.unique(columns[:, None] * self._size + columns, return_inverse=True)
        cases = np.tile(np.arange(columns.shape[1]), len(columns) ** 2)
        self._from_weights = sparse.csr_array(((values[:, None] * values).ravel(), (places.ravel(), cases)))
        self._rows, self._columns = np.divmod(cells, self._size)

    def factorised(self, weights: np.ndarray, scales: np.ndarray) -> _Curvature:
        from scipy.sparse.linalg import splu

        rows, columns = self._rows, self._columns
        values = self._from_weights @ weights * scales[rows] * scales[columns] + (rows == columns)
        matrix = sparse.csc_array((values, columns, np.searchsorted(rows, np.arange(self._size + 1))))
        factors = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
        return _Curvature(factors.solve, np.log(np.abs(factors.U.diagonal())).sum())
