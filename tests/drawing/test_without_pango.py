"""Drawing with no Cairo or Pango, as in pygraphviz's wheels for macOS."""

import json
import subprocess
import sys
from pathlib import Path

import pygraphviz
import pytest

PLUGIN = next(Path(pygraphviz.__file__).parents[1].glob("pygraphviz.libs/libgvplugin_pango*"), None)
# Graphviz reads a plugin's list of renderers for each drawing, so an empty list takes them all away.
SCRIPT = r"""
import ctypes, json, sys
import pygraphviz

nothing = ctypes.create_string_buffer(64)
library = (ctypes.c_void_p * 2).in_dll(ctypes.CDLL(sys.argv[1]), "gvplugin_pango_LTX_library")
library[1] = ctypes.addressof(nothing)

fonts, draw = [], pygraphviz.AGraph.draw
def recording(graph, **options):
    picture = draw(graph, **options)
    fonts.extend(node.attr["fontname"] for node in graph.nodes())
    return picture
pygraphviz.AGraph.draw = recording

from tests.drawing.awkward import SCRIPTS, flat_diagram
from tkcore.drawing.trees.render import font_warning, render

diagram = flat_diagram([*SCRIPTS, "…", "ʃ"])
print(json.dumps({
    "warnings": [font_warning([shown], "pdf") for shown in (diagram, flat_diagram(["\u0378"]))],
    "svg": render(diagram).decode(),
    "png": render(diagram, "png")[1:4].decode(),
    "fonts": sorted(set(fonts)),
}))
"""


@pytest.mark.skipif(PLUGIN is None, reason="needs pygraphviz's wheel for Linux")
def test_every_script_is_drawn_in_fonts_that_quartz_knows():
    root = Path(__file__).parents[2]
    run = subprocess.run([sys.executable, "-c", SCRIPT, PLUGIN], cwd=root, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")
    drawn = json.loads(run.stdout)
    assert drawn["warnings"][0] is None
    assert "U+0378" in drawn["warnings"][1]
    assert drawn["fonts"] == ["TimesNewRomanPS-ItalicMT", "TimesNewRomanPSMT"]
    assert "TimesNewRomanPS" not in drawn["svg"]
    assert 'font-style="italic"' in drawn["svg"]
    assert drawn["png"] == "PNG"
