import csv
import io

import pandas as pd
import pytest

from tkcore.drawing.tables import safe_file_name, to_csv, to_r_csv


def rows(frame):
    data = to_csv(frame)
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_text_is_never_a_formula_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=name": ["=1+1", "-LRB-", " @a", '中,"\nالسلام'], "weight": [-1.5, 2, None, 0]})
    assert rows(frame) == [
        ["'=name", "weight"],
        ["'=1+1", "-1.5"],
        ["'-LRB-", "2.0"],
        ["' @a", ""],
        ['中,"\nالسلام', "0.0"],
    ]


def test_text_that_is_a_number_is_written_as_one():
    assert rows(pd.DataFrame({"n": ["-18", "+1.5", "-1+1"]}))[1:] == [["-18"], ["+1.5"], ["'-1+1"]]


def test_the_table_for_r_guards_whatever_could_compute_or_call():
    texts = ["=A1", "-1+1", "+SUM(A1)", "@SUM(A1)", "-cmd|x!A0", "+[a.xlsx]b", " +wh", "＝A1"]
    assert to_r_csv(pd.DataFrame({"a": texts})).decode().splitlines()[1:] == [f"'{each}" for each in texts]


def test_a_table_without_rows_keeps_its_header():
    assert rows(pd.DataFrame(columns=["a", "a"])) == [["a", "a"]]


def test_whole_numbers_stay_whole_and_words_are_joined():
    assert rows(pd.DataFrame({"n": [3], "words": [("a", "b")]}, index=[7])) == [["n", "words"], ["3", "a b"]]


def test_an_index_of_names_is_kept():
    assert rows(pd.DataFrame([[1]], index=["+a"], columns=["+a"]))[1] == ["'+a", "1"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../a/b:c\\d", "a-b-c-d"),
        ("中文 हिन्दी", "中文-हिन्दी"),
        ("*?", "untitled"),
        ("NUL", "NUL_"),
        ("中" * 99, "中" * 40),
    ],
)
def test_file_names_are_safe_everywhere(text, name):
    assert safe_file_name(text) == name
