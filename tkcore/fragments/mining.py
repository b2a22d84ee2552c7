"""Kernel space mining (the thesis's KSM): from an SVM's coefficients to its weighted features."""

import numpy as np
import pandas as pd

from tkcore.common.errors import BudgetError
from tkcore.common.jit import Floats
from tkcore.common.progress import Progress
from tkcore.fragments.miners import MINERS, Goal
from tkcore.fragments.search import Search
from tkcore.fragments.space import fragment_space
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.kernel import VECTOR_TERM


class Mine:
    """The features of a linearisable kernel over some examples, ready for any model trained on them."""

    def __init__(self, blocks: Blocks) -> None:
        self._blocks = blocks
        self._terms = [(term, term.scale, fragment_space(term.kernel, term.forest)) for term in blocks.terms]

    def features(
        self, coefficients: Floats, miner: str, goal: Goal, progress: Progress
    ) -> tuple[pd.DataFrame, float]:
        """The features mined, heaviest first, and H, which this sets in the goal."""
        searches = [
            Search(term.forest, term.kernel.kind.shape, space, coefficients * scale, progress)
            for term, scale, space in self._terms
        ]
        flat = self._flat_features(coefficients) if self._blocks.kernel.vector else None
        # Flat features are so much heavier than fragments that an H taken from them would leave few.
        bases = [search.heaviest for search in searches] or np.abs(flat["weight"])  # type: ignore[index]
        goal = goal._replace(heaviest=float(max(bases, default=0.0)))
        chosen = MINERS[miner]
        try:
            tables = [chosen.mine(search, goal).assign(term=term) for term, search in enumerate(searches)]
        except BudgetError as error:
            raise BudgetError(f"{error.reason}: {chosen.advice}") from None
        if flat is not None:
            flat = flat.assign(entry=goal.entry(flat["weight"].to_numpy()), term=VECTOR_TERM)
            largest = goal.L if chosen.uses_L and goal.top_k is None else np.inf
            tables.append(flat[(flat["frequency"] >= goal.min_frequency) & (flat["entry"] <= largest)])
        table = pd.concat(tables)
        number = chosen.most_fragments(goal.top_k)
        order = np.argsort(-np.abs(table["weight"].to_numpy()), kind="stable")[:number]
        return table.take(order).reset_index(drop=True), goal.heaviest

    def _flat_features(self, coefficients: Floats) -> pd.DataFrame:
        vectors = self._blocks.vectors
        return pd.DataFrame(
            {
                "fragment": pd.array(self._blocks.feature_names, dtype=str),
                "weight": self._blocks.kernel.vector_weight**0.5 * (vectors.T @ coefficients),
                "frequency": vectors[coefficients != 0].getnnz(axis=0),
                "size": 0,
                "depth": 0,
                "word_count": 0,
            }
        )
