"""The two scikit-learn regressors."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats
from tkcore.common.rules import POSITIVE, at_least, enforce, optional
from tkcore.labels.outcomes import Numbers, Outcome
from tkcore.learning.estimators.base import FragmentEstimator, KernelEstimator, TreeEstimator
from tkcore.learning.settings import REGRESSION_C, Settings


@dataclass(eq=False, repr=False)
class _TreeRegressor(RegressorMixin, TreeEstimator):
    C: float | None = None
    epsilon: float | None = None

    def predict(self, X: Any) -> Floats:
        """A number for each tree."""
        scores = self._scores(X)
        return self._outcome.predict(scores)

    def _encode(self, y: NDArray[Any]) -> tuple[NDArray[Any], Outcome]:
        try:
            numbers = y.astype(np.float64)
        except (TypeError, ValueError) as error:
            raise InputError(f"y must be numbers: {error}") from None
        self._outcome = Numbers.of(numbers)
        return numbers, self._outcome

    def _settings(self, parameters: dict[str, Any]) -> Settings:
        """C and epsilon come in the unit of y, as in scikit-learn, and go on in standard deviations."""
        enforce(self, C=optional(POSITIVE), epsilon=optional(at_least(0)))
        for name, default in (("C", REGRESSION_C), ("epsilon", Settings.epsilon)):
            given = parameters[name]
            parameters[name] = default if given is None else given / self._outcome.spread
        return super()._settings(parameters)


@dataclass(eq=False, repr=False)
class TreeKernelSVR(KernelEstimator, _TreeRegressor):
    """Support-vector regression over a tree kernel.

    Parameters
    ----------
    kernel, lam, mu, gaps, n_jobs : as for `TreeKernelSVC`.
    C, epsilon : the cost of an error, and the size of error that costs nothing, as in scikit-learn's `SVR`.
        None takes 1 and 0.1 times the standard deviation of y, which suits years as well as ratings.

    Attributes
    ----------
    support_, dual_coef_, intercept_ : as in scikit-learn's `SVR`.
    strategy_ : "matrix" if the whole Gram matrix fitted in memory, and "rows" if not.
    """

    def fit(self, X: Any, y: Any) -> Self:
        """X holds bracket strings, `Tree`s, `nltk.Tree`s or `Example`s, and y their numbers."""
        svm = self._fit_svms(X, y)
        self.dual_coef_ = svm.coefficients[:1] * self._outcome.spread
        self.intercept_ = self._outcome.predict(svm.bias[None])
        return self


@dataclass(eq=False, repr=False)
class FragmentRegressor(FragmentEstimator, _TreeRegressor):
    """A regressor that trains a kernel regression, mines the fragments that carry it, and uses those alone.

    Parameters
    ----------
    C, epsilon : as for `TreeKernelSVR`.
    The others are as for `FragmentClassifier`.

    Attributes
    ----------
    fragments_ : as for `FragmentClassifier`. Each fragment is listed under "higher" and, with the opposite
        sign, under "lower". Weights are in standard deviations of y.
    retained_norm_, strategy_ : as for `FragmentClassifier`.
    """
