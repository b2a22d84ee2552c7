import io
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from tests.drawing.awkward import MARKUP, SCRIPTS, flat_diagram
from tkcore import InputError
from tkcore.drawing.trees.arcs import arcs_scene, arcs_svg
from tkcore.drawing.trees.diagram import fragment_diagram, tree_diagram
from tkcore.drawing.trees.layout import tree_scene
from tkcore.drawing.trees.painter import paint, text_widths
from tkcore.drawing.trees.render import font_warning, render, render_sheet
from tkcore.drawing.trees.scene import Label, Scene
from tkcore.trees.context import Context
from tkcore.trees.sentence import Span


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg).findall(".//{*}text")]


def test_svg_holds_every_word_as_written_and_in_order():
    assert texts(render(flat_diagram(MARKUP + SCRIPTS))) == ["S", *MARKUP, *SCRIPTS]


def test_characters_that_cannot_be_seen_are_spelt_out():
    assert texts(render(flat_diagram(["a\x00b", "\u200b", "\ud800"]))) == [
        "S",
        "aU+0000b",
        "U+200B",
        "U+D800",
    ]


def test_a_sheet_keeps_its_title_and_captions():
    sheet = render_sheet([("<i>1</i>\n\\n &lt;", fragment_diagram("(A)"))], "svg", "$a$ <b>")
    assert texts(sheet) == ["$a$ <b>", "<i>1</i>", "\\n &lt;", "A"]
    assert texts(render_sheet([], "svg", "Nothing")) == ["Nothing"]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
def test_pdf_holds_its_words_as_text():
    pdf = render(flat_diagram(MARKUP), "pdf")
    printed = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True)
    assert "".join(printed.stdout.decode().split()) == "S" + "".join(MARKUP)


@pytest.mark.parametrize(
    "tree",
    ["(A " * 3000 + "x" + ")" * 3000, "(S " + "(NN word) " * 3000 + ")", f"(S {'x' * 50_000})"],
    ids=len,
)
def test_deep_wide_and_long_trees_make_pictures_that_open(tree):
    diagram = tree_diagram(tree)
    assert texts(render(diagram))[0] == tree[1]
    assert render(diagram, "pdf").startswith(b"%PDF")
    picture = Image.open(io.BytesIO(render(diagram, "png")))
    assert max(picture.size) < 32_768
    assert picture.convert("L").getextrema()[0] < 200


def test_the_dark_theme_has_light_ink():
    diagram = fragment_diagram("(NP (DT) (NN origin))")
    light, dark = (
        Image.open(io.BytesIO(paint(tree_scene(diagram), "png", dark=d))).convert("L") for d in (False, True)
    )
    assert light.getpixel((0, 0)) > 240 > 60 > light.getextrema()[0]
    assert dark.getpixel((0, 0)) < 40 < 200 < dark.getextrema()[1]


def test_threads_draw_what_one_thread_draws():
    diagrams = [flat_diagram([f"word{n}", "中" * (n % 5 + 1)]) for n in range(40)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda diagram: render(diagram, "png"), diagrams))
    assert together == [render(diagram, "png") for diagram in diagrams]


def test_a_character_that_no_font_has_is_warned_of():
    unassigned = [flat_diagram(["\u0378"])]
    for format in ("svg", "pdf", "png", "forest"):
        assert "U+0378" in font_warning(unassigned, format)
        assert font_warning([flat_diagram(MARKUP)], format) is None
    assert "Chinese" in font_warning([], "forest", "中文")


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="svg, pdf, png, forest"):
        render(flat_diagram(["a"]), "gif")


def test_arcs_run_from_head_to_dependent_and_nest():
    words, relations = ("<a>", "cat", "sat", "."), ("det", "nsubj", "root", "a&b")
    context = Context("f", 1, words, None, (2, 3, 0, 2), relations, (Span("E1", 0, 2),))
    assert sorted(texts(arcs_svg(context))) == sorted(words + relations)
    scene = arcs_scene(context, [0, 1])
    boxes = [label for label in scene.labels if label.role == "word"]
    assert [line.arrow[0] for line in scene.lines] == [box.x for box in boxes]
    assert [line.highlight for line in scene.lines] == ["match", None, None, None]
    assert [box.marked for box in boxes] == [True, True, False, False]
    tops = [min(y for _, y in line.points) for line in scene.lines]
    assert tops[2] < tops[3] < tops[1] == tops[0]


def ink(png):
    """Whether each column of pixels holds any."""
    return np.asarray(Image.open(io.BytesIO(png)).convert("L")).min(axis=0) < 128


@pytest.mark.parametrize("name", ["שאלות קצרות", "أسئلة"])
def test_a_caption_reads_left_to_right_after_a_right_to_left_name(name):
    def columns(title):
        return np.trim_zeros(ink(render_sheet([], "png", title)))

    alone, whole = columns(name), columns(f"{name} 12: weight +0.52,")
    assert np.mean(alone == whole[: len(alone)]) > 0.95


def test_a_word_is_no_wider_in_italics_than_it_was_measured():
    word = "тттттттттттттттт"  # In italics it takes the shape of an m.
    drawn = paint(Scene(600, 20, [Label(word, 300, 10, 600, "word")]), "png")
    assert len(np.trim_zeros(ink(drawn))) * 72 / 300 <= text_widths([word])[0] + 2
