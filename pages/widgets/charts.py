"""Show a plot with the numbers behind it."""

from collections.abc import Callable
from mimetypes import guess_type
from typing import Any

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from pages.widgets.text import escape
from tkcore.drawing import Curve, plot_config, safe_file_name, to_csv


def show_chart(
    figure: go.Figure,
    data: pd.DataFrame,
    name: str,
    *,
    key: str | None = None,
    selectable: bool = False,
    caption: str = "",
) -> list[dict[str, Any]]:
    """Returns the points clicked, each with its `customdata`, if the plot is `selectable`."""
    key = key or f"chart-{name}"
    config = plot_config(name)
    points: list[dict[str, Any]] = []
    if selectable:
        event = st.plotly_chart(figure, key=key, config=config, on_select="rerun", selection_mode="points")
        points = list(event["selection"]["points"])
    else:
        st.plotly_chart(figure, key=key, config=config)
    if caption:
        st.caption(escape(caption))
    table_download(data, name, f"{key}-data", "Data of this plot (CSV)")
    return points


def show_curve(curve: Curve, *, selectable: bool = False) -> list[dict[str, Any]]:
    st.markdown(f"##### {escape(curve.title)}")
    return show_chart(curve.figure, curve.data, curve.title, selectable=selectable, caption=curve.explanation)


def table_download(
    data: pd.DataFrame | Callable[[], pd.DataFrame], name: str, key: str, label: str = "Download as CSV"
) -> None:
    """Give a function for a table that should be made only if the button is pressed."""
    download(
        label, lambda: to_csv(data() if callable(data) else data), name, ".csv", key=key, type="tertiary"
    )


def download(label: str, make: Callable[[], str | bytes], name: str, suffix: str, **looks: Any) -> None:
    """A button whose file is made only when it is pressed."""
    looks = {"icon": ":material/download:", "on_click": "ignore"} | looks
    st.download_button(label, make, safe_file_name(name) + suffix, guess_type(f"file{suffix}")[0], **looks)
