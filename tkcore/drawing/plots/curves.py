"""The sweep's curves (thesis figures 5.1, 5.4 and 5.7), each with its explanation and its data."""

from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from tkcore.drawing.glossary import CLASSIFIERS
from tkcore.drawing.palette import NEUTRAL, SERIES
from tkcore.drawing.plots.figures import (
    Curve,
    add_line,
    log_axis,
    new_figure,
    plot_names,
    plot_text,
    share_axis,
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
    if is_numeric(sweep):
        return [_accuracy_curve(sweep, shown_L), _norm_curve(sweep, classes[:1])]
    curves = [
        _accuracy_curve(sweep, shown_L),
        _norm_curve(sweep, classes),
        _lopt_curve(sweep, classes, shown_L),
    ]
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


def _accuracy_curve(sweep: Sweep, shown_L: float | None = None) -> Curve:
    table = sweep.overall
    measure, ticks, hover = ("Correlation", ".2f", ".2f") if is_numeric(sweep) else ("Accuracy", ".0%", ".1%")
    figure = new_figure("L (higher keeps more fragments)", measure)
    lines = (
        ("lopt", CLASSIFIERS["lopt"].both_names, SERIES[0], "solid"),
        ("mlin", CLASSIFIERS["mlin"].both_names, SERIES[1], "solid"),
        ("development", "Kept fragments, on development data", SERIES[2], "dot"),
    )
    for column, name, colour, dash in lines:
        if table[column].notna().any():
            add_line(
                figure,
                table["L"],
                table[column],
                name,
                colour,
                dash=dash,
                **_hover(table, hover),
            )
    if has_kernel_model(sweep):
        add_line(
            figure,
            table["L"],
            table["kernel"],
            CLASSIFIERS["kernel"].both_names,
            NEUTRAL,
            dash="dash",
            mode="lines",
        )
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
    figure = new_figure("Fragments kept (log scale)", "Retained norm")
    _add_classes(figure, sweep, classes, "fragments", "retained_norm")
    figure.update_xaxes(**log_axis()).update_yaxes(**share_axis())
    return Curve(
        "Retained norm against the number of fragments",
        f"{NORM_MEANING} {_MARKS}",
        figure,
        _data(sweep, "fragments", "retained_norm"),
    )


def _lopt_curve(sweep: Sweep, classes: Sequence[str], shown_L: float | None) -> Curve:
    figure = new_figure("L (higher keeps more fragments)", "F1 of the kept fragments")
    _add_classes(figure, sweep, classes, "L", "lopt_f1", with_kernel=has_kernel_model(sweep))
    _mark_values(figure, sweep, shown_L)
    kernel = ""
    if has_kernel_model(sweep):
        kernel = " Each dashed line is the F1 of all fragments for the class of its colour."
    return Curve(
        "Each class's F1 against L",
        f"F1 is high when a class's trees are found and few others are taken for them.{kernel} {_MARKS}",
        figure.update_yaxes(tickformat=".0%"),
        _data(sweep, "fragments", "lopt_f1", "kernel_f1"),
    )


def _mlin_curve(sweep: Sweep, classes: Sequence[str]) -> Curve:
    figure = new_figure("Retained norm", "F1, with the same weights (MLin)")
    _add_classes(figure, sweep, classes, "retained_norm", "mlin_f1", with_kernel=True)
    return Curve(
        "F1 against retained norm",
        "Where a curve reaches the dashed line of its colour, the kept "
        f"fragments do as well as all fragments together. {_MARKS}",
        figure.update_xaxes(tickformat=".0%").update_yaxes(**share_axis()),
        _data(sweep, "fragments", "retained_norm", "mlin_f1", "kernel_f1"),
    )


def class_styles(every: Sequence[str], chosen: Sequence[str]) -> Iterator[tuple[str, str, str, str]]:
    """Each chosen class with a name, colour and symbol that do not depend on which others are chosen."""
    for number, (label, name) in enumerate(zip(every, plot_names(every, _LONGEST_IN_LEGEND), strict=True)):
        if label in chosen:
            yield label, name, SERIES[number % len(SERIES)], _SYMBOLS[number % len(_SYMBOLS)]


def _add_classes(
    figure: go.Figure, sweep: Sweep, classes: Sequence[str], x: str, y: str, *, with_kernel: bool = False
) -> None:
    for label, name, colour, symbol in class_styles(list(sweep.points["class"].unique()), classes):
        own = sweep.points[sweep.points["class"] == label]
        group: dict[str, Any] = {"legendgroup": f"class {plot_text(label)}"}
        aside = {**group, "showlegend": False, "hoverinfo": "skip"}
        add_line(figure, own[x], own[y], name, colour, symbol=symbol, **group, **_hover(own))
        if with_kernel:
            ends = pd.Series([sweep.points[x].min(), sweep.points[x].max()])
            level = own["kernel_f1"].iloc[[0, 0]]
            add_line(
                figure,
                ends,
                level,
                CLASSIFIERS["kernel"].both_names,
                colour,
                dash="dash",
                width=1,
                mode="lines",
                **aside,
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
        figure.add_shape(
            type="line",
            x0=L,
            x1=L,
            y0=0,
            y1=1,
            yref="paper",
            line={"color": NEUTRAL, "width": 1, "dash": "solid" if shown_L == L else "dot"},
            label={
                "text": text,
                "textposition": "start",
                "textangle": -90,
                "xanchor": "left",
                "yanchor": "top",
            },
        )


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


def plain_norm_curve(points: pd.DataFrame) -> Curve:
    """For a model with no sweep, from the columns fragments, retained_norm and perhaps class and L."""
    figure = new_figure("Fragments kept (log scale)", "Retained norm")
    labels = points["class"] if "class" in points else pd.Series("Model", points.index)
    classes = list(labels.unique())
    for label, name, colour, symbol in class_styles(classes, classes):
        own = points[labels == label]
        hover = _hover(own) if "L" in own else {}
        add_line(figure, own["fragments"], own["retained_norm"], name, colour, symbol=symbol, **hover)
    figure.update_xaxes(**log_axis()).update_yaxes(**share_axis())
    return Curve("Retained norm against the number of fragments", NORM_MEANING, figure, points)
