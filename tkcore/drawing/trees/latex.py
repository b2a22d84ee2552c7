"""Diagrams as LaTeX documents for the forest or the tikz-dependency package, and for pdfLaTeX or XeLaTeX."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby

from tkcore.drawing.trees.diagram import ANY_WORD, Diagram, Node, printable
from tkcore.drawing.trees.scripts import right_to_left_phrases, script_of
from tkcore.patterns.word_order import Slot

# TeX holds no length over 16,383 points, and forest nests several groups for each level of a tree.
_MOST_NODES, _MOST_DEPTH, _MOST_WIDTH = 400, 60, 16_000

_SPECIALS = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    '"': r"\textquotedbl{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "…": r"\dots{}",
}
# What pdfLaTeX's T1 and TS1 fonts hold: Latin-1, most of Latin Extended-A, and common punctuation.
_IN_EVERY_ENGINE = re.compile("(?![ĦħĸĿŀŉŦŧſ])[ -~\u00a0-\u017fȘșȚț–—‘’‚“”„†‡•…‰‹›€™]")
_EAST_ASIAN_FONTS = ("Noto Serif CJK SC", "Noto Sans CJK SC", "Songti SC", "SimSun")
_FONTS = {
    "Arabic": ("Noto Naskh Arabic", "Amiri", "Geeza Pro", "Arial"),
    "Chinese": _EAST_ASIAN_FONTS,
    "Japanese": ("Noto Serif CJK JP", "Hiragino Mincho ProN", "Yu Mincho", *_EAST_ASIAN_FONTS),
    "Korean": ("Noto Serif CJK KR", "Noto Sans CJK KR", "AppleMyungjo", "Malgun Gothic"),
    "Other": ("DejaVu Sans", "Segoe UI Symbol", "Apple Symbols"),
}
_BROAD_FONTS = ("DejaVu Serif", "Arial Unicode MS", "Times New Roman")
# Scripts whose letters change shape or order, by the names that fontspec knows.
_SHAPED = {
    *("Arabic", "Hebrew", "Syriac", "Thaana", "Devanagari", "Bengali", "Gujarati", "Gurmukhi", "Kannada"),
    *("Malayalam", "Oriya", "Sinhala", "Tamil", "Telugu", "Thai", "Lao", "Khmer", "Myanmar", "Tibetan"),
}
_ROLE_STYLES = {
    "word": r"font=\itshape",
    "open": "draw, dashed, rounded corners",
    "hidden": r"font=\itshape, text=gray, edge=dotted",
    "gap": "text=gray, edge=dotted",
}
_FILLS = {"match": "fill=yellow!40", "for": "fill=blue!15", "against": "fill=orange!30"}
_FIT_TO_PAGE = r"""\newsavebox\cell
\newcommand\fitcell{%
  \ifdim\wd\cell>\linewidth\sbox\cell{\resizebox{\linewidth}{!}{\usebox\cell}}\fi
  \ifdim\dp\cell>.9\textheight\sbox\cell{\resizebox*{!}{.9\textheight}{\usebox\cell}}\fi
  \usebox\cell\hspace{2em plus 1em}}"""


def forest_document(diagram: Diagram) -> str:
    """A page cropped to the tree. Its forest environment needs only the package, and can be pasted."""
    return latex_document(r"\documentclass[border=4pt]{standalone}", _forest(diagram))


def forest_sheet(captioned: Sequence[tuple[str, Diagram]], title: str) -> str:
    cells = [
        "\\sbox\\cell{\\begin{tabular}[t]{@{}c@{}}\n"
        + "".join(f"{{\\footnotesize {latex_text(line)}}}\\\\\n" for line in caption.splitlines())
        + f"{{{_forest(diagram)}}}\n\\end{{tabular}}}}\\fitcell"
        for caption, diagram in captioned
    ]
    opening = "\\documentclass{article}\n\\usepackage[margin=2cm]{geometry}\n\\usepackage{graphicx}\n"
    heading = f"\\noindent{{\\Large {latex_text(title)}}}\\par\\bigskip\\raggedright\\lineskip=2em"
    return latex_document(opening + _FIT_TO_PAGE, "\n".join([heading, *cells]))


def needs_unicode_engine(text: str) -> list[str]:
    """The characters that pdfLaTeX cannot set."""
    return sorted(set(_IN_EVERY_ENGINE.sub("", unicodedata.normalize("NFC", printable(text)))))


def latex_text(text: str) -> str:
    pieces = []
    for script, run in _runs(_with_phrases_joined(unicodedata.normalize("NFC", printable(text)))):
        # A kern keeps -- and ,, from turning into a dash and a quotation mark.
        escaped = re.sub(r"([-,])(?=\1)", r"\1{\\kern0pt}", "".join(_SPECIALS.get(c, c) for c in run))
        escaped = escaped if right_to_left_phrases(run) else escaped.replace("\u00a0", "~")
        pieces.append(f"{{\\treefont{script} {escaped}}}" if script else escaped)
    return "".join(pieces)


def _with_phrases_joined(text: str) -> str:
    """XeTeX runs right to left only within a word, so such a phrase becomes one, with no-break spaces."""
    for start, end in right_to_left_phrases(text):
        text = text[:start] + text[start:end].replace(" ", "\u00a0") + text[end:]
    return text


def _runs(text: str) -> list[tuple[str, str]]:
    """Stretches of one script, "" for the main font. Marks and joiners stay with their letter."""
    scripts: list[str] = []
    for character in text:
        script = "" if _IN_EVERY_ENGINE.match(character) else script_of(character)
        if scripts and unicodedata.category(character) in ("Mn", "Mc", "Cf"):
            script = scripts[-1] = scripts[-1] or script
        elif scripts and character == "\u00a0":
            script = scripts[-1]
        scripts.append(script)
    pairs = groupby(zip(scripts, text, strict=True), key=lambda pair: pair[0])
    return [(script, "".join(character for _, character in run)) for script, run in pairs]


def _fitted(diagram: Diagram) -> Diagram:
    """As much of the diagram as TeX can hold. The picture itself says what is left out."""
    most_nodes = _MOST_NODES
    while _greatest_width(shown := diagram.shortened(most_nodes, _MOST_DEPTH)) > _MOST_WIDTH:
        most_nodes = most_nodes * 3 // 4
    return shown


def _greatest_width(diagram: Diagram) -> int:
    """In points, with every label side by side and foreign characters as code points."""
    labels = [node.label for node in diagram.nodes]
    return sum(8 + 7 * len(label) + 32 * len(_IN_EVERY_ENGINE.sub("", label)) for label in labels)


def _dependency(diagram: Diagram) -> str:
    """For the tikz-dependency package. Where children may be skipped, dots take every other column."""
    slots = diagram.slots
    step = 2 if diagram.skips_children else 1
    between = r" \& \dots \& " if diagram.skips_children else r" \& "
    rows = [between.join(map(_slot_text, slots))]
    if any(slot.caption for slot in slots):
        tags = (rf"{{\scriptsize {_cell_text(slot.caption)}}}" for slot in slots)
        rows.append((r" \&" * step + " ").join(tags))
    lines = [r"\begin{dependency}[text only label, label style={above}]", r"\begin{deptext}[column sep=1em]"]
    lines += [*(rf"  {row} \\" for row in rows), r"\end{deptext}"]
    for place, slot in enumerate(slots):
        column, relation = 1 + step * place, _cell_text(slot.relation)
        if slot.head >= 0:
            style = "" if slot.is_settled else "[edge style=dotted]"
            lines.append(rf"\depedge{style}{{{1 + step * slot.head}}}{{{column}}}{{{relation}}}")
        elif relation:
            lines.append(rf"\deproot[edge unit distance=2.5ex]{{{column}}}{{{relation}}}")
    return "\n".join([*lines, r"\end{dependency}"])


def _cell_text(text: str) -> str:
    """tikz-dependency takes an escaped ampersand for the end of a column."""
    return latex_text(text).replace(r"\&", r"\symbol{38}")


def _slot_text(slot: Slot) -> str:
    text = rf"\textit{{{_cell_text(slot.word)}}}" if slot.word else _cell_text(slot.tag) or f"({ANY_WORD})"
    text = rf"\textbf{{{text}}}" if slot.head < 0 else text
    return rf"\underline{{{text}}}" if slot.mark else f"{{{text}}}"


def _forest(diagram: Diagram) -> str:
    if diagram.slots:
        return _dependency(diagram)
    diagram = _fitted(diagram)
    depths = diagram.shape.depths()
    lines = [
        r"\begin{forest}",
        "for tree={parent anchor=south, child anchor=north, fit=band, inner sep=2pt, s sep=4pt,"
        " text height=1.6ex, text depth=.4ex}",
    ]
    for node, depth, following in zip(diagram.nodes, depths, [*depths[1:], 0], strict=True):
        content = ", ".join([f"{{{latex_text(node.label)}}}", *_options(node)])
        lines.append(f"{'  ' * depth}[{content}{']' * (depth + 1 - following)}")
    return "\n".join([*lines, r"\end{forest}"])


def _options(node: Node) -> list[str]:
    options = [
        _ROLE_STYLES.get(node.role),
        _FILLS.get(node.highlight or ""),
        "draw, very thick, rounded corners" if node.marked else None,
        "no edge" if node.parent >= 0 and not node.has_branch else None,
    ]
    return [option for option in options if option]


def latex_document(opening: str, body: str) -> str:
    scripts = sorted(set(re.findall(r"\{\\treefont([A-Za-z]+) ", body)))
    foreign = needs_unicode_engine(body.replace("\n", " "))
    advice = ["% !TeX program = xelatex", "% pdfLaTeX prints code points for some characters here."]
    lines = [
        *(advice if foreign else []),
        opening,
        r"\usepackage{iftex}",
        r"\ifPDFTeX",
        r"  \usepackage[T1]{fontenc}",
        r"  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}",
        *(rf"  \DeclareUnicodeCharacter{{{ord(c):04X}}}{{{{\tiny[U+{ord(c):04X}]}}}}" for c in foreign),
        *(rf"  \protected\def\treefont{script}{{}}" for script in scripts),
        r"\else",
        r"  \usepackage{fontspec}",
        r"  \tracinglostchars=2",
        *(f"  {_font_choice(script)}" for script in scripts),
        r"\fi",
        r"\usepackage{forest}",
        *([r"\usepackage{tikz-dependency}"] if r"\begin{dependency}" in body else []),
        r"\begin{document}",
        body,
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _font_choice(script: str) -> str:
    """Take the first font that the reader's machine has, from Linux's, macOS's and Windows's."""
    own: Iterable[str] = _FONTS.get(script) or (f"Noto Serif {script}", f"Noto Sans {script}")
    fonts = [*own, "Noto Serif"] if script in ("Latin", "Greek", "Cyrillic") else list(own)
    features = f"[Script={script}]" if script in _SHAPED else ""
    choice = rf"\protected\def\treefont{script}{{}}\PackageWarning{{forest}}{{No font for {script} found}}"
    for font in reversed([*fonts, *_BROAD_FONTS]):
        choice = (
            rf"\IfFontExistsTF{{{font}}}{{\newfontfamily\treefont{script}{{{font}}}{features}}}"
            f"%\n    {{{choice}}}"
        )
    return choice
