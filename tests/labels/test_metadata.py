"""Metadata, its pieces, and any key as the class, the document or a filter."""

import json
from collections import Counter

import pytest

import tkcore
from tests.tasks.annotated import relation_file, relation_record
from tkcore.cli.main import main
from tkcore.labels.numbers import are_numbers
from tkcore.labels.pieces import find_separators
from tkcore.reading.read import read_like

BY_SEX = {"label": "AUTHOR.2", "document": "AUTHOR.1"}


def table(**columns):
    rows = zip(*columns.values(), strict=True)
    lines = ["\t".join([*map(str, row), f"(S (NN w{number}))"]) for number, row in enumerate(rows)]
    return "\n".join(["\t".join([*columns, "tree"]), *lines]) + "\n"


@pytest.mark.parametrize(
    ("values", "separators"),
    [
        (["ANN_B:FEMALE:1601", "BEN_C:MALE:1590"], ":"),
        (["Ann Bell|wife", "Ben Coe|son"], "|"),
        (["1150.law.sci-lin", "1210.saga.rel-sag"], "."),
        (["email-a_1-0001", "blog-b.com-0002", "reviews-7-0003"], "-"),
        (["3.5", "4.25"], ""),
        (["2011-04-13", "31/12/1641"], ""),
        (["He said: go, now.", "It rains, alas.", "Note: one: two."], ""),
        (["https://a.org/x", "https://b.org/y"], ""),
    ],
)
def test_packed_values_are_told_from_numbers_and_prose(values, separators):
    assert find_separators(values) == separators


def test_a_few_strays_do_not_stop_a_column_from_being_numbers():
    assert are_numbers({"1500": 5, "1507?": 1, "unknown": 1})
    assert not are_numbers({"1500": 1, "saga": 2})


def test_pieces_stand_beside_the_whole_value(letters):
    metadata = tkcore.read(letters, **BY_SEX).metadata
    first = metadata.iloc[0]
    assert (first["AUTHOR"], first["AUTHOR.1"], first["AUTHOR.2"]) == (
        "WRITER_A:FEMALE:_:1575",
        "WRITER_A",
        "FEMALE",
    )
    assert (len(metadata), first["LETTER.3"], first["file"]) == (144, "1570", "a")
    assert "AUTHOR.3" not in metadata


def test_sex_as_class_writers_as_documents_and_a_range_of_years(letters):
    bank = tkcore.read(letters, **BY_SEX, where={"LETTER.3": (1580, None)})
    assert Counter(bank.labels) == {"FEMALE": 48, "MALE": 48}
    assert Counter(bank.groups) == {f"WRITER_{name}": 8 for name in "ABCDEFGHIJKL"}
    assert "Kept the 96 of 144" in bank.warnings[0]
    assert "1641? as 1641" in bank.warnings[1]
    assert (bank.skipped, bank.markup) == ([], 144)


def test_an_odd_year_joins_its_class_unless_it_is_named(letters):
    bank = tkcore.read(letters, label="letter.3")
    assert Counter(bank.labels) == {"1570": 48, "1600": 48, "1641": 48}
    assert "1641? as 1641" in " ".join(bank.warnings)
    assert Counter(tkcore.read(letters, label="LETTER.3", drop=["1641?"]).labels)["1641"] == 44


@pytest.mark.parametrize(
    ("where", "count"),
    [
        ({"AUTHOR.1": ["WRITER_A", "WRITER_B"]}, 24),
        ({"AUTHOR.1": ("WRITER_A", "WRITER_B"), "LETTER.3": (None, 1600)}, 16),
        ({"LETTER.3": 1641}, 48),
        ({"LETTER.3": [1570, 1641], "file": "a"}, 8),
        ({"AUTHOR:_([AB]):": "B"}, 12),
    ],
)
def test_filters(letters, where, count):
    assert len(tkcore.read(letters, label="AUTHOR.2", where=where)) == count


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"where": {"AUTHOR.2": "FEMAL"}}, "no sentence has the value 'FEMAL'"),
        ({"where": {"AUTHOR.2": (1, 2)}}, "has no numbers"),
        ({"where": {"LETTER.3": (1700, 1600)}}, "lower end"),
        ({"where": {"LETTER.3": (1700, None)}}, "no sentence is left"),
        ({"where": {"LETTER.3": []}}, "needs some values"),
        ({"where": {"year": 1}}, "no column or metadata key 'year' to filter by.*LETTER.3"),
        ({"where": "year=1"}, "must be a dict"),
        ({"document": "AUTHOR.9"}, "to take the documents from"),
    ],
)
def test_a_bad_key_or_filter_names_its_cause(letters, arguments, cause):
    with pytest.raises(tkcore.InputError, match=cause):
        tkcore.read(letters, label="AUTHOR.2", **arguments)


@pytest.mark.parametrize("pattern", [":((?:FE)?MALE):", "author::((?:FE)?MALE):"])
def test_a_pattern_matches_any_value(letters, pattern):
    assert tkcore.read(letters, label=pattern).labels == tkcore.read(letters, label="AUTHOR.2").labels


def test_the_command_reads_as_the_library_does_and_hides_no_key(letters, capsys):
    flags = [
        "--label",
        "AUTHOR.2",
        "--document",
        "AUTHOR.1",
        "--where",
        "LETTER.3=1580..",
        "--where",
        "file=a,b",
    ]
    assert main(["inspect", str(letters), *flags, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["classes"], report["documents"], report["markup"]) == ({"FEMALE": 8, "MALE": 8}, 2, 144)
    keys = {each["key"]: each for each in report["keys"]}
    assert {"AUTHOR", "AUTHOR.1", "ID", "LETTER.1", "LETTER.4", "file"} <= set(keys)
    assert keys["LETTER.3"]["numeric"]
    assert "FEMALE (72)" in keys["AUTHOR.2"]["samples"]


def test_other_files_are_cut_and_filtered_alike_but_new_ones_are_all_kept(write):
    folder = write(
        {
            "a.tsv": table(who=["A:x_1", "B:y_2"], year=[1, 2]),
            "b.tsv": table(who=["C_D", "E:y_3"], year=[1, 9]),
        }
    )
    bank = tkcore.read(folder / "a.tsv", label="who.1", where={"year": (0, 5)})
    assert read_like(bank, folder / "b.tsv").labels == ["C_D"]
    assert len(read_like(bank, folder / "b.tsv", labelled=False)) == 2


def test_a_fraction_in_the_test_data_does_not_rename_a_bin(write):
    folder = write({"a.tsv": table(label=[1, 2, 3, 5]), "b.tsv": table(label=[3, 4.5])})
    bank = tkcore.read(folder / "a.tsv", bins=(2, 4))
    assert read_like(bank, folder / "b.tsv").labels == [bank.labels[2], bank.labels[3]]


def test_metadata_reaches_the_saved_study_and_its_concordance(letters, tmp_path):
    bank = tkcore.read(letters, **BY_SEX, view="grammar")
    tkcore.save_study(tkcore.train(bank, L=3), tmp_path / "letters.study")
    study = tkcore.load_study(tmp_path / "letters.study")
    assert study.metadata.equals(bank.metadata)
    lines = study.concordance("(DOP do)")
    assert (set(lines["AUTHOR.2"]), set(lines["LETTER.3"])) == ({"FEMALE"}, {"1570", "1600", "1641", "1641?"})
    assert "thing0x0" in str(study.bank.sentences[0].trees["tree"])


def test_examples_cut_from_a_sentence_share_its_metadata():
    records = [relation_record(source="paper", id="1"), relation_record("Other", source="blog", id="2")]
    bank = tkcore.read(relation_file(*records), task="relations", where={"source": "blog"}, document="source")
    assert (bank.labels, bank.groups, bank.metadata["source"].tolist()) == (["Other"], ["blog"], ["blog"])


def test_a_label_tables_id_column_says_what_its_ids_name(write):
    columns = {"id": [1, 2, 3, 4], "document": [1, 1, 2, 2]}
    folder = write({"t.tsv": table(**columns), "genres.csv": "document,genre\n1,a\n2,b\n"})
    assert tkcore.read(folder / "t.tsv", label_table=folder / "genres.csv").labels == list("aabb")


def test_a_part_of_the_view_that_changes_nothing_is_named(write):
    path = write({"t.tsv": table(label="ab")})
    assert tkcore.read(path, view="grammar,no-empty").warnings[-1].endswith("in these trees: no-empty.")


def test_features_written_in_tags_can_be_asked_for(write):
    path = write({"a.ptb": "(S (NP (NC##lem=chat|g=m## chats)) (VN (V##lem=dormir|n=p## dorment)))\n"})
    assert (
        str(tkcore.read(path, view="lemma,features=g").trees[0]) == "(S (NP (NC|g=m chat)) (VN (V dormir)))"
    )
