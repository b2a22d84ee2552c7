"""A regression's forest plot and its predictions, in black and white like the curves."""

import numpy as np
import pandas as pd

from tkcore.analysis.regression.regression import Regression
from tkcore.analysis.trends.scales import round_step
from tkcore.drawing.plots.trend_print import BLACK, GREY, STYLES, dashed, marker, rule, text_at
from tkcore.drawing.trees.scene import Label, Scene, Shape
from tkcore.labels.wording import shortened

# In points.
_ROW, _PLOT_WIDTH, _PLOT_HEIGHT, _TOP, _MARGIN, _SMALL = 15.0, 200.0, 170.0, 22.0, 30.0, 8.0
_LONGEST_NAME = 44


def forest_scene(fit: Regression) -> Scene:
    """Each effect in log-odds, with its 95% interval."""
    table = fit.table[1:] if fit.terms else fit.table
    names = [
        shortened(name, _LONGEST_NAME) + " †" * fit.is_chosen(fit.design.columns[at].term)
        for at, name in table["term"].items()
    ]
    scene = _intervals(
        names, table["estimate"], table, min(table["low"].min(), 0), max(table["high"].max(), 0), "{:g}"
    )
    return _titled(scene, f"Effect on the log-odds of {fit.subject}")


def predicted_scene(fit: Regression, predictor: str) -> Scene:
    """A curve over a number, or else a row for each level."""
    table, own = fit.predicted(predictor), fit.predictor(predictor)
    title, top = f"Predicted share of {fit.subject}", _ticks(0, table["high"].max())[-1]
    if own.levels or own.is_flag:
        values = table["value"].map(lambda value: value if own.levels else f"{value:g}")
        names = [
            shortened(", ".join(filter(None, [f"{own.variable.column}: {value}", line])), _LONGEST_NAME)
            for value, line in zip(values, table["line"], strict=True)
        ]
        return _titled(_intervals(names, table["share"], table, 0, top, "{:.3g}%", 100), title)
    low, high = table["value"].min(), table["value"].max()
    right, bottom = _MARGIN + 1.45 * _PLOT_WIDTH, _TOP + _PLOT_HEIGHT

    def places(values: object, shares: object) -> tuple[tuple[float, float], ...]:
        xs, ys = np.interp(values, (low, high), (_MARGIN, right)), np.interp(shares, (0, top), (bottom, _TOP))  # type: ignore[call-overload]
        return tuple(zip(xs.tolist(), ys.tolist(), strict=True))

    shapes = [rule((_MARGIN, _TOP), (_MARGIN, bottom), (right, bottom))]
    labels = [
        text_at(title, 0, _TOP - 16, "left"),
        text_at(own.variable.column, (_MARGIN + right) / 2, bottom + 23),
    ]
    for value in (each for each in _ticks(low, high) if low <= each <= high):
        [(x, _)] = places([value], [0])
        shapes.append(rule((x, bottom), (x, bottom + 3)))
        labels.append(text_at(f"{value:g}", x, bottom + 10))
    for share in _ticks(0, top):
        [(_, y)] = places([low], [share])
        shapes.append(rule((_MARGIN - 3, y), (_MARGIN, y)))
        labels.append(text_at(f"{100 * share:.3g}%", _MARGIN - 5, y, "right"))
    y = bottom + 28
    for (name, line), style in zip(table.groupby("line", sort=False), STYLES, strict=False):
        band = places(line["value"], line["high"]) + places(line["value"], line["low"])[::-1]
        shapes += [
            Shape("polygon", band, fill=f"{BLACK}1a"),
            *dashed(places(line["value"], line["share"]), style),
        ]
        if name:
            y += 11
            shapes += dashed(((_MARGIN, y), (_MARGIN + 28, y)), style)
            labels.append(text_at(shortened(str(name), _LONGEST_NAME), _MARGIN + 34, y + 1, "left", _SMALL))
    return Scene(max(right + 14, _right_edge(labels)), y + 8, labels, shapes=shapes)


def _intervals(
    names: list[str],
    centres: pd.Series,
    ends: pd.DataFrame,
    low: float,
    high: float,
    form: str,
    factor: int = 1,
) -> Scene:
    """A row for each name, with a point on a line from its `low` to its `high`."""
    left = max(text_at(name, 0, 0).width for name in names) + 8
    ticks, bottom = _ticks(low, high), _ROW * len(names) + 6

    def x(value: float) -> float:
        return float(np.interp(value, (ticks[0], ticks[-1]), (left, left + _PLOT_WIDTH)))

    shapes = [
        rule((left, bottom), (left + _PLOT_WIDTH, bottom)),
        Shape("line", ((x(0), 0), (x(0), bottom)), GREY, width=0.6),
    ]
    shapes += (rule((x(each), bottom), (x(each), bottom + 3)) for each in ticks)
    labels = [text_at(form.format(factor * each).replace("-", "−"), x(each), bottom + 10) for each in ticks]
    for row, (name, centre, start, end) in enumerate(
        zip(names, centres, ends["low"], ends["high"], strict=True)
    ):
        y = _ROW * (row + 0.6)
        labels.append(text_at(name, left - 8, y + 1, "right"))
        shapes += [
            rule((x(start), y), (x(end), y)),
            marker((x(centre), y), 2.4, 0, BLACK),
        ]
    return Scene(left + _PLOT_WIDTH + 16, bottom + 18, labels, shapes=shapes)


def _titled(scene: Scene, title: str) -> Scene:
    label = text_at(title, scene.width - 16 - _PLOT_WIDTH / 2, scene.height + 5)
    labels = [*scene.labels, label._replace(x=max(label.x, label.width / 2))]
    return scene._replace(
        width=max(scene.width, _right_edge(labels)), height=scene.height + 14, labels=labels
    )


def _right_edge(labels: list[Label]) -> float:
    return max(each.x + each.width / 2 for each in labels)


def _ticks(low: float, high: float) -> list[float]:
    """Round numbers that cover the range."""
    step = round_step(low, high, 7)
    first, last = np.floor(low / step + 1e-9), np.ceil(high / step - 1e-9)
    return (np.round(np.arange(first, last + 1) * step, 12) + 0.0).tolist()
