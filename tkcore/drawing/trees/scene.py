"""A picture as placed labels and lines. Units are points, and y grows downwards."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from tkcore.drawing.trees.diagram import Highlight, Role

Point = tuple[float, float]
Align = Literal["left", "centre", "right"]

FONT_SIZE = 14.0
SMALL_SIZE = 11.0
LABEL_HEIGHT = 20.0


class Label(NamedTuple):
    """Text in a box centred on (x, y)."""

    text: str
    x: float
    y: float
    width: float
    role: Role = "category"
    highlight: Highlight | None = None
    marked: bool = False
    size: float = FONT_SIZE
    align: Align = "centre"


class Line(NamedTuple):
    """Cubic Bézier segments through 4, 7, 10 ... points, with an arrowhead on to `arrow` if given."""

    points: tuple[Point, ...]
    highlight: Highlight | None = None
    dotted: bool = False
    arrow: Point | None = None


class Shape(NamedTuple):
    """Part of a plot, behind the labels. A colour may be "" for none. A circle's point is its centre."""

    kind: Literal["line", "polygon", "circle"]
    points: tuple[Point, ...]
    stroke: str = ""
    fill: str = ""
    width: float = 1.0
    radius: float = 0.0


class Scene(NamedTuple):
    width: float
    height: float
    labels: Sequence[Label]
    lines: Sequence[Line] = ()
    shapes: Sequence[Shape] = ()


def straight(start: Point, end: Point) -> tuple[Point, ...]:
    return (start, start, end, end)


def combine(parts: Sequence[tuple[Scene, Point]]) -> Scene:
    """One scene from several, each with its top left corner at the given point."""
    labels: list[Label] = []
    lines: list[Line] = []
    for scene, (left, top) in parts:
        labels.extend(label._replace(x=label.x + left, y=label.y + top) for label in scene.labels)
        lines.extend(
            line._replace(
                points=tuple((x + left, y + top) for x, y in line.points),
                arrow=line.arrow and (line.arrow[0] + left, line.arrow[1] + top),
            )
            for line in scene.lines
        )
    width = max((left + scene.width for scene, (left, _) in parts), default=0.0)
    height = max((top + scene.height for scene, (_, top) in parts), default=0.0)
    return Scene(width, height, labels, lines)
