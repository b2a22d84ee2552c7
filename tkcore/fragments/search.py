"""One model's fragment space, searched within a budget. The miners are strategies over this.

With the coefficients 1 for (NP (D a) (N cat)) and -1 for (NP (D a) (N dog)), the fragment (N cat) weighs √λ
and (N dog) -√λ. Whatever both trees have, such as (D a), weighs 0.
"""

from functools import cached_property

import numpy as np
import pandas as pd

from tkcore.common.errors import BudgetError
from tkcore.common.jit import EMPTY, Floats, Ints, compiled
from tkcore.common.progress import Progress
from tkcore.fragments import growth
from tkcore.fragments.growth import UNLIMITED, Arena, Guide, Limits, Records, Roots
from tkcore.fragments.space import NO_STEP, Space
from tkcore.fragments.spelling import spell
from tkcore.kernels.kind import Shape
from tkcore.trees.forest import Dag, Forest

# The budget of one class's search. Memory that is reserved and never touched costs nothing.
MAX_FRAGMENTS = 500_000
SPARE_CELLS, CELLS_PER_ROOT = 2_000_000, 12
BASE_WORK, WORK_PER_ROOT = 1_000_000_000, 10_000
# Rounding must not lose a fragment that lies exactly on the threshold, as the heaviest does at L = 1.
TOLERANCE = 1e-10

_EXCESS = {
    growth.TOO_MANY_FRAGMENTS: f"more than {MAX_FRAGMENTS:,} fragments for one class",
    growth.TOO_MANY_OCCURRENCES: "more occurrences than it has room for",
    growth.TOO_MUCH_WORK: f"more than {BASE_WORK:,} occurrences to examine for one class",
}
_NO_GUIDE = Guide(np.empty(0, np.int64), np.empty(0, np.int64))


@compiled
def _sum_by_subtree(dag: Dag, coefficients: Floats, frequency: Ints, sums: Floats) -> None:
    for tree, coefficient in enumerate(coefficients):
        if coefficient != 0:
            for subtree in dag.subtree[dag.tree_start[tree] : dag.tree_start[tree + 1]]:
                frequency[subtree] += 1
                sums[subtree] += coefficient


class Search:
    """A search of one model's fragments.

    The weight of a fragment is the sum, over trees, of `coefficients` times its value in the tree. A search
    that finds more than `most` fragments raises `BudgetError`.
    """

    def __init__(
        self,
        forest: Forest,
        shape: Shape,
        space: Space,
        coefficients: Floats,
        progress: Progress,
        most: int | None = None,
    ) -> None:
        self._most = MAX_FRAGMENTS if most is None else most
        self._forest, self._shape, self._space, self._progress = forest, shape, space, progress
        frequency, sums = np.zeros(len(space.down), np.int64), np.zeros(len(space.down))
        _sum_by_subtree(forest.dag, coefficients, frequency, sums)
        nodes = np.flatnonzero((frequency > 0) & (space.root_symbol != NO_STEP))
        self._roots = Roots(nodes, frequency[nodes], sums[nodes])

    @cached_property
    def heaviest(self) -> float:
        """H: the largest relevance among base fragments, however rare."""
        space, nodes = self._space, self._roots.node
        values = self._roots.coefficient * space.root_value[nodes] * space.decay.tip
        return float(np.abs(np.bincount(space.root_symbol[nodes], values)).max(initial=0.0))

    def grow(
        self,
        threshold: float,
        min_frequency: int,
        max_depth: int = UNLIMITED,
        max_width: int = UNLIMITED,
        guide: Guide = _NO_GUIDE,
        max_size: int = UNLIMITED,
    ) -> Records:
        """Every fragment within the limits that reaches the threshold, marked `kept`, and its prefixes."""
        roots = len(self._roots.node)
        bounds = (min(int(bound), UNLIMITED) for bound in (min_frequency, max_depth, max_width, max_size))
        limits = Limits(threshold * (1 - TOLERANCE), *bounds, BASE_WORK + WORK_PER_ROOT * roots)  # type: ignore[call-arg]
        cells, symbols = SPARE_CELLS + CELLS_PER_ROOT * roots, self._space.symbols
        arena = Arena(
            cells=np.empty(cells, growth.CELL),
            candidates=np.empty(cells // 2, growth.CELL),
            tips=np.empty(cells // 2, growth.TIP),
            tallies=np.zeros(symbols, growth.TALLY),
            touched=np.empty(symbols, np.int32),
            pending=np.empty(self._most + symbols, growth.STEP),
            found=np.empty(2 * self._most, growth.STEP),
            used=np.zeros(3, np.int64),
        )
        stop = np.frombuffer(self._progress.stop, np.uint8)
        status, count = growth.grow(self._space, self._roots, limits, guide, arena, stop)
        self._progress.check()
        found = arena.found[:count].copy()
        if np.count_nonzero(found["kept"]) > self._most:
            status = growth.TOO_MANY_FRAGMENTS
        if status != growth.DONE:
            raise BudgetError(f"mining stopped because it met {_EXCESS[status]}")
        return found

    def expand(
        self, found: Records, parents: Ints, threshold: float, min_frequency: int, max_width: int = UNLIMITED
    ) -> tuple[Records, Ints, Ints]:
        """EXPAND by one level the chosen fragments of an earlier search, which all have its full depth.

        Returns a new search's records, the relevant expansions among them, and the parent of each.
        """
        on_path = np.zeros(len(found), bool)
        front = parents
        while len(front):
            on_path[front] = True
            front = found["parent"][front]
            front = np.unique(front[(front != EMPTY) & ~on_path[front]])
        path = np.flatnonzero(on_path)
        steps, depth = found[path], int(found["depth"][path].max()) + 1
        # State 0 is the empty fragment, so a record's state is one more than its number.
        states = steps["parent"].astype(np.int64) + 1
        keys = growth.guide_key(
            states, steps["depth"].copy(), steps["symbol"].copy(), depth, self._space.symbols
        )
        order = np.argsort(keys)
        grown = self.grow(threshold, min_frequency, depth, max_width, Guide(keys[order], path[order] + 1))
        origin = grown["guide"] - 1
        expansions = np.flatnonzero((grown["kept"] != 0) & (grown["width"] > 0) & np.isin(origin, parents))
        return grown, expansions, origin[expansions]

    def describe(self, found: Records, chosen: Ints) -> pd.DataFrame:
        """Columns fragment, weight, frequency, size, depth and word_count."""
        fragments, measures = spell(self._forest, self._shape, found, chosen)
        weight, frequency = found["weight"][chosen], found["frequency"][chosen]
        return pd.DataFrame(
            {"fragment": fragments, "weight": weight, "frequency": frequency, **measures._asdict()}
        )
