"""No command writes over what it reads, or says that it wrote what it did not."""

import argparse
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tkcore import SAMPLE
from tkcore.cli.main import build_parser
from tkcore.cli.shared.destination import INPUTS, OUTPUTS

TREES = "".join(f"(S (NP (N w{number})) (VP (V runs)))\n" for number in range(12))
REFUSAL = "one of the files to read"


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("c/news/a.ptb", "c/travel/b.ptb", "test/news/t.ptb", "outside/o.ptb"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(TREES.replace("runs", Path(name).stem))
    Path("mine.csv").write_text("kind,pattern,replacement\ntag,N,NOUN\n")
    Path("labels.csv").write_text("file,class\na,x\nb,y\n")
    with zipfile.ZipFile("c.zip", "w") as archive:
        archive.write("c/news/a.ptb")
    Path("link.ptb").symlink_to("c/news/a.ptb")
    Path("c/linked").symlink_to(tmp_path / "outside")
    os.link("c/news/a.ptb", "hard.ptb")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("force", [[], ["--force"]])
@pytest.mark.parametrize(
    "line",
    [
        "train c --out c/news/a.ptb",
        "train c --out c/travel/../news/a.ptb",
        "train c --out c/missing/../news/a.ptb",
        "train c --out link.ptb",
        "train c --out hard.ptb",
        "train c --out outside/o.ptb",
        "train link.ptb --out c/news/a.ptb",
        "train ~/c --out c/news/a.ptb",
        "train c/*/*.ptb --out c/news/a.ptb",
        "train c.zip --out c.zip",
        "train nothing c --out c/news/a.ptb",
        "train c --test test --out test/news/t.ptb",
        "train c --replacements mine.csv --out mine.csv",
        "train c --label-table labels.csv --out ./labels.csv",
        "report mine.csv --out c/../mine.csv",
        "fragments mine.csv --out mine.csv",
        "findings mine.csv --out mine.csv",
        "findings c --out c/news/a.ptb",
        "findings c --save c/news/a.ptb",
        "findings c --test test --replacements mine.csv --out mine.csv",
        "trend c NP --out c/travel/b.ptb",
        "trend mine.csv NP --out mine.csv",
    ],
)
def test_what_is_read_is_never_written_over(command, files, line, force):
    before = contents()
    outcome = command(*line.split(), *force)
    assert outcome.status == 1 and REFUSAL in outcome.err
    assert contents() == before


def test_a_study_in_the_corpus_folder_can_be_made_anew_but_not_replaced_by_its_own_report(command, files):
    train = ["train", "c/", "--label", "folder", "--by-tree", "--out", "c/c.study", "--force"]
    assert [command(*train).status, command(*train).status] == [0, 0]
    assert REFUSAL in command("report", "c/c.study", "--out", "c/c.study", "--force").err


def test_a_list_is_not_written_over_the_study_that_was_just_saved(command, files):
    outcome = command("findings", "c", "--save", "new", "--out", "./new", "--force")
    assert outcome.status == 1 and "two names" in outcome.err


def test_the_guard_knows_every_argument_that_names_a_file():
    [commands] = (each for each in build_parser()._actions if isinstance(each, argparse._SubParsersAction))
    actions = [action for parser in commands.choices.values() for action in parser._actions]
    files = {each.dest for each in actions if any(map(str(each.metavar).count, ("PATH", "FILE", "STUDY")))}
    assert files - {*INPUTS} == {*OUTPUTS}


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize(
    ("unbuffered", "arguments"),
    [
        ("1", ["search", "NP", SAMPLE, "--csv"]),
        ("", ["search", "NP", SAMPLE]),
        ("1", ["--help"]),
        ("", ["--help"]),
    ],
)
def test_output_that_is_cut_short_is_an_error(tmp_path, unbuffered, arguments):
    """The file may grow by only 100 bytes, as on a disk that is nearly full."""
    import resource

    limit = 1 << 26
    with (tmp_path / "out").open("wb") as out:
        out.seek(limit - 100)
        finished = subprocess.run(
            [sys.executable, "-m", "tkcore", *arguments],
            stdout=out,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )
    assert (finished.returncode, finished.stderr) == (1, "tkcore: error: File too large\n")
