"""A logistic line through counts that come in documents, with intervals that allow for few and unequal ones.

The formulas are in docs/method.md. They are written out here because statsmodels has no small-sample
correction for the clustered errors of a GLM, and every card with a curve would have to import it.
The tests compare the two.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

FEWEST_DOCUMENTS = 5
FEWEST_WITH_EACH_OUTCOME = 3
_TAIL = 0.025
_REWEIGHTINGS = 3
_MOST_STEPS = 100
_SMALL_STEP = 1e-9
_LONGEST_STEP = 2.0
_TINY = 1e-12
_SLOPE = np.array([0.0, 1.0])


class Counts(NamedTuple):
    """Binomial counts, in a row for each number in each document: `hits` out of `trials`."""

    number: np.ndarray
    document: np.ndarray
    hits: np.ndarray
    trials: np.ndarray

    @classmethod
    def of(cls, numbers: np.ndarray, documents: np.ndarray, hits: np.ndarray, trials: np.ndarray) -> "Counts":
        """From a row for each example. Those with no number or no trial are left out."""
        kept = ~np.isnan(numbers) & (trials > 0)
        number, distinct = pd.factorize(numbers[kept])
        width = max(len(distinct), 1)
        row, pairs = pd.factorize(pd.factorize(documents[kept])[0] * width + number)
        return cls(
            distinct[pairs % width],
            pairs // width,
            np.bincount(row, hits[kept]),
            np.bincount(row, trials[kept]),
        )

    @property
    def documents(self) -> int:
        return int(self.document.max(initial=-1)) + 1

    def by_document(self, values: np.ndarray) -> np.ndarray:
        """The sums of a value, a vector or a matrix for each row."""
        sums = np.zeros((self.documents, *values.shape[1:]))
        np.add.at(sums, self.document, values)
        return sums


class Error(NamedTuple):
    """An estimate's variance, its degrees of freedom, and how far each document `shifts` it."""

    variance: float
    freedom: float
    shifts: np.ndarray


def why_no_line(counts: Counts, unit: str = "document") -> str:
    """Why a line would mean nothing, or "" if one can be fitted. `unit` is what to call a document."""
    with_hit, with_miss = counts.hits > 0, counts.hits < counts.trials
    if not with_hit.any():
        return "the share is 0% throughout"
    if not with_miss.any():
        return "the share is 100% throughout"
    if np.ptp(counts.number) == 0:
        return "all the data have the same number"
    if counts.documents < FEWEST_DOCUMENTS:
        return f"a line needs data from {FEWEST_DOCUMENTS} {unit}s, and these come from {counts.documents}"
    hits, misses = counts.number[with_hit], counts.number[with_miss]
    if hits.max() <= misses.min() or misses.max() <= hits.min():
        side = f"above {hits.max():g}" if hits.max() <= misses.min() else f"below {hits.min():g}"
        return (
            f"there is no match {side} and nothing but matches on the other side (perfect separation), "
            "so the slope has no finite size"
        )
    for rows, side in ((with_hit, "above 0%"), (with_miss, "below 100%")):
        if (found := len(np.unique(counts.document[rows]))) < FEWEST_WITH_EACH_OUTCOME:
            return f"the share is {side} in only {found} of the {counts.documents:,} {unit}s"
    if _rests_on_one_document(counts):
        return f"all the {unit}s but one have the same number"
    return ""


def _rests_on_one_document(counts: Counts) -> bool:
    numbers, rows = np.unique(counts.number, return_counts=True)
    return len(np.unique(counts.document[counts.number != numbers[rows.argmax()]])) < 2


@dataclass(frozen=True, eq=False)
class Line:
    """A logistic line. The log-odds are `coefficients` times (1, (number - centre) / spread).

    `correlation` is that between two trials of one document, which decides how much a long one counts.
    If a test of these numbers picked the pattern out, `selected` is the share of candidates that it picked.
    """

    counts: Counts
    centre: float
    spread: float
    coefficients: np.ndarray
    correlation: float
    selected: float

    @classmethod
    def through(cls, counts: Counts, selected: float = 1.0) -> "Line":
        """For counts that `why_no_line` has no objection to."""
        centre, spread = float(counts.number.mean()), float(counts.number.std())
        design = _design(counts.number, centre, spread)
        flat = np.array([scipy.special.logit(counts.hits.sum() / counts.trials.sum()), 0.0])
        correlation, coefficients = 0.0, _maximise(design, counts, _weights(counts, 0.0), flat)
        for _ in range(_REWEIGHTINGS):
            correlation = _correlation(counts, scipy.special.expit(design @ coefficients))
            coefficients = _maximise(design, counts, _weights(counts, correlation), coefficients)
        return cls(counts, centre, spread, coefficients, correlation, selected)

    @property
    def weights(self) -> np.ndarray:
        """What one trial counts for, in each row of the counts."""
        return _weights(self.counts, self.correlation)

    @property
    def slope(self) -> float:
        """The change in the log-odds when the number rises by 1."""
        return float(self.coefficients[1] / self.spread)

    @cached_property
    def interval(self) -> tuple[float, float]:
        """The slope's 95% interval.

        What is picked for being steep is too steep on average. The end towards zero therefore leaves out
        only the `selected` share of its tail (Benjamini and Yekutieli's false coverage rate).
        """
        near, far = (self._margin(_SLOPE, _TAIL * share) / self.spread for share in (self.selected, 1))
        return (
            (self.slope - near, self.slope + far) if self.slope > 0 else (self.slope - far, self.slope + near)
        )

    def share(self, numbers: np.ndarray) -> np.ndarray:
        return scipy.special.expit(_design(numbers, self.centre, self.spread) @ self.coefficients)

    def band(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The share's 95% interval at each of these numbers."""
        design = _design(numbers, self.centre, self.spread)
        log_odds, margins = design @ self.coefficients, np.array([self._margin(row) for row in design])
        return scipy.special.expit(log_odds - margins), scipy.special.expit(log_odds + margins)

    @cached_property
    def slope_error(self) -> Error:
        return self._error(_SLOPE / self.spread)

    def _margin(self, contrast: np.ndarray, tail: float = _TAIL) -> float:
        error = self._error(contrast)
        return float(scipy.special.stdtrit(error.freedom, 1 - tail) * np.sqrt(error.variance))

    def _error(self, contrast: np.ndarray) -> Error:
        """Of a weighted sum of the coefficients (Bell and McCaffrey's CR2, and their t)."""
        whitening, leverages, corrections, scores = self._by_document
        contrast = whitening @ contrast
        corrected = corrections @ contrast
        shifts = np.sum(corrected * scores, axis=1)
        # A few documents can lie close to a line by luck, so the model's own variance is the least allowed.
        variance = max(shifts @ shifts, contrast @ contrast)
        pulls = np.einsum("dij,dj->di", leverages, corrected)
        own, shared = np.sum(pulls * corrected, axis=1), np.sum(pulls**2, axis=1)
        trace = np.sum(own - shared)
        trace_of_square = np.sum(own**2 - 2 * own * shared) + np.sum((pulls.T @ pulls) ** 2)
        freedom = max(trace**2 / max(trace_of_square, _TINY), 1.0)
        return Error(variance, freedom, shifts)

    @cached_property
    def _by_document(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """A change of coordinates that makes the information 1; and in those, three things a document.

        They are its share H of the information, its correction 1 / √(1 - H), and its score.
        """
        counts, share, weights = self.counts, self.share(self.counts.number), self.weights
        design = _design(counts.number, self.centre, self.spread)
        information = weights * counts.trials * share * (1 - share)
        whitening = _inverse_root(design.T @ (information[:, None] * design))
        design = design @ whitening
        leverages = counts.by_document(np.einsum("r,ri,rj->rij", information, design, design))
        scores = counts.by_document((weights * (counts.hits - counts.trials * share))[:, None] * design)
        return whitening, leverages, _inverse_root(np.eye(2) - leverages), scores


def _design(numbers: np.ndarray, centre: float, spread: float) -> np.ndarray:
    return np.column_stack([np.ones(len(numbers)), (numbers - centre) / spread])


def _weights(counts: Counts, correlation: float) -> np.ndarray:
    sizes = np.bincount(counts.document, counts.trials)
    return 1 / (1 + (sizes[counts.document] - 1) * correlation)


def _maximise(design: np.ndarray, counts: Counts, weights: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Newton's method, with short steps so that a steep line cannot throw it off."""
    coefficients = start
    for _ in range(_MOST_STEPS):
        share = scipy.special.expit(design @ coefficients)
        score = design.T @ (weights * (counts.hits - counts.trials * share))
        information = design.T @ ((weights * counts.trials * share * (1 - share))[:, None] * design)
        step = np.linalg.solve(information + _TINY * np.eye(2), score)
        length = np.abs(step).max()
        if length < _SMALL_STEP:
            break
        longest = max(_LONGEST_STEP, np.abs(coefficients).max() / 2)
        coefficients = coefficients + step * min(1.0, longest / length)
    return coefficients


def _correlation(counts: Counts, share: np.ndarray) -> float:
    """The one at which the documents scatter about the line as much as expected (Williams's method)."""
    sizes = np.bincount(counts.document, counts.trials)
    residuals = np.bincount(counts.document, counts.hits - counts.trials * share)
    variances = np.bincount(counts.document, counts.trials * share * (1 - share))
    pearson = residuals**2 / (variances + _TINY)

    expected, correlation = len(sizes) - 2, 0.0
    if sizes.max() == 1 or pearson.sum() <= expected:
        return correlation
    # Newton's method on 1 / scatter, which is nearly straight. scipy.optimize is slow to import.
    for _ in range(_MOST_STEPS):
        inflation = 1 + (sizes - 1) * correlation
        scatter = np.sum(pearson / inflation)
        fall = np.sum(pearson * (sizes - 1) / inflation**2)
        step = float(scatter * (scatter / expected - 1) / (fall + _TINY))
        correlation += step
        if step < _SMALL_STEP or correlation >= 1:
            break
    return min(correlation, 1.0)


def _inverse_root(matrices: np.ndarray) -> np.ndarray:
    """Of a symmetric matrix, or of each of a stack."""
    values, vectors = np.linalg.eigh(matrices)
    return (vectors / np.sqrt(np.maximum(values, _TINY))[..., None, :]) @ np.swapaxes(vectors, -1, -2)
