"""Timing, percentages and curves for the reproduction."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import pandas as pd
import plotly.express as px

Result = TypeVar("Result")


def with_cpu_seconds(work: Callable[[], Result]) -> tuple[Result, float]:
    """Process time, which other programs on the machine hardly disturb."""
    start = time.process_time()
    result = work()
    return result, time.process_time() - start


def percent(share: float) -> str:
    return f"{100 * share:.1f}"


def write_curve(folder: Path, name: str, points: pd.DataFrame, **axes: Any) -> None:
    """Write a page with the plot, and its points as CSV. `axes` are as for `plotly.express.line`."""
    points.to_csv(folder / f"{name}.csv", index=False)
    figure = px.line(points, markers=True, title=name.replace("-", " "), **axes)
    figure.write_html(folder / f"{name}.html", include_plotlyjs="directory")
