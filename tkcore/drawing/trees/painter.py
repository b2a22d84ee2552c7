"""Paint a scene with the Graphviz inside pygraphviz's wheel, every position pinned."""

import html
import math
import os
import re
import tempfile
import threading
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import IO, NamedTuple

import graphviz
import pygraphviz

from tkcore.drawing.palette import DARK, LIGHT, Palette
from tkcore.drawing.trees.scene import FONT_SIZE, LABEL_HEIGHT, Label, Line, Point, Scene, Shape
from tkcore.drawing.trees.scripts import has_italics


class _Fonts(NamedTuple):
    upright: str
    italic: str


_PANGO_FONTS = _Fonts("Times New Roman,", "Times New Roman, Italic")
# The wheels for macOS draw with Quartz, which knows a font by its PostScript name.
_QUARTZ_FONTS = _Fonts("TimesNewRomanPSMT", "TimesNewRomanPS-ItalicMT")
_SVG_FONTS = "font-family=\"'Times New Roman',Times,'Liberation Serif',serif\""
_CORNER = {"style": "invis", "width": "0.01", "height": "0.01"}
_LINE_ENDS = {"left": "\\l", "centre": "", "right": "\\r"}
_POINTS_PER_INCH = 72
MARGIN = 4.0
_PNG_DPI = 300
_LONGEST_PNG_SIDE, _MOST_PNG_PIXELS = 30_000, 40e6
_LONGEST_PDF_SIDE = 14_000  # Acrobat opens no page over 200 inches.
_MOST_REMEMBERED_WIDTHS = 100_000
_STDERR = 2
# The wheel's old Fontconfig complains of newer systems' settings, and Graphviz of a renderer that it lacks.
_HARMLESS = (b"Fontconfig warning", b'"svg:cairo" not recognized')

# Graphviz keeps its parser and its fonts in global variables.
_LOCK = threading.RLock()
_widths: dict[str, float] = {}


def paint(scene: Scene, format: str, *, dark: bool = False, light: Palette = LIGHT) -> bytes:
    """`format` is svg, pdf or png. An SVG is transparent and keeps its text as text."""
    palette = DARK if dark else light
    graph = _graph(bgcolor="transparent" if format == "svg" else palette.paper, **_scale(scene, format))
    if scene.shapes:
        # Graphviz would move the labels to the origin, and leave the background where it is.
        graph.attr(notranslate="true")
    # Two invisible corners fix the picture's bounds, and every line nominally joins them.
    for name, corner in (("start", (0.0, 0.0)), ("end", (scene.width, scene.height))):
        graph.node(name, "", pos=_position(corner), fontname=_fonts().upright, **_CORNER)
    for number, label in enumerate(scene.labels):
        graph.node(
            str(number), _literal(label.text) + _LINE_ENDS[label.align], **_label_style(label, palette)
        )
    for line in scene.lines:
        graph.edge("start", "end", **_line_style(line, palette))
    picture = _run(graph, format, " ".join(map(_drawing, scene.shapes)))
    return _tidy(picture.decode()).encode() if format == "svg" else picture


def text_widths(texts: Sequence[str], size: float = FONT_SIZE) -> list[float]:
    """Widths in the fonts that will draw them, upright or italic, whichever is wider."""
    with _LOCK:
        if len(_widths) > _MOST_REMEMBERED_WIDTHS:
            _widths.clear()
        if new := list(set(texts) - _widths.keys()):
            upright, italic = (_measure(new, font) for font in _fonts())
            _widths.update(zip(new, map(max, upright, italic), strict=True))
        return [_widths[text] * size / FONT_SIZE for text in texts]


def _measure(texts: Sequence[str], font: str) -> list[float]:
    rows = [row.split() for row in _run(_specimen(texts, font), "plain").split(b"\n")]
    inches = {int(row[1]): float(row[4]) for row in rows[1 : len(texts) + 1]}
    return [inches[number] * _POINTS_PER_INCH for number in range(len(texts))]


@cache
def can_draw(character: str) -> bool:
    """Whether an installed font has the character. For one that none has, Pango strokes a box."""
    if character.isascii() or unicodedata.category(character) in ("Cf", "Zs"):
        return True
    if _fonts() is _QUARTZ_FONTS:
        # Quartz cannot be asked, but borrows from every font of macOS, which has nearly all scripts.
        return unicodedata.category(character) not in ("Cn", "Co")
    return b"stroke-width" not in _run(_specimen([character], _PANGO_FONTS.upright), "svg:cairo")


def following_theme(svg: str) -> str:
    """Make a light SVG turn dark inside a dark page, even when the theme changes with no redrawing."""
    rules = "".join(
        f'[{part}="{light}"]{{{part}:{dark}}}'
        for light, dark in zip(LIGHT.colours(), DARK.colours(), strict=True)
        for part in ("fill", "stroke")
    )
    # It brings its own paper, so it stays legible in a browser that misjudges the page's theme.
    style = (
        f"svg{{background:{LIGHT.paper}}}"
        f"@media screen and (prefers-color-scheme:dark){{svg{{background:{DARK.paper}}}{rules}}}"
    )
    return svg.replace("</svg>", f"<style>{style}</style></svg>")


def _graph(**attributes: str) -> graphviz.Digraph:
    return graphviz.Digraph(
        graph_attr={"outputorder": "edgesfirst", "pad": _inches(MARGIN), **attributes},
        node_attr={"shape": "box", "fontsize": str(FONT_SIZE), "margin": "0"},
        edge_attr={"arrowsize": "0.55"},
    )


def _specimen(texts: Sequence[str], font: str) -> graphviz.Digraph:
    graph = _graph(bgcolor="transparent")
    for number, text in enumerate(texts):
        graph.node(str(number), _literal(text), shape="plain", fontname=font, pos="0,0")
    return graph


def _run(graph: graphviz.Digraph, format: str, background: str = "") -> bytes:
    with _LOCK:
        loaded = pygraphviz.AGraph(string=graph.source)
        try:
            if background:  # It may be longer than any text that Graphviz's parser takes.
                loaded.graph_attr["_background"] = background
            return loaded.draw(format=format, prog="nop2")
        finally:
            loaded.close()


@cache
def _fonts() -> _Fonts:
    """Found by the first drawing of all, which also loads the fonts."""
    with _LOCK, _without_harmless_complaints():
        try:
            _run(_specimen(["a"], _PANGO_FONTS.upright), "svg:cairo")
        except (TypeError, ValueError):  # pygraphviz raises either for a missing renderer.
            return _QUARTZ_FONTS
    return _PANGO_FONTS


@contextmanager
def _without_harmless_complaints() -> Iterator[None]:
    """Filter what C code writes to the standard error stream, if there is one."""
    with ExitStack() as stack:
        with suppress(OSError):
            caught = stack.enter_context(tempfile.TemporaryFile())
            stderr = stack.enter_context(os.fdopen(os.dup(_STDERR), "wb"))
            stack.callback(_pass_on, caught, stderr)
            os.dup2(caught.fileno(), _STDERR)
        yield


def _pass_on(caught: IO[bytes], stderr: IO[bytes]) -> None:
    os.dup2(stderr.fileno(), _STDERR)
    caught.seek(0)
    stderr.writelines(line for line in caught if not any(complaint in line for complaint in _HARMLESS))


def _literal(text: str) -> str:
    # Graphviz reads backslash escapes and entities in a label, and takes <...> for markup.
    return html.escape(text).replace("\\", "\\\\")


def _inches(points: float) -> str:
    return f"{points / _POINTS_PER_INCH:.4f}"


def _position(point: Point) -> str:
    return f"{point[0]:.2f},{-point[1]:.2f}"


def _scale(scene: Scene, format: str) -> dict[str, str]:
    width, height = ((side + 2 * MARGIN) / _POINTS_PER_INCH for side in (scene.width, scene.height))
    if format == "png":
        fitting = min(_LONGEST_PNG_SIDE / max(width, height), math.sqrt(_MOST_PNG_PIXELS / width / height))
        return {"dpi": f"{min(_PNG_DPI, fitting):.2f}"}
    return {"size": _inches(_LONGEST_PDF_SIDE), "margin": "0"} if format == "pdf" else {}


def _label_style(label: Label, palette: Palette) -> dict[str, str]:
    styles = ["rounded"]
    outline = "transparent"
    if label.role == "open":
        styles.append("dashed")
        outline = palette.faint
    if label.highlight:
        styles.append("filled")
    colours = {"word": palette.word, "hidden": palette.faint, "gap": palette.faint}
    is_italic = label.role in ("word", "hidden") and has_italics(label.text)
    style = {
        "pos": _position((label.x, label.y)),
        "width": _inches(label.width),
        "height": _inches(LABEL_HEIGHT),
        "fixedsize": "shape",
        "fontname": _fonts().italic if is_italic else _fonts().upright,
        "fontsize": str(label.size),
        "fontcolor": colours.get(label.role, palette.ink),
        "class": " ".join(filter(None, [label.role, label.highlight, "marked" if label.marked else None])),
    }
    if outline == "transparent" and not label.highlight and not label.marked:
        return style | {"shape": "none"}
    return style | {
        "style": ",".join(styles),
        "color": palette.marked if label.marked else outline,
        "penwidth": "2" if label.marked else "0.8",
        "fillcolor": palette.fills.get(label.highlight or "", "transparent"),
    }


def _line_style(line: Line, palette: Palette) -> dict[str, str]:
    tip = [f"e,{_position(line.arrow)}"] if line.arrow else []
    return {
        "pos": " ".join([*tip, *map(_position, line.points)]),
        "dir": "forward" if line.arrow else "none",
        "color": palette.strokes.get(line.highlight or "", palette.faint if line.dotted else palette.ink),
        "penwidth": "1.8" if line.highlight else "0.8",
        "style": "dotted" if line.dotted else "solid",
    }


def _drawing(shape: Shape) -> str:
    """In Graphviz's xdot language, where a capital letter fills a shape and a text follows its length."""
    pen = {"S": f"setlinewidth({shape.width})", "c": shape.stroke or "transparent", "C": shape.fill}
    settings = " ".join(f"{letter} {len(text)} -{text}" for letter, text in pen.items() if text)
    places = " ".join(_position(point).replace(",", " ") for point in shape.points)
    if shape.kind == "circle":
        return f"{settings} {'E' if shape.fill else 'e'} {places} {shape.radius:.2f} {shape.radius:.2f}"
    letter = "L" if shape.kind == "line" else "P" if shape.fill else "p"
    return f"{settings} {letter} {len(shape.points)} {places}"


def _tidy(svg: str) -> str:
    """Fit to stand inside a page: no preamble, clashing ids or node numbers as tooltips, and web fonts."""
    svg = re.sub(r'<!--.*?-->\n?|<title>.*?</title>\n?|(?<=<g) id="[^"]*"', "", svg[svg.index("<svg") :])
    svg = svg.replace(f'font-family="{_fonts().italic}"', _SVG_FONTS + ' font-style="italic"')
    return svg.replace(f'font-family="{_fonts().upright}"', _SVG_FONTS)
