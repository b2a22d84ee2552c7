"""Corpus statistics for many fragments at once. A tree counts once, however often it matches."""

from statistics import NormalDist

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from tkcore.patterns.counting.contrasts import Contrast, Side
from tkcore.patterns.counting.totals import PER

_QUANTILE = 0.975
_NORMAL = NormalDist().inv_cdf(_QUANTILE)
# Hardie's log ratio stands half a match in for none, which would have no logarithm.
_FOR_ZERO = 0.5
# A few documents can agree by chance, so their spread is never taken to be less than this.
_LEAST_SPREAD = 0.15
_SHORT_DOCUMENT = 25  # Trees.


def describe(contrast: Contrast) -> pd.DataFrame:
    """One row a fragment. Columns about documents are empty where there are none."""
    inside, known = contrast.inside, contrast.has_documents
    ratio, centre, margin = log_ratio(contrast), _smoothed_ratio(contrast), log_ratio_margin(contrast)
    low, high = rate_interval(inside)
    return pd.DataFrame(
        {
            "trees": inside.trees().astype(int),
            "of_trees": inside.size,
            "documents": inside.documents() if known else np.nan,
            "of_documents": inside.document_count if known else np.nan,
            "rate": rate(inside),
            "rate_low": low,
            "rate_high": high,
            "log_ratio": ratio,
            "log_ratio_low": np.minimum(centre - margin, ratio),
            "log_ratio_high": np.maximum(centre + margin, ratio),
            "log_likelihood": log_likelihood(contrast),
            "dispersion": dispersion(inside) if known else np.nan,
        }
    )


def rate(side: Side) -> np.ndarray:
    return PER * side.trees() / (side.size or np.nan)


def rate_interval(side: Side) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's 95% interval, on as many trees as the spread between documents says they are worth."""
    share = rate(side) / PER
    size = np.full(len(share), side.size or np.nan)
    if side.document_count > 1:
        between = _between_documents((side, np.full(len(share), 1 / side.size)))
        with np.errstate(divide="ignore", invalid="ignore"):
            size = np.fmin(size, share * (1 - share) / (between * _few_documents(side.document_count)))
        size[size <= 0] = side.size
    pull = _NORMAL**2 / size
    margin = np.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + sign * margin) / (1 + pull) for sign in (-1, 1))
    return PER * np.clip(low, 0, share), PER * np.clip(high, share, 1)


def log_ratio(contrast: Contrast) -> np.ndarray:
    """The binary logarithm of the rate inside over the rate outside. Undefined if neither side matches.

    Half a match is a high rate in a small class, but a side without matches is never shown as ahead.
    """
    inside, outside = contrast.inside.trees(), contrast.outside.trees()
    ratio = _smoothed_ratio(contrast).clip(np.where(outside, -np.inf, 0), np.where(inside, np.inf, 0))
    return np.where(inside + outside > 0, ratio, np.nan)


def _smoothed_ratio(contrast: Contrast) -> np.ndarray:
    sides = contrast.inside, contrast.outside
    inside, outside = (np.maximum(side.trees(), _FOR_ZERO) / (side.size or np.nan) for side in sides)
    return np.log2(inside / outside)


def log_ratio_margin(contrast: Contrast) -> np.ndarray:
    """Half the 95% interval: Katz's, or the one from the spread between documents if that is wider."""
    inside, outside = contrast.inside, contrast.outside
    first, second = (1 / np.maximum(side.trees(), _FOR_ZERO) for side in (inside, outside))
    variance = first - 1 / (inside.size or np.nan) + second - 1 / (outside.size or np.nan)
    documents = min(inside.document_count, outside.document_count)
    if documents > 1:
        between = _between_documents((inside, first), (outside, -second))
        variance = np.maximum(variance, between * _few_documents(documents))
    return _NORMAL * np.sqrt(variance) / np.log(2)


def log_likelihood(contrast: Contrast) -> np.ndarray:
    """Dunning's G² on the table of matched and unmatched trees, inside and outside."""
    sides = contrast.inside, contrast.outside
    share = (sides[0].trees() + sides[1].trees()) / (sides[0].size + sides[1].size or np.nan)
    total = sum(
        scipy.special.rel_entr(side.trees(), share * side.size)
        + scipy.special.rel_entr(side.size - side.trees(), (1 - share) * side.size)
        for side in sides
    )
    return np.maximum(2 * total, 0)


def dispersion(side: Side) -> np.ndarray:
    """Gries's DP: 0 when matches are spread as the trees are, and near 1 when one document has them."""
    matched, trees = side.matched.tocoo(), side.trees()
    # Surpluses and shortfalls cancel, so half their total is the sum of the surpluses.
    surplus = matched.data / trees[matched.col] - side.sizes[matched.row] / max(side.size, 1)
    return np.where(trees > 0, np.bincount(matched.col, np.maximum(surplus, 0), len(trees)), np.nan)


def steadiness(contrast: Contrast) -> np.ndarray:
    """The difference in rates between typical documents, over its spread: a moderated Cohen's d.

    Rates are taken as square roots, which evens out their variance and keeps one repetitive document from
    deciding the mean. It is 0 where typical documents and the pooled rates disagree.
    """
    inside, outside = _root_rates(contrast.inside), _root_rates(contrast.outside)
    means = [side.sum(axis=0) / side.shape[0] for side in (inside, outside)]
    squares = sum(
        (side * side).sum(axis=0) - side.shape[0] * mean**2
        for side, mean in zip((inside, outside), means, strict=True)
    )
    variance = squares / max(inside.shape[0] + outside.shape[0] - 2, 1)
    difference = means[0] - means[1]
    agrees = difference * (rate(contrast.inside) - rate(contrast.outside)) > 0
    return np.where(agrees, difference / np.sqrt(variance + _LEAST_SPREAD**2), 0)


def _root_rates(side: Side) -> sparse.csr_array:
    """A row for each document, or for each run of documents too short to have a rate of their own."""
    documents = np.flatnonzero(side.sizes)
    sizes = side.sizes[documents]
    rows = np.unique((np.cumsum(sizes) - sizes) // _SHORT_DOCUMENT, return_inverse=True)[1]
    shares = 1 / np.bincount(rows, sizes)[rows]
    pooling = sparse.csr_array((shares, (rows, documents)), (rows.max(initial=0) + 1, len(side.sizes)))
    return (pooling @ side.matched).sqrt()


def _between_documents(*terms: tuple[Side, np.ndarray]) -> np.ndarray:
    """The cluster-robust variance of Σ scale · matched trees, with a scale for each side and fragment.

    It is the sum over documents of (Σ scale · (matched - expected))², multiplied out to stay sparse.
    """
    first, *others = (side.matched @ sparse.diags_array(scale) for side, scale in terms)
    observed = sum(others, first)
    sizes = np.stack([side.sizes for side, _ in terms])
    expected = np.stack([scale * side.trees() / side.size for side, scale in terms])
    squares = (observed * observed).sum(axis=0) + (expected * (sizes @ sizes.T @ expected)).sum(axis=0)
    return np.maximum(squares - 2 * (expected * (sizes @ observed)).sum(axis=0), 0)


def _few_documents(count: int) -> float:
    """What a variance estimated from so few documents is multiplied by: Bessel's factor and Student's."""
    return count / (count - 1) * float(scipy.special.stdtrit(count - 1, _QUANTILE) / _NORMAL) ** 2
