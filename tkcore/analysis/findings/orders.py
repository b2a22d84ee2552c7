"""The candidates for a change of order: two sisters that are frequent either way round.

What is tested is the share of one order in both, which does not depend on how often the two meet at all.
"""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.common.jit import Ints, owners
from tkcore.patterns.fragment import Fragment

_SISTERS = re.compile(r"\(([^() ]+) (\([^() ]+\)) (\([^() ]+\))\)")
# Sisters that mostly come in both orders at once, as a conjunct and a conjunction do, are no choice.
_MOST_WITH_BOTH = 1 / 3


class Orders(NamedTuple):
    """Pairs of sisters. `candidates` is pairs by their two orders, as numbers of candidates.

    `balance` is examples by pairs: 1 where only the first order occurs, and -1 where only the second does.
    """

    candidates: Ints
    balance: sparse.csc_array

    def surplus(self, cells: Ints) -> sparse.csc_array:
        """The balance less its mean among the examples of the same cell that have either order."""
        pair = owners(self.balance.indptr).astype(np.int64)
        group = pd.factorize(pair * len(cells) + cells[self.balance.indices])[0]
        surplus = self.balance.astype(np.float64)
        surplus.data -= (np.bincount(group, surplus.data) / np.bincount(group))[group]
        return surplus


def find_orders(tested: CandidateSet) -> Orders:
    numbers: dict[tuple[int, str, str, str], int] = {}
    for number, pattern in enumerate(tested.patterns):
        found = _SISTERS.fullmatch(pattern.text)
        if found and isinstance(pattern, Fragment) and pattern.skips_children:
            numbers[pattern.layer.slot, found[1], found[2], found[3]] = number
    pairs = [
        (number, numbers[slot, parent, second, first])
        for (slot, parent, first, second), number in numbers.items()
        if first < second and (slot, parent, second, first) in numbers
    ]
    candidates = np.array(pairs, np.int64).reshape(-1, 2)
    one, other = (tested.presence[:, tested.columns[side]] for side in candidates.T)
    balance = sparse.csc_array(one - other)
    kept = np.flatnonzero(np.diff(balance.indptr) >= (1 - _MOST_WITH_BOTH) * np.diff((one + other).indptr))
    return Orders(candidates[kept], balance[:, kept])


def sisters_of(text: str) -> tuple[str, ...]:
    """Those of one order of a pair, without their parent."""
    found = _SISTERS.fullmatch(text)
    return found.groups()[1:] if found else ()
