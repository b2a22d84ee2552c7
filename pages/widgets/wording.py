"""How the dashboard names and explains measures and settings."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from tkcore.drawing import Term
from tkcore.fragments.miners import MINERS
from tkcore.learning.settings import Settings

# The settings that can differ from class to class.
PER_CLASS = {
    "C": Term(
        "Closeness of fit (C)",
        "A high C follows the training trees closely, exceptions and all. A low C prefers broad tendencies.",
    ),
    "j": Term(
        "Cost of a miss (j)",
        "How much worse it is to miss a tree of the class than to include a wrong one. Raise it for "
        "small classes.",
    ),
    "L": Term(
        "How many to keep (L)",
        "A larger L keeps more fragments: all that weigh at least 1/L of the heaviest small "
        "fragment. You can change it afterwards on the Sweep page, without training again.",
    ),
    "linear_C": Term(
        "LOpt's closeness of fit (C)", "As C, but for LOpt. If empty, it is chosen on training trees."
    ),
    "linear_j": Term("LOpt's cost of a miss (j)", "As j, but for LOpt."),
}


def percent_column(label: str, help: str | None = None) -> Any:
    """A table column for shares, drawn as bars."""
    return st.column_config.ProgressColumn(
        label, help=help, format="percent", min_value=0.0, max_value=1.0, step=0.001
    )


def score_column(label: str, measure: str) -> Any:
    is_share = not measure.endswith(("error", "correlation"))
    return percent_column(label) if is_share else st.column_config.NumberColumn(label, format="%.3g")


def describe_settings(settings: Settings, to_be_tuned: bool = False) -> str:
    """The main settings in one line."""

    def value(name: str, given: float | Mapping[str, float]) -> str:
        if to_be_tuned:
            return f"{name} chosen automatically"
        return f"{name} by class" if isinstance(given, Mapping) else f"{name} = {given:g}"

    kernel = settings.kernel
    kernels = [term.kind.title for term in kernel.terms]
    if kernel.vector:
        kernels.append(f"flat features ({kernel.vector})")
    parts = [f"Kernel: {' + '.join(kernels)}", value("Cost of an error, C", settings.C)]
    if kernel.linearisable:
        parts.append(f"Miner: {MINERS[settings.miner].title}")
        if settings.uses_L:
            parts.append(value("Cut-off for fragments, L", settings.L))
        elif settings.top_k:
            parts.append(f"top {settings.top_k:,} of each class")
    if settings.splits > 1:
        parts.append(f"Split into {settings.splits} parts")
    return " · ".join(parts)
