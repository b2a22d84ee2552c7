"""A mixed logistic model's deviance by Laplace's approximation, which mixedlm works out.

It was chosen for its wheels and its slopes. GPBoost's wheels for macOS need Homebrew's OpenMP, and glmm has
no uncorrelated slopes and no wheel for Intel Macs. But mixedlm's search for the groups' effects never
shortens a step, and so finds nothing where a variant is rare and its users differ widely. That spoilt 11 of
36 hard simulated fits. `damped` takes over there.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from tkcore.analysis.regression.design import Design

_TOLERANCE = 1e-9
_MOST_STEPS = 200


class Deviance:
    """A function of the random effects' standard deviations and the standard coefficients."""

    def __init__(self, design: Design) -> None:
        self._design, self._has_failed = design, False
        self._sizes = [each.size for each in design.effects]
        self._modes = np.zeros(sum(self._sizes))

    def __call__(self, spreads: np.ndarray, coefficients: np.ndarray) -> float:
        if not self._sizes:
            return self._misfit(self._design.standard @ coefficients)
        if not np.isfinite(np.r_[spreads, coefficients]).all():
            return np.inf
        if not self._has_failed and np.isfinite(found := self._library(np.r_[spreads, coefficients])):
            return found
        self._has_failed = True
        return self.damped(spreads, coefficients)

    def damped(self, spreads: np.ndarray, coefficients: np.ndarray) -> float:
        """Newton's method from the last modes, with each step halved until it helps."""
        from scipy.sparse.linalg import splu

        members = self._members @ sparse.diags_array(np.repeat(spreads, self._sizes))
        fixed, modes = self._design.standard @ coefficients, self._modes

        def loss(modes: np.ndarray) -> float:
            return self._misfit(fixed + members @ modes) + modes @ modes

        for _ in range(_MOST_STEPS):
            share = expit(fixed + members @ modes)
            information = members.T @ (sparse.diags_array(share * (1 - share)) @ members)
            factors = splu(
                sparse.csc_array(information + sparse.eye_array(len(modes))),
                "MMD_AT_PLUS_A",
                diag_pivot_thresh=0,
            )
            step, now = factors.solve(members.T @ (self._design.outcome - share) - modes), loss(modes)
            if np.abs(step).max() < _TOLERANCE:
                self._modes = modes
                return now + np.log(np.abs(factors.U.diagonal())).sum()
            while loss(modes + step) > now + 1e-7:
                step /= 2
            modes = modes + step
        return np.inf

    def _misfit(self, log_odds: np.ndarray) -> float:
        return 2 * float(np.logaddexp(0, (1 - 2 * self._design.outcome) * log_odds).sum())

    @cached_property
    def _members(self) -> sparse.csr_array:
        rows = np.arange(len(self._design.outcome))
        return sparse.hstack(
            [sparse.csr_array((each.values, (rows, each.members))) for each in self._design.effects], "csr"
        )

    @cached_property
    def _library(self) -> Callable[[np.ndarray], float]:
        """Only names of our own reach it."""
        import mixedlm  # Slow to import.

        design = self._design
        data = {f"x{at}": column for at, column in enumerate(design.standard.T) if at}
        terms = ["1", *data]
        for at, effect in enumerate(design.effects):
            data |= {f"g{at}": effect.members, f"z{at}": effect.values}
            terms.append(f"(0 + z{at} | g{at})")
        table = pd.DataFrame(data | {"y": design.outcome})
        model = mixedlm.glFormula(f"y ~ {' + '.join(terms)}", table, mixedlm.families.Binomial())
        return mixedlm.mkGlmerDevfun(model, control=mixedlm.GlmerControl(tolPwrss=_TOLERANCE))
