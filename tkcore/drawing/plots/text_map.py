"""A map of the texts, for the screen and for a journal. Each group has a colour and a shape of its own."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from tkcore.analysis.mapping.text_map import TextMap
from tkcore.common.errors import InputError
from tkcore.drawing.palette import NEUTRAL, PRINT, SERIES
from tkcore.drawing.plots.figures import new_figure, plot_names, plot_text
from tkcore.drawing.plots.names import short_forms
from tkcore.drawing.plots.trend_print import marker, rule, text_at
from tkcore.drawing.trees.painter import paint
from tkcore.drawing.trees.render import font_warning
from tkcore.drawing.trees.scene import Scene

# By the number of their corners. Three shapes and eight colours make 24 pairs.
_SYMBOLS = {0: "circle", 3: "triangle-up", 4: "diamond"}
_MOST_GROUPS, _LONGEST_NAME = len(_SYMBOLS) * len(SERIES), 24
# In points. The whole is 12 cm wide.
_WIDTH, _LEFT, _RIGHT, _TOP, _BOTTOM = 332.0, 30.0, 324.0, 22.0, 250.0
_ROW, _SMALL_TEXT, _TICK = 11.0, 8.0, 3.0


class MapView(NamedTuple):
    """Which dimensions run across and up, and the key that colours the points."""

    across: int = 1
    up: int = 2
    key: str | None = None


class _Group(NamedTuple):
    name: str
    rows: np.ndarray
    colour: str
    corners: int


def _groups(text_map: TextMap, key: str | None) -> Iterator[_Group]:
    """The rarest values of a key with many are drawn as one."""
    values = text_map.groups(key) if key else pd.Categorical([""] * len(text_map.documents))
    shown = set(pd.Series(values).value_counts().index[:_MOST_GROUPS])
    for number, name in enumerate(each for each in values.categories if each in shown):
        corners = list(_SYMBOLS)[number % len(_SYMBOLS)]
        yield _Group(name, np.flatnonzero(values == name), SERIES[number % len(SERIES)], corners)
    if len(others := np.flatnonzero(~values.isin(shown))):
        yield _Group("(others)", others, NEUTRAL, 0)


def _axes(text_map: TextMap, view: MapView) -> list[tuple[str, np.ndarray]]:
    """A map with one dimension has the texts' sizes for the other."""

    def axis(number: int) -> tuple[str, np.ndarray]:
        text_map.describe(number)  # It refuses one that the map lacks.
        share = text_map.dimensions["share"][number - 1]
        title = f"Dimension {number} ({share:.0%} of the variation)"
        return title, text_map.documents[f"dimension_{number}"].to_numpy()

    if len(text_map.dimensions) == 1:
        return [
            axis(view.across),
            ("Words in the text (no dimension)", text_map.documents["words"].to_numpy()),
        ]
    return [axis(view.across), axis(view.up)]


def map_figure(text_map: TextMap, view: MapView) -> go.Figure:
    """A point's `customdata` is its row among the documents."""
    (x_title, x), (y_title, y) = _axes(text_map, view)
    figure = new_figure(x_title, y_title, 520).update_layout(
        showlegend=bool(view.key), legend={"orientation": "v", "x": 1.02, "y": 0.8, "yanchor": "top"}
    )
    groups = list(_groups(text_map, view.key))
    for group, name in zip(groups, plot_names([each.name for each in groups], _LONGEST_NAME), strict=True):
        figure.add_scatter(
            x=x[group.rows].round(3).tolist(),
            y=y[group.rows].round(3).tolist(),
            name=name,
            mode="markers",
            marker={
                "color": group.colour,
                "symbol": _SYMBOLS[group.corners],
                "size": 10 if len(x) < 500 else 5,
            },
            unselected={"marker": {"opacity": 0.45}},
            text=list(map(plot_text, text_map.documents["document"].take(group.rows))),
            customdata=group.rows[:, None].tolist(),
            hovertemplate="%{text}",
        )
    return figure


def map_file(text_map: TextMap, view: MapView, format: str) -> bytes:
    if format not in ("pdf", "svg", "png"):
        raise InputError(f"a map's figure is pdf, svg or png, not {format!r}")
    (x_title, x), (y_title, y) = _axes(text_map, view)
    xs, x_ticks = _placed(x, _LEFT, _RIGHT)
    ys, y_ticks = _placed(y, _BOTTOM, _TOP)
    left = _LEFT - _TICK
    shapes = [
        rule((_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)),
        *(rule((at, _BOTTOM), (at, _BOTTOM + _TICK)) for at in x_ticks.values()),
        *(rule((left, at), (_LEFT, at)) for at in y_ticks.values()),
    ]
    labels = [
        text_at(y_title, 0, _TOP - 16, "left"),
        text_at(x_title, (_LEFT + _RIGHT) / 2, _BOTTOM + 23),
        *(text_at(text, at, _BOTTOM + 10) for text, at in x_ticks.items()),
        *(text_at(text, left - 2, at, "right") for text, at in y_ticks.items()),
    ]
    groups, bottom = list(_groups(text_map, view.key)), _BOTTOM + 28
    names = short_forms([each.name for each in groups], _LONGEST_NAME - 6)
    radius = 2.3 if len(x) < 500 else 1.2
    for number, group in enumerate(groups):
        shapes += [marker((xs[row], ys[row]), radius, group.corners, group.colour) for row in group.rows]
        if view.key:
            across, bottom = _LEFT + number % 3 * (_RIGHT - _LEFT) / 3, _BOTTOM + 40 + number // 3 * _ROW
            shapes.append(marker((across + 4, bottom), 3, group.corners, group.colour))
            labels.append(text_at(names[group.name], across + 11, bottom + 1, "left", _SMALL_TEXT))
    return paint(Scene(_WIDTH, bottom + 8, labels, shapes=shapes), format, light=PRINT)


def map_font_warning(text_map: TextMap, view: MapView, format: str) -> str | None:
    return font_warning([], format, "".join(each.name for each in _groups(text_map, view.key)))


def _placed(values: np.ndarray, start: float, end: float) -> tuple[np.ndarray, dict[str, float]]:
    """Where the values fall between two places on the page, and some round numbers with theirs."""
    margin = 0.05 * (np.ptp(values) or 1)
    low, high = values.min() - margin, values.max() + margin
    unit = 10 ** math.floor(math.log10((high - low) / 7))
    step = next(each * unit for each in (1, 2, 5, 10) if (high - low) / (each * unit) <= 7.001)
    ticks = step * np.arange(math.ceil(low / step), math.floor(high / step) + 1)
    texts = [f"{each / 1000:g}k" if step >= 1000 else f"{each:g}".replace("-", "−") for each in ticks]
    places, of_ticks = (np.interp(each, (low, high), (start, end)) for each in (values, ticks))
    return places, dict(zip(texts, of_ticks.tolist(), strict=True))
