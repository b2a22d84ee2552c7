"""Linear support-vector regression with the squared loss and no tube, which is ridge regression.

It minimises ½‖w‖² + C Σ (w·x + b − y)² by conjugate gradients, which need only products with the matrix.
"""

import numpy as np
from scipy import sparse

from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner
from tkcore.learning.labelled import Labelled
from tkcore.learning.svm.linear_svm import LinearModel

TOLERANCE = 1e-3


class RegressionTrainer:
    """A learner on some rows of a matrix. Each fit starts from the last, which makes a path of C cheap."""

    def __init__(self, matrix: sparse.csr_matrix, data: Labelled, rows: Ints) -> None:
        self._matrix = matrix[rows].astype(np.float64)
        self._targets = data.outcome.targets(data.y)[0, rows]
        self._weights = np.zeros(matrix.shape[1])

    def fit(self, C: Floats, j: Floats, runner: Runner, roughly: bool = False) -> LinearModel:
        """One model for "higher" and its mirror image for "lower". There is no j, and no rough fit."""
        from scipy.sparse.linalg import LinearOperator, cg

        matrix, transposed = self._matrix, self._matrix.T

        def curvature(weights: Floats) -> Floats:
            runner.progress.check()
            return transposed @ _centred(matrix @ weights) + weights * (0.5 / C[0])

        if len(self._weights):
            system = LinearOperator((len(self._weights),) * 2, curvature, dtype=np.float64)
            self._weights = cg(system, transposed @ _centred(self._targets), self._weights, rtol=TOLERANCE)[0]
        bias = np.mean(self._targets - matrix @ self._weights)
        return LinearModel(np.stack([self._weights, -self._weights], axis=1), np.array([bias, -bias]))


def _centred(values: Floats) -> Floats:
    """What the bias, which is free, does not account for."""
    return values - values.mean()
