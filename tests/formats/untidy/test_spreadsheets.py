"""Tables as people keep them."""

import io

import openpyxl
import pytest

import tkcore
from tests.formats.samples import TREES, read, trees, workbook
from tkcore.formats.files.sources import Upload

A, B = TREES


def test_a_merged_cell_holds_for_all_its_rows():
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["Birds"], ["tree", "label"], [A, "x"], [B], [], [A, "y"], [B], [A]):
        book.active.append(row)
    for cells in ("A1:B1", "B3:B5", "B6:B7", "F1:F3"):
        book.active.merge_cells(cells)
    book.save(data)
    bank = tkcore.read(Upload("birds.xlsx", data.getvalue()))
    assert (bank.labels, [skipped.line for skipped in bank.skipped]) == (["x", "x", "y", "y"], [8])


@pytest.mark.parametrize(
    "first",
    [
        *(
            "z\tCould not parse",
            "z\tSENTENCE_SKIPPED_OR_UNPARSABLE",
            "z\tTimeoutError",
            "z\t???",
            "z\t#VALUE!",
        ),
        *("z\tS (N a))", "z\tWhy do owls nap?", "x\toops"),
    ],
)
def test_a_broken_first_row_is_no_header(first):
    bank = tkcore.read(Upload("t", f"{first}\nx\t{A}\ny\t{B}\n".encode()))
    assert (bank.labels, [skipped.line for skipped in bank.skipped]) == (["x", "y"], [1])


@pytest.mark.parametrize("header", ["kind\toutput", "0\t1", "kind\tTree (blank if it failed)", "0\tparse"])
def test_an_unusual_header_is_still_one(header):
    corpus = read(f"{header}\n0\t{A}\n1\t{B}\n")
    assert (trees(corpus), corpus.skipped) == (TREES, [])
    assert list(corpus.sentences[0].metadata) == header.split("\t")[:1]


def test_a_skip_names_its_sheet_and_row():
    rows = [["tree"], [A], [A[:-1]], [B]]
    assert [skipped.reason.partition(":")[0] for skipped in read(workbook(old=rows, new=rows)).skipped] == [
        "sheet “old”, row 3",
        "sheet “new”, row 3",
    ]


def test_a_skip_names_the_row_where_trees_run_over_lines():
    spread = A.replace(" (VP", "\n  (VP")
    [skipped] = read(f'label,tree\nx,"{spread}"\ny,"{spread[:-1]}"\nx,"{spread}"\n').skipped
    assert str(skipped).startswith("corpus, line 4: row 3: unbalanced")
    assert str(skipped).count("row") == 1
