"""The two scikit-learn regressors."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats
from tkcore.common.rules import POSITIVE, at_least, enforce, optional
from tkcore.kernels.kernel import KernelSum
from tkcore.labels.outcomes import Numbers, Outcome
from tkcore.learning.estimators.base import FragmentEstimator, KernelEstimator, TreeEstimator
from tkcore.learning.settings import REGRESSION_C, Settings


class _TreeRegressor(RegressorMixin, TreeEstimator):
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
            parameters[name] = (
                default if parameters[name] is None else parameters[name] / self._outcome.spread
            )
        return super()._settings(parameters)


class TreeKernelSVR(_TreeRegressor, KernelEstimator):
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

    def __init__(
        self,
        kernel: str | KernelSum = "sst",
        lam: float = 0.4,
        mu: float = 0.4,
        C: float | None = None,
        epsilon: float | None = None,
        n_jobs: int | None = -1,
        *,
        gaps: str = "skipped",
    ) -> None:
        self.kernel = kernel
        self.lam = lam
        self.mu = mu
        self.C = C
        self.epsilon = epsilon
        self.n_jobs = n_jobs
        self.gaps = gaps

    def fit(self, X: Any, y: Any) -> Self:
        """X holds bracket strings, `Tree`s, `nltk.Tree`s or `Example`s, and y their numbers."""
        svm = self._fit_svms(X, y)
        self.dual_coef_ = svm.coefficients[:1] * self._outcome.spread
        self.intercept_ = self._outcome.predict(svm.bias[None])
        return self


class FragmentRegressor(_TreeRegressor, FragmentEstimator):
    """Trains a kernel regression, mines the fragments that carry it, and predicts with those alone.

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

    def __init__(
        self,
        kernel: str | KernelSum = "sst",
        lam: float = 0.4,
        mu: float = 0.4,
        C: float | None = None,
        epsilon: float | None = None,
        L: float = 25,
        miner: str = "exact",
        min_frequency: int = 3,
        architecture: str = "lopt",
        splits: int = 1,
        n_jobs: int | None = -1,
        *,
        gaps: str = "skipped",
        top_k: int | None = None,
        max_depth: int = 3,
        max_width: int = 2,
        features: str = "weighted",
        linear_C: float | None = None,
        seed: int = 0,
    ) -> None:
        self.kernel = kernel
        self.lam = lam
        self.mu = mu
        self.C = C
        self.epsilon = epsilon
        self.L = L
        self.miner = miner
        self.min_frequency = min_frequency
        self.architecture = architecture
        self.splits = splits
        self.n_jobs = n_jobs
        self.gaps = gaps
        self.top_k = top_k
        self.max_depth = max_depth
        self.max_width = max_width
        self.features = features
        self.linear_C = linear_C
        self.seed = seed
