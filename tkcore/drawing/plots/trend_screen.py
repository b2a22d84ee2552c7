"""A curve on the screen, where a point can be clicked."""

import pandas as pd
import plotly.graph_objects as go

from tkcore.analysis.trends.trend import Trend
from tkcore.drawing.palette import SERIES
from tkcore.drawing.plots import trend_axes
from tkcore.drawing.plots.figures import new_figure, plot_names, plot_text
from tkcore.labels.wording import share_text

_SMALLEST_POINT, _LARGEST_POINT = 3.0, 11.0
_SYMBOLS = ("circle", "triangle-up", "diamond", "square", "triangle-down", "cross")
_LONGEST_NAME = 30
_ROOM_FOR_POINTS = 0.05


def trend_figure(trend: Trend) -> go.Figure:
    """A point's `customdata` holds its row in `trend.points`."""
    figure = new_figure(plot_text(trend.scale.title), plot_text(trend_axes.share_title(trend)), height=330)
    names = plot_names([each.name for each in trend.series], _LONGEST_NAME)
    for series, name, colour, symbol in zip(trend.series, names, SERIES, _SYMBOLS, strict=False):
        _add_fit(figure, trend.of_series(trend.curve, series), name, colour)
        points = trend.of_series(trend.points, series)
        radii = trend_axes.radii(trend, points["total"], _SMALLEST_POINT, _LARGEST_POINT)
        figure.add_scatter(
            x=points["number"].tolist(),
            y=points["share"].tolist(),
            customdata=[[row] for row in points.index],
            name=name,
            legendgroup=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": (2 * radii).tolist(), "opacity": 0.65},
            selected={"marker": {"opacity": 1}},
            unselected={"marker": {"opacity": 0.35}},
            hovertext=[
                f"{plot_text(row.document)}<br>{row.matches:,} of {row.total:,}: {share_text(row.share)}"
                for row in points.itertuples()
            ],
            hoverinfo="text",
        )
    shares, numbers = trend_axes.share_ticks(trend), trend_axes.number_ticks(trend)
    room = _ROOM_FOR_POINTS * shares[-1]
    figure.update_xaxes(
        range=trend_axes.number_range(trend), tickvals=list(numbers), ticktext=list(numbers.values())
    )
    figure.update_yaxes(range=[-room, shares[-1] + room], tickvals=shares, tickformat=".3~%")
    return figure.update_layout(showlegend=trend.split is not None, legend_itemsizing="constant")


def _add_fit(figure: go.Figure, curve: pd.DataFrame, name: str, colour: str) -> None:
    numbers = curve["number"].tolist()
    quiet = {"mode": "lines", "hoverinfo": "skip", "showlegend": False, "legendgroup": name}
    figure.add_scatter(
        x=numbers + numbers[::-1],
        y=[*curve["high"], *curve["low"][::-1]],
        fill="toself",
        fillcolor=colour,
        opacity=0.16,
        line={"width": 0},
        **quiet,
    )
    figure.add_scatter(x=numbers, y=curve["share"].tolist(), line={"color": colour, "width": 2.5}, **quiet)
