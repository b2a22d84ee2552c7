import pytest

import tkcore
from tkcore.cli.main import main
from tkcore.reading.options import ReadOptions
from tkcore.reading.read import read_like
from tkcore.studies.report.methods import describe_view
from tkcore.studies.storage.schema import dump, load

HEADER = "kind,pattern,replacement\n"
TREE = "(IP-MAT (NP-SBJ (PRO He) (CP-REL (C that))) (VBP spekyth) "
TREE += "(PP (P Vnto) (NP (NS kynges))) (CP-THT (C that)))"
ROWS = (
    "tag,NS,N\ntag,CP-REL,CP-REL\ntag,/(.+)-FIN/,V\nword,/v(.+)/,no\nword,vnto,unto\nword,/(.+)yth/,\\1eth\n"
)


@pytest.fixture
def read(write):
    def read_with(view, rows=None, header=HEADER):
        folder = write({"a.psd": TREE, "mine.csv": header + (rows or "")})
        return tkcore.read(folder / "a.psd", view=view, replacements=rows and folder / "mine.csv")

    return read_with


def test_a_table_alone_changes_only_what_it_names(read):
    expected = TREE.replace("NS", "N").replace("Vnto", "unto").replace("yth", "eth")
    assert str(read(None, ROWS).trees[0]) == expected


def test_rows_name_fine_or_merged_tags_and_words_are_respelt_before_they_are_hidden(read):
    assert str(read("grammar,coarse-tags,endings=eth", ROWS).trees[0]) == (
        "(IP (NP-SBJ (PRO he) (CP-REL (C that))) (V _eth) (PP (P unto) (NP (N _))) (CP (C that)))"
    )


def test_a_hidden_word_keeps_its_longest_ending(read):
    bank = read("grammar,endings=-s+ES+th+kynges")
    assert bank.trees[0].leaves() == ["he", "that", "_th", "vnto", "_es", "that"]
    assert bank.warnings[-1].endswith("changes nothing in these trees: endings=s, endings=kynges.")


def test_a_row_or_a_long_table_that_fits_nothing_is_warned_of(read):
    assert read(None, "tag,NS,N\ntag,ZZ,Z\n").warnings[-1].endswith("trees: line 3 of mine.csv.")
    assert read(None, "tag,ZZ,Z\n" * 30).warnings[-1].endswith("the replacements in mine.csv.")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("lemma,a,b", "must be tag or word"),
        ("word,,b", "no pattern"),
        ("word,a,", "no replacement"),
        ("word,/(a/,b", "not a regular expression"),
        ("word,/(a)/,\\2", "no such group"),
        ("word,a,\\1", "no such group"),
        ("tag,NS,NOUN", "line 2 already replaces NS"),
        ("word,/a{1,2}/,b", "needs quotes"),
    ],
)
def test_a_bad_row_is_named(read, row, cause):
    with pytest.raises(tkcore.InputError, match=f"mine.csv, line 3: .*{cause}"):
        read(None, f"tag,NS,N\n{row}\ntag,X,Y\n")


def test_a_table_needs_its_header(read):
    with pytest.raises(tkcore.InputError, match="needs a header"):
        read(None, ROWS, header="")


def test_a_stored_view_treats_new_files_alike_without_the_table(read, tmp_path):
    bank = read("grammar,coarse-tags,endings=eth", ROWS)
    (tmp_path / "mine.csv").unlink()
    bank.options = load(dump(bank.options, ReadOptions), ReadOptions)
    assert read_like(bank, tmp_path / "a.psd", labelled=False).trees == bank.trees


def test_the_methods_name_all_three(read):
    described = describe_view(read("grammar,coarse-tags,endings=eth", ROWS).options.view)
    assert all(part in described for part in ("were merged", "endings -eth", "mine.csv", "the tag NS by N"))


def test_the_command_takes_a_table(write, capsys):
    folder = write({"a.psd": TREE, "mine.csv": HEADER + ROWS})
    main(["inspect", str(folder / "a.psd"), "--replacements", str(folder / "mine.csv")])
    assert "mine.csv" in capsys.readouterr().out
