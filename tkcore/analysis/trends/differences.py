"""Whether the lines of a curve have the same slope."""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from tkcore.analysis.trends.logistic import Line


class Slope(NamedTuple):
    """A named line, with the independent unit that each of its documents is."""

    name: str
    line: Line
    units: np.ndarray


def slope_differences(slopes: list[Slope]) -> pd.DataFrame:
    """For each `line` and `other`: the `difference` of their slopes, its 95% interval, and Holm's `p`.

    The errors are the lines' own, so they count witnesses. Lines that share some have a covariance too.
    """
    rows = []
    for first, second in combinations(slopes, 2):
        errors = [each.line.slope_error for each in (first, second)]
        _, own, theirs = np.intersect1d(first.units, second.units, return_indices=True)
        separate = sum(each.variance for each in errors)
        # Two lines of few witnesses can move together by luck, so at most half the variance cancels.
        variance = max(separate - 2 * errors[0].shifts[own] @ errors[1].shifts[theirs], separate / 2)
        freedom = separate**2 / sum(each.variance**2 / each.freedom for each in errors)
        if len(own):
            freedom = min(freedom, max(each.freedom for each in errors))
        difference, margin = (
            first.line.slope - second.line.slope,
            scipy.special.stdtrit(freedom, 0.975) * np.sqrt(variance),
        )
        p = 2 * scipy.special.stdtr(freedom, -abs(difference) / np.sqrt(variance))
        rows.append((first.name, second.name, difference, difference - margin, difference + margin, p))
    table = pd.DataFrame(rows, columns=["line", "other", "difference", "low", "high", "p"]).sort_values("p")
    adjusted = (table["p"] * np.arange(len(table), 0, -1)).cummax().clip(upper=1)
    return table.assign(p=adjusted).reset_index(drop=True)
