"""The small curve on a card."""

from collections.abc import Sequence

import numpy as np

from tkcore.analysis.trends.logistic import Counts, Line, why_no_line
from tkcore.analysis.trends.scales import bin_starts, round_step
from tkcore.drawing.palette import NEUTRAL, SERIES

WIDTH, HEIGHT = 120, 36
_MARGIN = 3.0
_MOST_DOTS = 20
_PLACES_ON_THE_LINE = 24
_SMALLEST_DOT, _LARGEST_DOT = 0.8, 2.4


def small_curve(
    present: np.ndarray,
    numbers: np.ndarray,
    documents: Sequence[object] | np.ndarray | None = None,
    rival: np.ndarray | None = None,
) -> str:
    """An SVG for either theme: a dot for each round bin, and the line that `Study.trend` fits, if any.

    Each argument has an entry for each example. `present` and `rival` are flags, or numbers of matches.
    `numbers` may hold NaN. `documents` are quickest as integers. Returns "" if there is nothing to draw.
    """
    hits = np.asarray(present, float)
    trials = np.ones(len(hits)) if rival is None else hits + rival
    numbers = np.asarray(numbers, float)
    counts = Counts.of(
        numbers, np.arange(len(hits)) if documents is None else np.asarray(documents), hits, trials
    )
    if not counts.hits.any() or np.ptp(counts.number) == 0:
        return ""
    low, high = counts.number.min(), counts.number.max()
    bins = np.unique(bin_starts(counts.number, round_step(low, high, _MOST_DOTS)), return_inverse=True)[1]
    sizes = np.bincount(bins, counts.trials)
    centres = np.bincount(bins, counts.trials * counts.number) / sizes
    shares = np.bincount(bins, counts.hits) / sizes
    along = np.linspace(low, high, _PLACES_ON_THE_LINE)
    fitted = np.empty(0) if why_no_line(counts) else Line.through(counts).share(along)
    top = max(shares.max(), fitted.max(initial=0))

    def across(number: float) -> str:
        return f"{_MARGIN + (number - low) / (high - low) * (WIDTH - 2 * _MARGIN):.1f}"

    def down(share: float) -> str:
        return f"{HEIGHT - _MARGIN - share / top * (HEIGHT - 2 * _MARGIN):.1f}"

    radii = np.maximum(_LARGEST_DOT * np.sqrt(sizes / sizes.max()), _SMALLEST_DOT)
    dots = "".join(
        f'<circle cx="{across(centre)}" cy="{down(share)}" r="{radius:.1f}"/>'
        for centre, share, radius in zip(centres, shares, radii, strict=True)
    )
    line = " ".join(f"{across(number)},{down(share)}" for number, share in zip(along, fitted, strict=False))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}">'
        f'<path d="M0 {down(0)}H{WIDTH}" stroke="{NEUTRAL}" stroke-width="0.5"/>'
        f'<g fill="{NEUTRAL}" fill-opacity="0.7">{dots}</g>'
        f'<polyline points="{line}" fill="none" stroke="{SERIES[0]}" stroke-width="2"/>'
        "</svg>"
    )
