import re
import shutil
import subprocess

import pytest

from tests.drawing.awkward import MARKUP, SCRIPTS, flat_diagram
from tkcore.drawing.trees.diagram import fragment_diagram, tree_diagram, with_arcs
from tkcore.drawing.trees.latex import needs_unicode_engine
from tkcore.drawing.trees.render import render, render_sheet
from tkcore.patterns.word_order import Slot


def _has_forest():
    tools = all(map(shutil.which, ["pdflatex", "xelatex", "kpsewhich", "pdftotext", "fc-list"]))
    return tools and subprocess.run(["kpsewhich", "forest.sty"], capture_output=True).returncode == 0


pytestmark = pytest.mark.skipif(not _has_forest(), reason="needs TeX with forest, and poppler")


def compiled(source, engine, folder):
    """The text of the PDF, without its spaces."""
    (folder / "tree.tex").write_bytes(source)
    command = [engine, "-interaction=nonstopmode", "-halt-on-error", "tree.tex"]
    run = subprocess.run(command, cwd=folder, capture_output=True, timeout=120)
    assert run.returncode == 0, run.stdout.decode(errors="replace")[-1500:]
    printed = subprocess.run(["pdftotext", "-raw", "tree.pdf", "-"], cwd=folder, capture_output=True)
    return "".join(printed.stdout.decode().split())


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_a_sheet_prints_markup_as_text(engine, tmp_path):
    native = "".join(c for c in map(chr, range(0xA1, 0x2200)) if not needs_unicode_engine(c))
    sheet = [
        ("[1] \\input{x} 100%\n[2]\n\n*", flat_diagram(MARKUP)),
        (native, flat_diagram([*SCRIPTS, "\u0301a", "\x00", "\u0378"])),
        ("", fragment_diagram("(a (b) (c d))", gapped=True)),
        ("", tree_diagram("(S (A x) (B y))", highlight={1: "for", 3: "against", 4: "match"})),
    ]
    text = compiled(render_sheet(sheet, "forest", "R&D #1 中"), engine, tmp_path)
    assert [word for word in [*MARKUP, "R&D#1", "\\input{x}100%"] if word not in text] == []
    assert ("[U+4E2D][U+6587]" in text) == (engine == "pdflatex")


@pytest.mark.parametrize(
    "tree", ["(A " * 500 + "x" + ")" * 500, "(S " + "السلام " * 500 + ")"], ids=["deep", "wide"]
)
def test_a_tree_too_big_for_tex_compiles_and_says_what_is_left_out(tree, tmp_path):
    assert "more" in compiled(render(tree_diagram(tree), "forest"), "pdflatex", tmp_path)


def test_xelatex_sets_each_script_in_a_font_that_has_it(tmp_path):
    fonts = subprocess.run(["fc-list", ":", "family"], capture_output=True, text=True).stdout
    if not all(font in fonts for font in ("Noto Serif CJK", "Noto Naskh Arabic", "Noto Serif Devanagari")):
        pytest.skip("needs the Noto fonts")
    words = [*SCRIPTS, "ภาษา", "தமிழ்", "ქართული", "ʃəŋ", "Việt"]
    sheet = render_sheet([("אחת שתיים 12", flat_diagram(words))], "forest")
    text = compiled(sheet, "xelatex", tmp_path)
    log = (tmp_path / "tree.log").read_text(encoding="utf-8", errors="replace")
    assert re.findall("Missing character.*|No font for.*", log) == []
    assert [
        word for word in ("中文", "λόγος", "слово", "ひらがな", "한국어", "ქართული") if word not in text
    ] == []

    boxes = subprocess.run(["pdftotext", "-bbox", "tree.pdf", "-"], cwd=tmp_path, capture_output=True).stdout
    placed = re.findall(r'<word xMin="([\d.]+)"[^>]*>([^<]*)', boxes.decode())
    left = {"".join(sorted(word)): float(x) for x, word in placed}
    first, second, number = (left["".join(sorted(word))] for word in ("אחת", "שתיים", "12"))
    assert second < first < number


def test_a_dependency_fragment_compiles_with_markup_as_text(tmp_path):
    slots = [Slot("50%", "A&B", "x_y", 1, is_settled=False), Slot("", "", "root", -1, mark="ARG")]
    sheet = [("", with_arcs(fragment_diagram("(a (b))", gapped=gapped), slots)) for gapped in (False, True)]
    text = compiled(render_sheet(sheet, "forest"), "pdflatex", tmp_path)
    assert [text.count(part) for part in ("50%", "A&B", "x_y", "root")] == [2] * 4
