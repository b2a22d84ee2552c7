"""Exports and workbooks as a real spreadsheet program reads and writes them."""

import shutil
import subprocess

import openpyxl
import pandas as pd
import pytest

import tkcore
from tests.drawing.awkward import SCRIPTS
from tkcore.drawing.tables import to_csv, to_r_csv

OFFICE = shutil.which("soffice") or shutil.which("libreoffice")
FORMULAS = ["=1+1", "+1+1", "-LRB-", "@SUM(1)", " =1+1", "\t=1+1", '=CONCAT("a","b")']
WORDS = [*SCRIPTS, 'a,"b"', "a;=1+1", "two\nlines"]
CORPUS = pd.DataFrame(
    {"century": [1800, 1900] * 4, "tree": [f"(S (N {word}) (V runs))" for word in SCRIPTS]},
)

pytestmark = pytest.mark.skipif(not OFFICE, reason="needs LibreOffice Calc")


@pytest.fixture(scope="module")
def workbooks(tmp_path_factory):
    """The folder in which LibreOffice has opened each CSV file and saved it as a workbook."""
    folder = tmp_path_factory.mktemp("office")
    files = {
        "export.csv": to_csv(pd.DataFrame({"=text": FORMULAS + WORDS, "weight": -1.5})),
        "for_r.csv": to_r_csv(pd.DataFrame({"text": [*FORMULAS, "+wh", "-SUM(1)"], "offset": "-18"})),
        "unguarded.csv": b"=1+1\r\n",
        "corpus.csv": to_csv(CORPUS),
        "computed.csv": b'class,tree\r\n=1900+1,"=""(S ""&""(N a))"""\r\n=1900+2,(S (N b))\r\n',
    }
    for name, data in files.items():
        (folder / name).write_bytes(data)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    commas_quotes_utf8 = "--infilter=CSV:44,34,76"
    command = [OFFICE, profile, "--headless", commas_quotes_utf8, "--convert-to", "xlsx", *files]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=180)
    return folder


def test_exported_text_is_never_run_and_numbers_stay_numbers(workbooks):
    assert openpyxl.load_workbook(workbooks / "unguarded.xlsx").active["A1"].data_type == "f"
    texts, weights = openpyxl.load_workbook(workbooks / "export.xlsx").active.columns
    assert {cell.data_type for cell in texts} == {"s"}
    assert [cell.value.removeprefix("'") for cell in texts] == ["=text", *FORMULAS, *WORDS]
    assert {cell.value for cell in weights[1:]} == {-1.5}


def test_the_table_for_r_runs_no_formula_either(workbooks):
    texts, offsets = openpyxl.load_workbook(workbooks / "for_r.xlsx").active.columns
    assert {cell.data_type for cell in texts} == {"s"}
    assert {cell.value for cell in offsets[1:]} == {-18}


def test_a_workbook_that_libreoffice_saved_is_read(workbooks):
    bank = tkcore.read(workbooks / "corpus.xlsx", label="century")
    assert list(bank.labels) == ["1800", "1900"] * 4
    assert list(map(str, bank.trees)) == list(CORPUS["tree"])


def test_formulas_in_a_workbook_are_read_as_their_values(workbooks):
    bank = tkcore.read(workbooks / "computed.xlsx", label="class")
    assert list(bank.labels) == ["1901", "1902"]
    assert list(map(str, bank.trees)) == ["(S (N a))", "(S (N b))"]
