from typing import NamedTuple

import pytest

from tkcore import SAMPLE
from tkcore.cli.main import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Run `tkcore` with these arguments, in this process."""

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as exit:
            status = exit.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def questions(tmp_path_factory):
    """A folder with the sample's first 120 questions as train.tsv, and the next 40 as test.tsv."""
    folder = tmp_path_factory.mktemp("questions")
    header, *rows = SAMPLE.read_text("utf-8").splitlines(keepends=True)
    (folder / "train.tsv").write_text("".join([header, *rows[:120]]), "utf-8")
    (folder / "test.tsv").write_text("".join([header, *rows[120:160]]), "utf-8")
    return folder
