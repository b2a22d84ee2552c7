"""The sweep's curves (thesis figures 5.1, 5.4 and 5.7), each with its explanation and its data."""

from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from tkcore.drawing.glossary import CLASSIFIERS
from tkcore.drawing.palette import NEUTRAL, SERIES
from tkcore.drawing.plots.figures import (
    SHARE_AXIS,
    Curve,
    add_line,
    log_axis,
    new_figure,
    plot_names,
    plot_text,
)
from tkcore.learning.experiments.sweep import Sweep

_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "cross")
_LONGEST_IN_LEGEND = 24  # Two such names fit side by side over a plot of half the page.
NORM_MEANING = (
    "The retained norm is how much of the whole model the kept fragments account for; 100% is all of it."
)
_MARKS = "A star marks the class's automatic L, where its norm curve flattens, and a ring the best L."


def sweep_curves(sweep: Sweep, classes: Sequence[str], shown_L: float | None = None) -> list[Curve]:
    """A study trained in parts has no whole kernel model, and so no MLin curve. A number has no F1."""
    curves = [
        _accuracy_curve(sweep, shown_L),
        _norm_curve(sweep, classes[:1] if is_numeric(sweep) else classes),
    ]
    if is_numeric(sweep):
        return curves
    curves.append(_lopt_curve(sweep, classes, shown_L))
    return [*curves, _mlin_curve(sweep, classes)] if has_kernel_model(sweep) else curves


def is_numeric(sweep: Sweep) -> bool:
    return bool(sweep.points["lopt_f1"].isna().all())


def has_kernel_model(sweep: Sweep) -> bool:
    return bool(sweep.overall["kernel"].notna().any())


def norm_cap_note(min_frequency: int) -> str | None:
    if min_frequency <= 1:
        return None
    return (
        f"The retained norm levels off well below 100% because fragments seen fewer than {min_frequency} "
        "times (the setting “Fewest occurrences”) are never kept, and one-off fragments carry much of "
        "the norm. That is expected: they say little about new sentences."
    )


def _accuracy_curve(sweep: Sweep, shown_L: float | None) -> Curve:
    table = sweep.overall
    measure, ticks, hover = ("Correlation", ".2f", ".2f") if is_numeric(sweep) else ("Accuracy", ".0%", ".1%")
    figure = new_figure("L (higher keeps more fragments)", measure)
    lines = (
        ("lopt", CLASSIFIERS["lopt"].both_names, SERIES[0], "solid"),
        ("mlin", CLASSIFIERS["mlin"].both_names, SERIES[1], "solid"),
        ("development", "Kept fragments, on development data", SERIES[2], "dot"),
        ("kernel", CLASSIFIERS["kernel"].both_names, NEUTRAL, "dash"),
    )
    for column, name, colour, dash in lines:
        if table[column].notna().any():
            add_line(figure, table["L"], table[column], name, colour, dash=dash, **_hover(table, hover))
    _mark_values(figure, sweep, shown_L)
    return Curve(
        f"{measure} against L",
        "The kept fragments can have their weights learnt afresh, or keep those that they had among all "
        "fragments. Scores are on unseen trees. The best L is chosen on development data, set aside from the "
        "training trees, so it need not be the highest point.",
        figure.update_yaxes(tickformat=ticks),
        table,
    )


def _norm_curve(sweep: Sweep, classes: Sequence[str]) -> Curve:
    title, meaning, figure, _ = plain_norm_curve(sweep.points, classes)
    _mark_classes(figure, sweep, classes, "fragments", "retained_norm")
    return Curve(title, f"{meaning} {_MARKS}", figure, _data(sweep, "fragments", "retained_norm"))


def _lopt_curve(sweep: Sweep, classes: Sequence[str], shown_L: float | None) -> Curve:
    figure = new_figure("L (higher keeps more fragments)", "F1 of the kept fragments")
    add_classes(figure, sweep.points, "L", "lopt_f1", classes)
    _mark_classes(figure, sweep, classes, "L", "lopt_f1")
    _mark_values(figure, sweep, shown_L)
    kernel = " Each dashed line is the F1 of all fragments for the class of its colour." * has_kernel_model(
        sweep
    )
    return Curve(
        "Each class's F1 against L",
        f"F1 is high when a class's trees are found and few others are taken for them.{kernel} {_MARKS}",
        figure.update_yaxes(tickformat=".0%"),
        _data(sweep, "fragments", "lopt_f1", "kernel_f1"),
    )


def _mlin_curve(sweep: Sweep, classes: Sequence[str]) -> Curve:
    figure = new_figure("Retained norm", "F1, with the same weights (MLin)")
    add_classes(figure, sweep.points, "retained_norm", "mlin_f1", classes)
    _mark_classes(figure, sweep, classes, "retained_norm", "mlin_f1")
    return Curve(
        "F1 against retained norm",
        "Where a curve reaches the dashed line of its colour, the kept "
        f"fragments do as well as all fragments together. {_MARKS}",
        figure.update_xaxes(tickformat=".0%").update_yaxes(**SHARE_AXIS),
        _data(sweep, "fragments", "retained_norm", "mlin_f1", "kernel_f1"),
    )


def _by_class(points: pd.DataFrame, chosen: Sequence[str] | None) -> Iterator[tuple[Any, ...]]:
    """Each chosen class's rows, name, colour and symbol, which do not depend on what others are chosen."""
    every = list(points["class"].unique())
    for label, *style in zip(every, plot_names(every, _LONGEST_IN_LEGEND), cycle(SERIES), cycle(_SYMBOLS)):
        if chosen is None or label in chosen:
            yield label, points[points["class"] == label], *style


def add_classes(
    figure: go.Figure, points: pd.DataFrame, x: str, y: str, chosen: Sequence[str] | None = None
) -> None:
    for label, own, name, colour, symbol in _by_class(points, chosen):
        hover, group = _hover(own) if "L" in own else {}, f"class {plot_text(label)}"
        add_line(figure, own[x], own[y], name, colour, symbol=symbol, legendgroup=group, **hover)


def _mark_classes(figure: go.Figure, sweep: Sweep, classes: Sequence[str], x: str, y: str) -> None:
    """Each class's automatic and best L and, beside an F1, that of its kernel SVM."""
    ends, kernel = sweep.points[x].agg(["min", "max"]), CLASSIFIERS["kernel"].both_names
    for label, own, _, colour, _ in _by_class(sweep.points, classes):
        aside: dict[str, Any] = {
            "legendgroup": f"class {plot_text(label)}",
            "showlegend": False,
            "hoverinfo": "skip",
        }
        if y.endswith("_f1") and has_kernel_model(sweep):
            add_line(
                figure, ends, own["kernel_f1"].iloc[[0, 0]], kernel, colour, dash="dash", width=1, **aside
            )
        for L, mark in ((sweep.automatic_L.get(label), "star"), (sweep.best_L, "circle-open")):
            at = own[own["L"] == L]
            add_line(figure, at[x], at[y], mark, colour, symbol=mark, size=15, mode="markers", **aside)


def _hover(rows: pd.DataFrame, format: str = ".1%") -> dict[str, Any]:
    return {
        "customdata": rows[["L", "fragments"]].to_numpy(float).tolist(),
        "hovertemplate": "%{y:" + format + "} at L = %{customdata[0]}<br>%{customdata[1]:,} fragments",
    }


def _mark_values(figure: go.Figure, sweep: Sweep, shown_L: float | None) -> None:
    figure.update_xaxes(**log_axis(sweep.overall["L"]))
    marks = {sweep.best_L: "best"}
    if shown_L is not None:
        marks[shown_L] = "best, shown" if shown_L == sweep.best_L else "shown"
    for L, text in marks.items():
        line = {"color": NEUTRAL, "width": 1, "dash": "solid" if shown_L == L else "dot"}
        label = {"text": text, "textposition": "start", "textangle": -90, "xanchor": "left", "yanchor": "top"}
        figure.add_shape(type="line", x0=L, x1=L, y0=0, y1=1, yref="paper", line=line, label=label)


def _data(sweep: Sweep, *columns: str) -> pd.DataFrame:
    points = sweep.points
    return points[["class", "L", *columns]].assign(
        is_best_L=points["L"] == sweep.best_L,
        is_automatic_L=points["L"] == points["class"].map(sweep.automatic_L),
    )


def automatic_table(sweep: Sweep) -> pd.DataFrame:
    rows = sweep.points[sweep.points["L"] == sweep.points["class"].map(sweep.automatic_L)]
    table = pd.DataFrame(
        {
            "Class": rows["class"],
            "Automatic L": rows["L"].map("{:g}".format),
            "Fragments": rows["fragments"].map("{:,}".format),
            "Retained norm": rows["retained_norm"].map("{:.1%}".format),
        }
    )
    if not is_numeric(sweep):
        table["F1 of the kept fragments"] = rows["lopt_f1"].map("{:.1%}".format)
    return table


def plain_norm_curve(points: pd.DataFrame, classes: Sequence[str] | None = None) -> Curve:
    """From the columns fragments and retained_norm, and perhaps class and L."""
    figure = new_figure("Fragments kept (log scale)", "Retained norm")
    labelled = points if "class" in points else points.assign(**{"class": "Model"})
    add_classes(figure, labelled, "fragments", "retained_norm", classes)
    figure.update_xaxes(**log_axis()).update_yaxes(**SHARE_AXIS)
    return Curve("Retained norm against the number of fragments", NORM_MEANING, figure, points)
