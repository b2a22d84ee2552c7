"""The test of a number where there are no documents: sentences that are alike swap their numbers.

The statistic is the sum of the matching sentences' numbers, in standard deviations from what shuffles give.
"""

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import membership
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.orders import Orders
from tkcore.analysis.findings.permutations.by_example import BUDGET, ExampleStrata
from tkcore.analysis.findings.permutations.max_t import (
    Extremes,
    affordable_shuffles,
    less_group_means,
    shuffles_within,
)
from tkcore.analysis.findings.population import Population
from tkcore.common.jit import Floats

_FEWEST_EXAMPLES = 8


class NumbersByExample(ExampleStrata):
    """Permutations of the examples' `numbers`, examples by arrangements, less the mean of each stratum."""

    classes = 2

    def __init__(
        self, numbers: Floats, population: Population, controls: Controls, candidates: sparse.csc_array
    ) -> None:
        super().__init__(population, controls)
        random, own = np.random.default_rng(0), less_group_means(numbers, self.strata).astype(np.float32)
        shuffles = affordable_shuffles(candidates.nnz + 100 * len(own), BUDGET)
        self.numbers = np.stack(
            [own, *(own[order] for order in shuffles_within(self.strata, random, shuffles))], 1
        )
        self._variances = membership(self.strata) @ own**2 / self.sizes

    def extremes(self, presence: sparse.csc_array, floors: Floats) -> Extremes:
        variances = self.drawn(presence)[1].T @ self._variances
        return Extremes.of_number((presence.T @ self.numbers).T / np.sqrt(variances + 1e-9), floors)

    def order_extremes(self, orders: Orders, floors: Floats) -> Extremes:
        surplus, occasions = orders.surplus(self.strata).astype(np.float32), abs(orders.balance)
        counts = occasions.sum(axis=0)
        variation = (occasions.T @ self.numbers**2).T - (occasions.T @ self.numbers).T ** 2 / counts
        variances = variation.clip(0) * (surplus * surplus).sum(axis=0) / counts
        return Extremes.of_number((surplus.T @ self.numbers).T / np.sqrt(variances + 1), floors)

    def can_tell(self, number: int) -> bool:
        return bool(np.count_nonzero(np.abs(self.numbers[:, 0]) > 1e-6) >= _FEWEST_EXAMPLES)

    def witnesses_agree(self, presence: sparse.csc_array, number: int, signs: Floats) -> np.ndarray:
        return np.ones(len(signs), bool)
