"""The thesis's lemmas and bounds (sections 4.3 and 4.5.4), measured, and its automatic choice of L."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from tkcore.common.jit import Floats
from tkcore.kernels.kernel import KernelSum
from tkcore.learning.linearise.mined_features import MinedFeatures
from tkcore.learning.svm.kernel_svm import KernelModel

FLAT_SLOPE = 0.75


def margins(
    kernel: KernelSum, svm: KernelModel, kept: MinedFeatures, mlin_margins: Floats
) -> dict[str, Floats]:
    """Lemma 4.3.1's bound γ - ρ R ‖w‖ on MLin's y f(x), beside the real values. NaN if R is unknown."""
    squared_radius = sum(term.weight if term.normalize else np.nan for term in kernel.terms)
    radius = np.sqrt(squared_radius + (kernel.vector_weight if kernel.vector else 0))
    lost = np.sqrt(1 - kept.retained_norm() ** 2)
    return {
        "margin_bound": svm.least_margin - lost * radius * svm.norm,
        "kernel_margin_min": svm.least_margin,
        "kernel_margin_median": svm.median_margin,
        "mlin_margin_min": mlin_margins.min(axis=0),
        "mlin_margin_median": np.median(mlin_margins, axis=0),
    }


def norm_bounds(kept: MinedFeatures, heaviest: Floats, L: float) -> tuple[Floats, Floats]:
    """Eq. 4.16 as shares of the norm: every one of N fragments weighs between H / L and H.

    The upper bound assumes that no fragment outweighs the heaviest base fragment, which can fail.
    """
    most = heaviest * np.sqrt(kept.total(np.ones(len(kept.mined))))
    return kept.share_of_norm(most / L), kept.share_of_norm(most)


def norm_by_size(found: MinedFeatures, classes: Sequence[Any]) -> pd.DataFrame:
    """Lemma 4.3.4: the fragments of each size, and the norm retained by those no larger."""
    sizes = found.mined["size"]
    rows: list[tuple[Any, ...]] = []
    for size in np.unique(sizes):
        counts = replace(found, mined=found.mined[sizes == size]).sizes()
        norm = replace(found, mined=found.mined[sizes <= size]).retained_norm()
        rows += zip(classes, [int(size)] * len(classes), counts, norm, strict=True)
    table = pd.DataFrame(rows, columns=["class", "size", "fragments", "retained_norm"])
    return table.sort_values(["class", "size"], ignore_index=True)


def automatic_L(values: Floats, fragments: Any, retained_norm: Any) -> float:
    """The first L past the steepest stretch of the norm curve, on its logarithmic axis, from which the
    slope stays under FLAT_SLOPE of that stretch's; the largest L if the curve never flattens.
    """
    steps = np.diff(np.log(np.maximum(np.asarray(fragments), 1)))
    slopes = np.divide(np.diff(retained_norm), steps, out=np.zeros(len(steps)), where=steps > 0)
    steep = np.flatnonzero(slopes >= FLAT_SLOPE * slopes.max(initial=0))
    return float(values[steep[-1] + 1 if len(steep) else -1])
