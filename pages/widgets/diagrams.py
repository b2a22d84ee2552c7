"""Show diagrams, and offer them as files."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from pages.widgets.charts import download
from pages.widgets.text import notice
from tkcore.drawing import (
    EXPORTS,
    Diagram,
    Highlighted,
    arcs_svg,
    diagram_html,
    font_warning,
    picture_html,
    render,
    render_sheet,
)
from tkcore.trees.context import Context, running_text

_TALLEST = 640


def show_diagram(diagram: Diagram, *, max_height: int = _TALLEST) -> None:
    st.html(diagram_html(diagram, max_height=max_height))


def show_arcs(context: Context, highlighted: Highlighted = ()) -> None:
    description = f"Dependency arcs: {running_text(context.words)}"
    st.html(picture_html(arcs_svg(context, highlighted), description, max_height=_TALLEST))


def diagram_downloads(diagram: Diagram, name: str, key: str) -> None:
    """A row of buttons, one for each format. A file is made only when its button is pressed."""
    _downloads(partial(render, diagram), [diagram], "", name, key)


def sheet_downloads(captioned: Sequence[tuple[str, Diagram]], title: str, key: str, note: str = "") -> None:
    """The `note` follows the title on the sheet."""
    heading = f"{title}. {note}" if note else title
    text = heading + "".join(caption for caption, _ in captioned)
    diagrams = [diagram for _, diagram in captioned]
    _downloads(partial(render_sheet, captioned, title=heading), diagrams, text, title, key)


def _downloads(make: Callable[[str], bytes], diagrams: list[Diagram], text: str, name: str, key: str) -> None:
    with st.container(horizontal=True, gap="small"):
        for format, kind in EXPORTS.items():
            download(kind.title, partial(make, format), name, kind.suffix, key=f"{key}-{format}")
    for format in ("pdf", "forest"):
        if warning := font_warning(diagrams, format, text):
            notice("warning", warning)
