"""The table for R, as R itself reads it."""

import re
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

import tkcore
from tkcore.drawing.tables import to_r_csv

MANUAL = (Path(__file__).parents[2] / "docs/variants.md").read_text("utf-8")
MANUALS_LINES = re.findall(r"^sites(?:\[\])? <- .*", MANUAL, re.MULTILINE)
# For each column its name, its type, and its values as the bytes of their text.
DESCRIBE = """for (name in names(sites)) {
    x <- sites[[name]]
    bytes <- sapply(as.character(x), function(text) paste(charToRaw(text), collapse = ""))
    cat(name, mode(x), ifelse(is.na(x), "missing", bytes), "\\n")
}"""
PLAIN = {
    "offset": ("numeric", [-18, -1, 0, 7]),
    "share": ("numeric", [-0.5, None, 1.25, 2.5]),
    "typed": ("numeric", ["-18", "-1", "3", None]),
    "feature": ("character", ["+wh", "-wh", "-LRB-", "-1"]),
    "words": ("character", ["'s", '- he said, "þú"', "@ann 中文", "two\nlines"]),
}
GUARDED = {
    "formula": ("character", ["=1+1", "-SUM(A1)", " =1", "'=1+1"]),
    "quotes": ("character", ["''", "' so", "'F", "NA"]),
    "id": ("character", ["007", "1.1", "1.10", "123456789012345678"]),
    "sex": ("character", ["F", "F", None, "F"]),
}

pytestmark = pytest.mark.skipif(not shutil.which("Rscript"), reason="needs R")


def read_in_r(columns, lines, folder):
    table = pd.DataFrame({name: values for name, (_, values) in columns.items()})
    (folder / "particles-sites.csv").write_bytes(to_r_csv(table))
    (folder / "read.R").write_text("\n".join([*lines, DESCRIBE]))
    printed = subprocess.run(["Rscript", "read.R"], cwd=folder, capture_output=True, text=True, check=True)
    return {
        name: (mode, [None if each == "missing" else bytes.fromhex(each).decode() for each in values])
        for name, mode, *values in map(str.split, printed.stdout.splitlines())
    }


def as_text(columns):
    return {
        name: (mode, [None if each is None else str(each) for each in values])
        for name, (mode, values) in columns.items()
    }


def test_numbers_and_signed_words_need_only_read_csv(tmp_path):
    line = 'sites <- read.csv("particles-sites.csv", encoding = "UTF-8")'
    assert read_in_r(PLAIN, [line], tmp_path) == as_text(PLAIN)


def test_the_manuals_lines_give_every_value_back(tmp_path):
    assert read_in_r(PLAIN | GUARDED, MANUALS_LINES, tmp_path) == as_text(PLAIN | GUARDED)


def test_a_studys_metadata_is_numeric_where_that_loses_nothing(tmp_path):
    rows = [
        "class,offset,age,feature,speaker,section,rating,tree",
        'a,-18,NA,+wh,007,1.1,"1,5",(S (N owls))',
        "b,-1,4.5,-wh,12,1.10,2,(S (V nap))",
    ]
    (tmp_path / "small.csv").write_text("\n".join(rows))
    sites = tkcore.Study(tkcore.read(tmp_path / "small.csv", label="class")).sites()
    expected = {
        "offset": ("numeric", [-18, -1]),
        "age": ("numeric", [None, 4.5]),
        "rating": ("numeric", [1.5, 2]),
        "feature": ("character", ["+wh", "-wh"]),
        "speaker": ("character", ["007", "12"]),
        "section": ("character", ["1.1", "1.10"]),
    }
    assert (sites["offset"].sum(), sites["age"].sum()) == (-19, 4.5)
    columns = {name: (mode, sites[name]) for name, (mode, _) in expected.items()}
    assert read_in_r(columns, MANUALS_LINES, tmp_path) == as_text(expected)
