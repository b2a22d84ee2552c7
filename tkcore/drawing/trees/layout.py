"""A linguist's tree: leaves in order, each parent centred over its children, no line through a label.

Graphviz's own `dot` layout reorders words and crosses labels, so positions are computed here.
"""

import textwrap
from collections.abc import Sequence
from itertools import accumulate

from tkcore.drawing.trees.arcs import slots_scene
from tkcore.drawing.trees.diagram import Diagram, printable
from tkcore.drawing.trees.painter import text_widths
from tkcore.drawing.trees.scene import (
    FONT_SIZE,
    LABEL_HEIGHT,
    SMALL_SIZE,
    Label,
    Line,
    Point,
    Scene,
    combine,
    straight,
)
from tkcore.drawing.trees.scripts import left_to_right

_PADDING = 9.0
_SIBLING_GAP = 5.0
# An SVG takes its reader's fonts, which may be wider than those that measured it.
_ROOM_FOR_WIDER_FONTS = 1.12
_LEAST_DROP, _MOST_DROP = 14.0, 44.0
_SHEET_WIDTH = 640.0
_SHEET_GAP = 26.0
_CAPTION_CHARACTERS = 34


def tree_scene(diagram: Diagram) -> Scene:
    if diagram.slots:
        return slots_scene(diagram)
    nodes = diagram.nodes
    widths = [
        width + (0 if node.role == "gap" else _PADDING)
        for node, width in zip(nodes, text_widths([node.label for node in nodes]), strict=True)
    ]
    xs, width = _across(diagram, [width * _ROOM_FOR_WIDER_FONTS for width in widths])
    ys = _down(diagram, xs)
    labels = [
        Label(node.label, x, y, box, node.role, node.highlight, node.marked)
        for node, x, y, box in zip(nodes, xs, ys, widths, strict=True)
    ]
    lines = [
        Line(
            straight((xs[node.parent], ys[node.parent] + LABEL_HEIGHT / 2), (x, y - LABEL_HEIGHT / 2)),
            node.highlight if node.highlight == nodes[node.parent].highlight else None,
            dotted=node.role in ("hidden", "gap"),
        )
        for node, x, y in zip(nodes, xs, ys, strict=True)
        if node.has_branch
    ]
    return Scene(width, max(ys) + LABEL_HEIGHT / 2, labels, lines)


def _across(diagram: Diagram, widths: Sequence[float]) -> tuple[list[float], float]:
    """Give each subtree a column of its own, bottom up; then turn offsets into positions, top down."""
    nodes, children = diagram.nodes, diagram.shape.children()
    left = [width / 2 for width in widths]
    right = list(left)
    xs = [0.0] * len(nodes)
    for parent in reversed(range(len(nodes))):
        if not (own := children[parent]):
            continue
        edge = 0.0
        for child in own:
            xs[child] = edge + left[child]
            edge = xs[child] + right[child] + _SIBLING_GAP
        attached = [child for child in own if nodes[child].has_branch] or own
        centre = (xs[attached[0]] + xs[attached[-1]]) / 2
        for child in own:
            xs[child] -= centre
        left[parent] = max(left[parent], centre)
        right[parent] = max(right[parent], edge - _SIBLING_GAP - centre)
    xs[0] = left[0]
    for number in range(1, len(nodes)):
        xs[number] += xs[nodes[number].parent]
    return xs, left[0] + right[0]


def _down(diagram: Diagram, xs: Sequence[float]) -> list[float]:
    """Rows under a wide fan of branches stand further apart, or the branches would merge."""
    depths = diagram.shape.depths()
    drops = [_LEAST_DROP] * max(depths)
    for node, x, depth in zip(diagram.nodes[1:], xs[1:], depths[1:], strict=True):
        drops[depth - 1] = max(drops[depth - 1], min(_MOST_DROP, abs(x - xs[node.parent]) / 8))
    rows = list(accumulate((drop + LABEL_HEIGHT for drop in drops), initial=LABEL_HEIGHT / 2))
    return [rows[depth] for depth in depths]


def sheet_scene(captioned: Sequence[tuple[str, Diagram]], title: str) -> Scene:
    """Diagrams in rows under a title, each with its caption above it."""
    heading = _paragraph(title, FONT_SIZE + 2, 80)
    parts: list[tuple[Scene, Point]] = [(heading, (0.0, 0.0))]
    left, top = 0.0, heading.height + _SHEET_GAP / 2
    bottom = top
    for caption, diagram in captioned:
        cell = _stack([_paragraph(caption, SMALL_SIZE, _CAPTION_CHARACTERS), tree_scene(diagram)], gap=4)
        if left and left + cell.width > _SHEET_WIDTH:
            left, top = 0.0, bottom + _SHEET_GAP
        parts.append((cell, (left, top)))
        left, bottom = left + cell.width + _SHEET_GAP, max(bottom, top + cell.height)
    return combine(parts)


def _paragraph(text: str, size: float, characters: int) -> Scene:
    wrapped = [row for line in text.splitlines() for row in textwrap.wrap(line, characters)]
    rows = [left_to_right(printable(row)) for row in wrapped]
    widths = text_widths(rows, size)
    return _stack(
        [
            Scene(width, size * 1.3, [Label(row, width / 2, size * 0.65, width, size=size)])
            for row, width in zip(rows, widths, strict=True)
        ]
    )


def _stack(scenes: Sequence[Scene], gap: float = 0.0) -> Scene:
    width = max((scene.width for scene in scenes), default=0.0)
    tops = accumulate((scene.height + gap for scene in scenes), initial=0.0)
    return combine(
        [(scene, ((width - scene.width) / 2, top)) for scene, top in zip(scenes, tops, strict=False)]
    )
