"""The kernel lab's values, shared fragments and Δ table."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from pages.widgets.charts import table_download
from pages.widgets.gallery import show_gallery
from pages.widgets.lab.trees import LAB
from pages.widgets.text import counted, notice
from tkcore import Tree, TreeKernel, compare_trees, gram
from tkcore.common.errors import BudgetError
from tkcore.drawing import Diagram, fragment_diagram, node_table
from tkcore.fragments.shared import Comparison, delta_table
from tkcore.kernels import KERNELS

_COMPILING = "Working it out. The first time, this takes up to a minute…"


def show_values(first: Tree, second: Tree, kernel: TreeKernel) -> None:
    rows = []
    with st.spinner(_COMPILING):
        for name, kind in KERNELS.items():
            raw = gram([first, second], kernel=replace(kernel, name=name, normalize=False), n_jobs=1)
            scaled = gram([first, second], kernel=replace(kernel, name=name), n_jobs=1)
            rows.append((f"{kind.title} ({name})", raw[0, 1], scaled[0, 1], raw[0, 0], raw[1, 1]))
    columns = ["Kernel", "Value", "Normalised", "First tree with itself", "Second tree with itself"]
    st.dataframe(
        pd.DataFrame(rows, columns=columns),
        hide_index=True,
        column_config={name: st.column_config.NumberColumn(format="%.6g") for name in columns[1:]},
    )
    st.caption(
        "The normalised value, which training uses, runs from 0 (nothing shared) to 1 (the same tree). It is "
        "the value divided by the square root of the product of the last two columns."
    )


@st.cache_resource(max_entries=4, show_spinner=_COMPILING)
def _compared(first: str, second: str, kernel: TreeKernel) -> Comparison | str:
    """Or why not. Meeting the budget takes seconds, so a refusal is worth remembering too."""
    try:
        return compare_trees(first, second, kernel)
    except BudgetError as error:
        return error.reason


def show_shared(first: Tree, second: Tree, kernel: TreeKernel) -> None:
    comparison = _compared(str(first), str(second), kernel)
    if isinstance(comparison, str):
        notice("warning", f"{comparison.capitalize()}. The Δ table still shows where the value comes from.")
        return
    shared = comparison.shared
    if shared.empty:
        notice("info", "Under this kernel the two trees share no fragment, so its value is 0.")
        return
    st.markdown(
        f"The trees share **{counted(len(shared), 'fragment')}**. Their contributions add up to "
        f"**{shared['contribution'].sum():.6g}**, and the kernel's value is **{comparison.value:.6g}**."
    )
    st.caption(
        "A contribution is the fragment's value in the first tree times its value in the second. The value "
        "counts how often it occurs, discounted by the decay for its size and its gaps."
    )

    def draw(row: Mapping[str, Any]) -> tuple[str, Diagram]:
        caption = f"{row['first']:.3g} × {row['second']:.3g} = {row['contribution']:.4g}"
        return caption, fragment_diagram(
            row["fragment"], words=row["words"], gapped=kernel.kind.skips_children
        )

    show_gallery(shared, draw, f"Shared fragments ({kernel.name})", "shared")


def show_deltas(first: Tree, second: Tree, kernel: TreeKernel) -> None:
    table = node_table(delta_table(first, second, kernel), first, second)
    st.markdown(f"The cells add up to **{table.to_numpy().sum():.6g}**.")
    st.caption(
        "Δ is the contribution of the shared fragments that start at one node of the first tree (a row) "
        "and one of the second (a column). Nodes are numbered from the top down and from left to right."
    )
    shown = table
    if not LAB.ask(st.toggle, "Also show the nodes that share nothing", "every node", False):
        shown = table.loc[table.any(axis="columns"), table.any(axis="index")]
    if not shown.empty:
        st.dataframe(
            shown.where(shown != 0),
            placeholder="·",
            column_config={name: st.column_config.NumberColumn(format="%.4g") for name in shown.columns},
        )
    table_download(table, f"delta table {kernel.name}", "lab-deltas")
