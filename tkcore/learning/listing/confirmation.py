"""Mark fragments by whether held-out documents bear them out, allowing for how many are tested.

A handful of documents cannot give p-values small enough to survive a correction over thousands of
fragments. So the shortlist, which training data alone decides, gets most of the error rate and a
correction of its own, and the rest share what is left. False discovery rates add up, so the whole study's
stays under `ERROR_RATE`.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.learning.listing.significance import Test

CONFIRMED, UNCONFIRMED, TOO_RARE = "confirmed", "unconfirmed", "too rare to tell"
ERROR_RATE = 0.05
SHORTLIST_LENGTH = 24


class Family(NamedTuple):
    """Tests that are corrected together, with their part of the error rate and their number of shuffles."""

    share: float
    shuffles: int


SHORTLIST = Family(share=0.8, shuffles=19_999)
REST = Family(share=0.2, shuffles=1_999)


def judge(test: Test, family: Family) -> pd.DataFrame:
    """Benjamini and Hochberg's procedure: each fragment's mark, its p, and the corrected q.

    Fragments that could never pass are left out of the count (Tarone's argument): that is known from how
    many held-out trees match, before looking at which.
    """
    level = family.share * ERROR_RATE
    tested = test.best <= level
    q = np.ones(len(tested))
    if tested.any():
        q[tested] = np.minimum(corrected(test.p[tested]) / family.share, 1)
    confirmed = q <= ERROR_RATE
    needed = level * min(1, (confirmed.sum() + 1) / max(tested.sum(), 1))
    marks = np.select([confirmed, test.best > needed], [CONFIRMED, TOO_RARE], UNCONFIRMED)
    return pd.DataFrame({"mark": marks, "p": test.p, "q": q})


def corrected(p: np.ndarray) -> np.ndarray:
    """For each test, the least rate of false discoveries at which it would pass."""
    order = np.argsort(p)
    rates = p[order] * (len(p) / np.arange(1, len(p) + 1))
    least = np.empty(len(p))
    least[order] = np.minimum.accumulate(rates[::-1])[::-1]
    return least
