"""Which way the plain figures of a candidate lean. A finding's must lean as its statistic does."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.counting.matrices import Groups
from tkcore.analysis.findings.counting.surplus import Crossing
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Floats, Ints


class Leanings:
    """Each class has two `residuals` by example: as the test weighs them, and as a card shows them.

    `y` is each example's class, and `cells` its cell of controls.
    """

    def __init__(self, residuals: Sequence[tuple[Floats, Floats]], y: Ints, cells: Ints) -> None:
        self._residuals = np.stack([each for pair in residuals for each in pair], axis=1, dtype=np.float32)
        self._classes = Crossing.of(cells, Groups.of(y, size=len(residuals)))

    def of(self, block: sparse.csc_array | Shares) -> Ints:
        """Classes by columns: 1 for more, -1 for less, and 0 where the two rates disagree."""
        if isinstance(block, Shares):
            return np.sign(self._classes.surplus(block)).astype(np.int8)
        signs = np.sign(block.T @ self._residuals).T.astype(np.int8)
        return np.where(signs[::2] == signs[1::2], signs[::2], np.int8(0))
