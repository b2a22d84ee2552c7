"""How one fragment fared in the documents that were kept out of training."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.learning.listing.subsets import Subsets
from tkcore.patterns.statistics import rate


class HeldOut(NamedTuple):
    """Rates per 1,000 held-out trees. `amount` says what they rest on, such as "4 documents"."""

    amount: str
    rate: float
    other_rate: float


def held_out_amount(subsets: Subsets, label: str) -> str:
    cells = subsets.held_out
    own = cells.labels == label
    count = own.sum() if cells.has_documents else np.diff(cells.members.indptr)[own].sum()
    return f"{count:,} {'document' if cells.has_documents else 'tree'}{'' if count == 1 else 's'}"


def held_out_rates(subsets: Subsets, label: str, presence: sparse.csr_array) -> HeldOut | None:
    """None if a side has no held-out trees."""
    contrast = subsets.held_out.tally(presence).contrast(label, np.zeros(1, int))
    own, other = float(rate(contrast.inside)[0]), float(rate(contrast.outside)[0])
    return None if pd.isna(own + other) else HeldOut(held_out_amount(subsets, label), own, other)
