import shlex
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

import tkcore
from tests.numbers.texts import table
from tkcore.cli.main import main
from tkcore.formats.files.sources import Upload

SAMPLE = tkcore.SAMPLE.read_text("utf-8").splitlines(keepends=True)
STUDIES = {
    "classes": (
        {
            "label": "class",
            "tree": ["constituency", "dependency"],
            "view": "lower",
            "rename": {"ABBR": "-it's-", "HUM": "a=b"},
        }
        | {"drop": ["NUM"], "where": {"class": ["ABBR", "HUM", "LOC", "NUM"]}},
        {"kernel": "sst+pt:2:0.5", "lam": 0.3, "C": {"a=b": 2.5}, "L": 5, "test": "more.tsv"},
    ),
    "number": (
        {"label": "year", "document": "doc", "numeric": True, "where": {"year": (1300, None)}},
        {"folds": 2, "epsilon": 0.3, "by_document": False, "seed": 3},
    ),
    "variants": (
        {
            "variants": {
                "what": "WHNP < (WDT < What) < /^NN/=noun",
                "which": "WHNP < (WDT < Which) < /^NN/=noun",
            }
        },
        {"holdout": 0.4, "vector": "none", "features": "counts"},
    ),
    "ranges": (
        {"label": "year", "bins": [1500.5], "max_per_document": 90},
        {"kernel": "pt", "splits": 2, "sample": 30},
    ),
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my questions.tsv").write_text("".join(SAMPLE[:120]), "utf-8")
    Path("more.tsv").write_text("".join([SAMPLE[0], *SAMPLE[120:160]]), "utf-8")
    Path("texts.tsv").write_text(table(range(1200, 2000, 100)))


def made(name, **changes):
    reading, training = STUDIES[name]
    file = "texts.tsv" if reading.get("label") == "year" else "my questions.tsv"
    return tkcore.train(tkcore.read(file, **reading), **training | changes)


def from_python(study, **options):
    names = {}
    exec(study.python(**options).rpartition("print(")[0], names)
    return names["study"]


def assert_same(again, study):
    assert again.settings == study.settings
    assert again.bank.options == study.bank.options
    assert again.model.predictions == study.model.predictions


@pytest.mark.parametrize("name", STUDIES)
def test_the_command_and_the_python_make_the_same_study(name):
    study = made(name)
    assert_same(from_python(study), study)
    train, findings = (shlex.split(line) for line in study.command().splitlines() if line[0] != "#")
    assert main(train[1:]) == 0
    assert_same(tkcore.load_study(findings[2]), study)


def test_a_study_without_a_model_is_made_again_with_its_controls(capsys):
    reading = {"label": "year", "numeric": True, "document": "doc", "where": ["year=1300..", "year=..1800"]}
    bank = tkcore.read("texts.tsv", format="table", **reading)
    study = tkcore.Study(bank).with_controls(length=False)
    assert from_python(study).model is None
    assert from_python(study).bank.options == bank.options
    assert "findings(length=False)" in study.python()
    [line] = (shlex.split(line) for line in study.command().splitlines() if line[0] != "#")
    assert main([*line[1:], "--save", "again.study"]) == 0
    again = tkcore.load_study("again.study")
    assert (again.bank.options, again.bank.ids, again.work.controls) == (bank.options, study.bank.ids, ())


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@pytest.mark.parametrize("name", ["two words", "it's", 'say "so"', "$HOME", "`x`", "a\\ b", "<*>"])
def test_a_shell_passes_on_every_name_as_it_is(name):
    bank = tkcore.read("my questions.tsv", label="class", rename={"HUM": name})
    script = 'tkcore() { printf "%s\\n" "$@"; }\n' + tkcore.Study(bank).command()
    words = subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout
    assert words.splitlines()[-2:] == ["--rename", f"HUM={name}"]
    assert 'findings "my questions.tsv"' in script


def test_a_kernel_that_flags_cannot_say_is_given_in_python():
    study = made(
        "ranges", kernel=tkcore.KernelSum([tkcore.TreeKernel("sst", lam=0.2), tkcore.TreeKernel("pt")])
    )
    assert_same(from_python(study), study)
    assert "Use the Python" in study.command()
    assert "findings(control=['doc'])" in study.python(control="Doc")


def texts(count):
    """A file for each year, by name."""
    years = range(1200, 1200 + 100 * count, 100)
    return {f"{year}.tsv": table([year], seed=year, size=6, name=str(year)) for year in years}


def write(folder, files):
    Path(folder).mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        Path(folder, name).write_text(text)
    return [Path(folder, name).resolve() for name in files]


def command_that_reads_the_same(paths, test=None, **reading):
    study = tkcore.train(tkcore.read(paths, **{"label": "year"} | reading), test, L=2)
    names = {}
    exec(study.python().rpartition("study = ")[0], names)
    bank = study.analysis.parts.given
    assert (names["bank"].trees, names["bank"].labels) == (bank.trees, bank.labels)
    return study.command()


def test_files_from_one_folder_are_not_taken_for_the_whole_folder():
    paths = write("data", texts(9))
    assert "data/1900.tsv --test data/2000.tsv" in command_that_reads_the_same(
        paths[:8], paths[8], numeric=True
    )
    assert "tkcore train data --label" in command_that_reads_the_same(Path("data").resolve(), numeric=True)


@pytest.mark.parametrize("count", [1, 8])
def test_an_archive_is_named_and_not_what_it_holds(count):
    with zipfile.ZipFile("texts.zip", "w") as archive:
        for number in range(count):
            archive.writestr(f"inner/{number}.tsv", table([1200, 1900], size=6, name=f"{number}-"))
    assert "tkcore train texts.zip " in command_that_reads_the_same(Path("texts.zip").resolve())


@pytest.mark.parametrize("count", [2, 8])
def test_a_table_of_labels_that_lay_among_the_files_is_named(count):
    files = texts(count)
    labels = "file,hand\n" + "".join(f"{name},{'ab'[at % 2]}\n" for at, name in enumerate(files))
    write("data", files | {"hands.csv": labels})
    write(".", {"hands.csv": labels})
    assert "Put a copy of 'hands.csv'" in command_that_reads_the_same("data", label="hand")


def test_uploads_keep_their_order_and_do_without_the_file_of_a_dropped_class():
    files = texts(8)
    write(".", files)
    uploads = [Upload(name, files[name].encode()) for name in reversed(files)]
    command_that_reads_the_same(uploads, label="file", rename={"1900": "late"}, drop=["late"])
