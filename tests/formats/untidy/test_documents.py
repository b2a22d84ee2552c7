"""Which sentences make a document, and which row of a table of labels is theirs."""

import json

import pytest

import tkcore
from tests.formats.samples import TREES, read, workbook
from tkcore.formats.corpus import read_corpus
from tkcore.formats.files.sources import Upload
from tkcore.formats.tables.label_table import LabelTable, read_label_table

A = TREES[0]


def table(name, header, *rows):
    return Upload(name, "\n".join([f"{header}\ttree", *(f"{row}\t{A}" for row in rows)]).encode())


def documents(corpus):
    return [sentence.document for sentence in corpus.sentences]


@pytest.mark.parametrize("id", ["doc1", "1", "notes.txt"])
def test_files_that_all_give_one_id_are_a_document_each(id):
    names = [f"corpus/{folder}/{number}.tsv" for folder in "xy" for number in (1, 2)]
    bank = tkcore.read([table(name, "document\tid", f"{id}\t1", f"{id}\t2") for name in names], "folder")
    assert len(set(bank.groups)) == 4
    assert bank.groups[0] == bank.groups[1] == f"{id} in the file x/1.tsv"
    assert any("a document of its own" in warning for warning in bank.warnings)


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ([f"{n}\ts{n}" for n in range(8)], [f"{n}\ts{n}" for n in range(8)], 8),
        (["saga\t1", "saga\t2"], ["saga\t3"], 1),
        (["saga\t1", "edda\t1"], ["saga\t1"], 2),
    ],
    ids=["parallel", "continued", "named"],
)
def test_a_recurring_id_is_one_document_on_good_evidence(first, second, count):
    corpus = read_corpus([table("a", "document\tid", *first), table("b", "document\tid", *second)])
    assert len(set(documents(corpus))) == count
    assert "one document that runs across" in corpus.warnings[0]


def test_files_that_number_their_documents_afresh_share_none():
    ids = [f"doc{number}" for number in range(1, 9)]
    corpus = read_corpus([table("a", "document", *ids), table("b", "document", *sorted(ids * 2))])
    assert len(set(documents(corpus))) == 16


def test_an_id_written_once_holds_for_the_rows_below():
    bank = tkcore.read(table("t", "doc_id\tlabel", "p\tx", "\tx", "\tx", "q\ty", "\ty"))
    assert bank.groups == ["p", "p", "p", "q", "q"]
    assert "(lines 3, 4, 6): a blank document cell" in bank.warnings[0]


def test_other_rows_without_a_document_stand_alone():
    sheets = {"a": [["doc", "tree"], ["p", A]], "b": [["doc", "tree"], [None, A], [None, A]]}
    for corpus in (
        read_corpus(table("t", "doc", "p", "p", "", "")),
        read(json.dumps([{"doc": "p", "tree": A}, {"tree": A}, {"tree": A}])),
        read(workbook(**sheets)),
    ):
        assert len(set(documents(corpus)) - {None}) == 3
        assert "a document of its own" in corpus.warnings[0]


NUMBERED = [table("2.tsv", "id\tdoc", "1\t1", "2\t1"), table("1.tsv", "id\tdoc", "3\t2")]


def joined(files, labels):
    sentences = read_corpus(files).sentences
    found = read_label_table(Upload("labels.csv", labels.encode()))
    found.check_join(sentences)
    return [found.look_up(sentence, "hand") for sentence in sentences]


@pytest.mark.parametrize(
    ("column", "labels"),
    [("sent_id", ["x", "y", ""]), ("Document", ["x", "x", "y"]), ("file name", ["y", "y", "x"])],
)
def test_the_name_of_the_id_column_says_what_it_holds(column, labels):
    assert joined(NUMBERED, f"{column},hand\n1,x\n2,y\n") == labels


@pytest.mark.parametrize("column", ["id", "number"])
def test_ids_with_two_readings_are_asked_about(column):
    with pytest.raises(
        tkcore.InputError, match=r"labels\.csv: the id '2'.*rename the column of ids to sent_id"
    ):
        tkcore.read(NUMBERED, label_table=Upload("labels.csv", f"{column},hand\n1,x\n2,y\n".encode()))


def test_readings_that_agree_need_no_question():
    assert joined([table("t", "id\tdoc", "1\t1", "2\t2")], "id,hand\n1,x\n2,y\n") == ["x", "y"]


def test_a_file_or_a_whole_tree_may_be_the_document():
    labels = "document,hand\n1,x\n2,y\n"
    assert joined([table("2.tsv", "id", "1", "2")], labels) == ["y", "y"]
    assert joined([table("all.tsv", "id", "1", "2")], labels) == ["x", "y"]
    with pytest.raises(tkcore.InputError, match=r"no row for 3\.tsv"):
        joined([table("2.tsv", "id", "1"), table("3.tsv", "id", "1")], labels)


def test_a_stored_table_joins_as_it_did():
    stored = LabelTable("labels.csv", {"hand": {"1": "x", "2": "y"}})
    assert [stored.look_up(each, "hand") for each in read_corpus(NUMBERED).sentences] == ["x", "y", "y"]
