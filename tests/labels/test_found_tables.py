"""A table of labels that comes with the trees."""

import pytest

import tkcore
from tests.formats.samples import workbook, zipped
from tkcore.common.errors import InputError
from tkcore.formats.files.sources import Upload

TREES = {"ash.mrg": b"(S (N otters))\n(S (N eels))", "elm.mrg": b"# hand = Q\n(S (N herons))"}
TABLE = b"file,coast\nash,east\nelm,west\n"
LABELS = ["east", "east", "west"]


def uploads(files):
    return [Upload(name, data) for name, data in files.items()]


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        workbook(one=[row.split(",") for row in TABLE.decode().split()]),
        b'{"file": "ash", "coast": "east"}\n{"file": "elm", "coast": "west"}',
    ],
    ids=["csv", "excel", "json"],
)
def test_it_is_recognised_among_uploads_in_an_archive_and_in_a_folder(table, tmp_path):
    files = {"about": table, **TREES}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    for source in (uploads(files), Upload("c.zip", zipped(files)), tmp_path):
        bank = tkcore.read(source)
        assert (bank.labels, bank.skipped) == (LABELS, [])
        assert "taken for a table of labels, with the keys coast" in bank.warnings[0]


def test_several_tables_add_up():
    halves = {"1.csv": b"file,coast\nash,east\nfir,east", "2.csv": b"file,coast\nelm,west\nyew,west"}
    assert tkcore.read(uploads(TREES | halves)).labels == LABELS


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (b"file,coast\noak,east\nyew,west\n", "none of its ids"),
        (b"file,hand\nash,P\nelm,R\n", "gives 'R' for hand, where .*elm.mrg, line 2 has 'Q'"),
        (b"id,file,line,sentence,class\nash,ash.mrg,1,otters,x\nelm,elm.mrg,2,herons,y\n", "results"),
    ],
)
def test_a_table_that_does_not_fit_changes_nothing_and_says_why(table, cause):
    with pytest.raises(InputError, match=f"^t.csv: .*{cause}"):
        tkcore.read(uploads(TREES | {"t.csv": table}))
    bank = tkcore.read(Upload("c.zip", zipped(TREES | {"t.csv": table})))
    assert (bank.labels, [each.file for each in bank.skipped]) == (["ash", "ash", "elm"], ["c.zip/t.csv"])


def test_a_table_that_is_named_may_be_among_the_files_too():
    table = Upload("t.csv", b"file,hand\nash,P\nelm,R\n")
    assert tkcore.read([*uploads(TREES), table], label_table=table).labels == ["P", "P", "R"]
