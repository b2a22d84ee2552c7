"""`tkcore inspect`, and the label sources that it and the Data page offer."""

import json

import pytest

import tkcore
from tkcore.cli.main import main
from tkcore.common.locations import SAMPLE

TREE = "(S (NP (NN otter)) (VP (VBZ swims)))\n"
NAMES = ("C_news_1150_a", "C_news_1420_b", "C_trip_1810_c", "C_trip_1990_d")


def inspect(capsys, *arguments):
    assert main(["inspect", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_every_source_found_gives_its_classes_when_named(write, capsys):
    folder = write({f"{name}.ptb": TREE * 3 for name in NAMES})
    sources = inspect(capsys, folder)["label_sources"]
    assert {"news": 6, "trip": 6} in [source["classes"] for source in sources if source["by_document"]]
    assert dict.fromkeys(("1150", "1420", "1810", "1990"), 3) in [source["classes"] for source in sources]
    for source in sources:
        assert set(tkcore.read(folder, source["label"]).labels) == set(source["classes"])


def test_class_edits_and_skips_on_the_command_line(write, capsys):
    folder = write({f"{name}.ptb": TREE * 3 + "(S (NP (NN cut)\n" for name in NAMES})
    flags = [
        "--label",
        r"_(\d+)_",
        "--bins",
        "1400,1900",
        "--rename",
        "from 1900=new",
        "--drop",
        "before 1400",
    ]
    report = inspect(capsys, folder, *flags, "--max-per-document", 2)
    assert (report["trees"], report["classes"], report["documents"]) == (
        6,
        {"from 1400 to 1899": 4, "new": 2},
        3,
    )
    assert [skipped["line"] for skipped in report["skipped"]] == [4] * 4


def test_the_plain_report(capsys):
    assert main(["inspect", str(SAMPLE), "--tree", "dependency"]) == 0
    printed = capsys.readouterr().out
    for expected in ("655 dependency trees", "ABBR", '--label "class"', "Skipped: 0"):
        assert expected in printed


@pytest.mark.parametrize(("path", "classes"), [("gum/const", 15), ("ud_ewt/en_ewt-ud-dev.conllu", 5)])
def test_the_first_source_of_a_real_corpus_is_its_genre(corpora, capsys, path, classes):
    assert len(inspect(capsys, corpora / path)["label_sources"][0]["classes"]) == classes
