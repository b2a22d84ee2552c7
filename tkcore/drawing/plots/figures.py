"""What every Plotly figure shares: literal text, a plain frame, and the way it is saved."""

import html
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd
import plotly.graph_objects as go

from tkcore.drawing.plots.names import short_forms
from tkcore.drawing.tables import safe_file_name
from tkcore.drawing.trees.diagram import printable
from tkcore.drawing.trees.scripts import left_to_right
from tkcore.labels.wording import shortened

SHARE_AXIS: dict[str, Any] = {"range": [0, 1.04], "tickformat": ".0%"}


class Curve(NamedTuple):
    title: str
    explanation: str
    figure: go.Figure
    data: pd.DataFrame


def plot_text(text: object, longest: int | None = None) -> str:
    """Text that Plotly prints as it is. It would otherwise read tags, $maths$ and %{templates}."""
    plain = printable(str(text))
    if longest is not None:
        plain = shortened(plain, longest)
    return html.escape(left_to_right(plain), quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def plot_names(names: Iterable[object], longest: int) -> list[str]:
    """`plot_text` for names that stand side by side, and so must not be cut to read alike."""
    plain = [printable(str(name)) for name in names]
    short = short_forms(plain, longest)
    return [plot_text(short[name]) for name in plain]


def new_figure(x_title: str, y_title: str, height: int = 340) -> go.Figure:
    """The titles are Plotly markup: pass users' text through `plot_text` first."""
    return go.Figure(
        layout={
            "height": height,
            # The toolbar has the right margin to itself, clear of the legend and the labels above.
            "margin": {"l": 8, "r": 34, "t": 30, "b": 8},
            "modebar": {"orientation": "v"},
            "xaxis": {"title": {"text": x_title, "standoff": 10}, "automargin": True},
            "yaxis": {"title": {"text": y_title, "standoff": 10}, "automargin": True},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            "hoverlabel": {"namelength": -1},
        }
    )


def add_line(
    figure: go.Figure,
    x: pd.Series,
    y: pd.Series,
    name: str,
    colour: str,
    *,
    dash: str = "solid",
    width: float = 2,
    symbol: str = "circle",
    size: float = 6,
    **trace: Any,
) -> None:
    """A dashed line is a yardstick, and has no markers."""
    figure.add_scatter(
        x=x.tolist(),
        y=y.tolist(),
        name=name,
        line={"color": colour, "dash": dash, "width": width},
        marker={"color": colour, "symbol": symbol, "size": size},
        unselected={"marker": {"opacity": 1}},
        **{"mode": "lines" if dash == "dash" else "lines+markers", **trace},
    )


def log_axis(ticks: Iterable[float] | None = None) -> dict[str, Any]:
    if ticks is not None:
        return {"type": "log", "tickvals": list(ticks), "tickformat": ",~g"}
    return {"type": "log", "dtick": 1, "tickformat": ",~g"}


def plot_config(name: str) -> dict[str, Any]:
    """The camera button saves a vector picture, and no button sends the data anywhere."""
    return {
        "displaylogo": False,
        "modeBarButtons": [["toImage", "zoom2d", "resetScale2d"]],
        "toImageButtonOptions": {"format": "svg", "filename": safe_file_name(name)},
    }
