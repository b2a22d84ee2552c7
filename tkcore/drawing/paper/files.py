"""Any result as a file."""

import os
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from tkcore.analysis.regression.r_script import r_script
from tkcore.analysis.regression.regression import Regression
from tkcore.analysis.trends.trend import Trend
from tkcore.common.atomic import atomic_write
from tkcore.common.errors import InputError
from tkcore.drawing.palette import PRINT
from tkcore.drawing.paper.documents import excel_file, latex_file, word_file
from tkcore.drawing.paper.figures import forest_scene, predicted_scene
from tkcore.drawing.paper.printed import printed_table, regression_tables
from tkcore.drawing.plots.trend_print import trend_file
from tkcore.drawing.tables import to_csv
from tkcore.drawing.trees.diagram import Diagram
from tkcore.drawing.trees.painter import paint
from tkcore.drawing.trees.render import render

Result: TypeAlias = Regression | Trend | Diagram | pd.DataFrame
_PICTURES = ("pdf", "svg", "png")


def export(
    result: Result, path: str | os.PathLike[str], *, predictor: str | None = None, overwrite: bool = False
) -> None:
    """Write a table, a curve, a diagram or a regression in the format that the file's extension names.

    A table takes .docx, .tex, .csv or .xlsx, and a figure .pdf, .svg or .png. A regression takes the first
    three, .R for a script that fits it to sites.csv, and a figure's for its forest plot. With a `predictor`,
    the figure or CSV is of that one's predicted shares.
    """
    content = result_file(result, Path(path).suffix.lower().removeprefix("."), predictor)
    with atomic_write(Path(path), overwrite=overwrite) as file:
        file.write(content)


def result_file(result: Result, format: str, predictor: str | None = None) -> bytes:
    if isinstance(result, Trend):
        return trend_file(result, format)
    if isinstance(result, Diagram):
        return render(result, "forest" if format == "tex" else format)
    if isinstance(result, Regression):
        return _regression_file(result, format, predictor)
    if format in ("docx", "tex"):
        return (word_file if format == "docx" else latex_file)([printed_table(result)])
    if format not in ("csv", "xlsx"):
        raise InputError(f"a table's format is one of docx, tex, csv and xlsx, not {format!r}")
    return (to_csv if format == "csv" else excel_file)(result)


def _regression_file(fit: Regression, format: str, predictor: str | None) -> bytes:
    if format in _PICTURES:
        return paint(predicted_scene(fit, predictor) if predictor else forest_scene(fit), format, light=PRINT)
    if format == "docx":
        pictures = [_regression_file(fit, "png", each) for each in (None, *fit.predictors)]
        return word_file(regression_tables(fit), fit.sentences, pictures)
    if format == "tex":
        return latex_file(regression_tables(fit), fit.sentences)
    if format == "r":
        return r_script(fit).encode()
    if format != "csv":
        raise InputError(
            f"a regression's format is one of docx, tex, csv, R, pdf, svg and png, not {format!r}"
        )
    if predictor:
        return to_csv(fit.predicted(predictor))
    notes = pd.DataFrame({"note": [fit.formula, *fit.notes]})
    parts = {
        "estimate": fit.table,
        "test": fit.tests,
        "level": fit.levels,
        "variance": fit.variances,
        "note": notes,
    }
    table = pd.concat({kind: part.astype(object) for kind, part in parts.items()}, names=["kind", "row"])
    return to_csv(table.reset_index("kind").reset_index(drop=True))
