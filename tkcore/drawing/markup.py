"""Diagrams as HTML, for the dashboard and the report alike."""

import base64
import html
import re

from tkcore.drawing.diagram import Diagram
from tkcore.drawing.painter import following_theme
from tkcore.drawing.render import render

KEY = "Words are in italics. A dashed box is an open node: the fragment says nothing about what is below it."
GAP_KEY = "Dots show where a matching tree may have other children, which the fragment skips."
HIDDEN_KEY = "Grey words are the original ones, which the view hid or changed before the model saw them."

_PIXELS_PER_POINT = 4 / 3
# Below this share of its size the text is too small to read, so a wider picture scrolls.
_SMALLEST_SCALE = 0.62


def diagram_html(diagram: Diagram, *, max_height: int | None = None) -> str:
    description = " ".join(node.label for node in diagram.nodes[:60] if node.role != "gap")
    return picture_html(render(diagram).decode(), f"Tree diagram: {description}", max_height=max_height)


def picture_html(svg: str, description: str, *, max_height: int | None = None) -> str:
    """A light SVG as an image that follows the page's theme, shrinks a little to fit, and then scrolls."""
    width = float(re.findall(r'width="([\d.]+)pt"', svg)[0]) * _PIXELS_PER_POINT
    source = base64.b64encode(following_theme(svg).encode()).decode()
    limit = f"max-height:{max_height}px;" if max_height else ""
    return (
        f'<div class="diagram" style="overflow:auto;{limit}">'
        f'<img alt="{html.escape(description)}" src="data:image/svg+xml;base64,{source}" '
        f'style="display:block;margin:auto;width:{width:.0f}px;max-width:100%;'
        f'min-width:{width * _SMALLEST_SCALE:.0f}px"></div>'
    )
