"""Printed tables as Word and LaTeX files, and a table to fill in as an Excel workbook."""

from collections.abc import Sequence
from io import BytesIO

import pandas as pd

from tkcore.common.errors import InputError
from tkcore.drawing.paper.printed import INDENT, Printed
from tkcore.drawing.trees.diagram import printable
from tkcore.drawing.trees.latex import latex_document, latex_text

_MOST_COLUMNS, _MOST_CELLS = 40, 5000
_WIDE_COLUMNS = ("id", "before", "left", "match", "right", "after")
_FIT_TO_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"


def word_file(tables: Sequence[Printed], text: Sequence[str] = (), pictures: Sequence[bytes] = ()) -> bytes:
    import docx  # Slow to import.
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Cm, Pt

    document = docx.Document()
    section = document.sections[0]
    section.left_margin = section.right_margin = Cm(2.2)
    for each in map(_fitting, tables):
        document.add_paragraph(printable(each.caption), "Caption")
        table = document.add_table(0, len(each.header), "Light Shading")
        for number, texts in enumerate([each.header, *each.rows]):
            for at, (cell, content) in enumerate(zip(table.add_row().cells, texts, strict=True)):
                paragraph = cell.paragraphs[0]
                run = paragraph.add_run(printable(content.removeprefix(INDENT)))
                run.font.size, run.bold = Pt(9), not number
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if at else WD_ALIGN_PARAGRAPH.LEFT
                paragraph.paragraph_format.left_indent = Cm(0.4 * content.startswith(INDENT))
        widths = [
            3 + max(len(row[at]) for row in [each.header, *each.rows]) for at in range(len(each.header))
        ]
        for column, width in zip(table.columns, widths, strict=True):
            for holder in (column, *column.cells):
                holder.width = Cm(17 * width / max(sum(widths), 90))
        document.add_paragraph().add_run(printable(" ".join(each.notes))).font.size = Pt(9)
    for paragraph_text in text:
        document.add_paragraph(printable(paragraph_text))
    for picture in pictures:
        document.add_picture(BytesIO(picture), width=Cm(12))
    document.save(file := BytesIO())
    return file.getvalue()


def latex_file(tables: Sequence[Printed], text: Sequence[str] = ()) -> bytes:
    """A whole document. Its tables need only booktabs and graphicx, and can be pasted."""
    blocks = []
    for each in map(_fitting, tables):
        # The empty group keeps a [ or * that starts a row from being read as an argument of \\.
        header, *rows = ("{}" + " & ".join(map(_latex, row)) + r" \\" for row in [each.header, *each.rows])
        lines = [
            r"\begin{table}[htbp]\centering",
            rf"\caption{{{_latex(each.caption)}}}\smallskip",
            rf"{_FIT_TO_LINE}{{\begin{{tabular}}{{l{'r' * (len(each.header) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
            r"\end{tabular}}\par\smallskip\raggedright\footnotesize",
            *(rf"{_latex(note)}\par" for note in each.notes),
            r"\end{table}",
        ]
        blocks.append("\n".join(lines))
    opening = "\\documentclass{article}\n\\usepackage{booktabs,graphicx}"
    return latex_document(opening, "\n\n".join([*blocks, *map(_latex, text)])).encode()


def excel_file(table: pd.DataFrame) -> bytes:
    """Texts are stored as texts, so that none is run as a formula or turned into a date."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Hits")
    sheet.freeze_panes = "B2"
    for number, name in enumerate(table, 1):
        sheet.column_dimensions[get_column_letter(number)].width = 32 if name in _WIDE_COLUMNS else 14

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return None if pd.isna(value) else value
        if not value.lstrip().startswith(("=", "#")):
            return printable(value) or None
        made = WriteOnlyCell(sheet, printable(value))
        made.data_type, made.quotePrefix = "s", True
        return made

    for row in (table.columns, *table.itertuples(index=False)):
        sheet.append(list(map(cell, row)))
    book.save(file := BytesIO())
    return file.getvalue()


def _fitting(table: Printed) -> Printed:
    if len(table.header) > _MOST_COLUMNS or len(table.header) * len(table.rows) > _MOST_CELLS:
        raise InputError("this table is too large to print, so save it as CSV")
    return table


def _latex(text: str) -> str:
    indent = r"\quad " * text.startswith(INDENT)
    return indent + "$-$".join(map(latex_text, text.removeprefix(INDENT).split("−")))
