"""Bytes become the right letters, in one Unicode form, or the user is told."""

import json
import unicodedata

import pytest

import tkcore
from tests.formats.samples import read, trees, workbook
from tkcore.common.errors import InputError
from tkcore.formats.files.sources import Upload


def tree_of(sentence):
    return f"(S {' '.join(f'(W {word})' for word in sentence.split())})"


def decomposed(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize(
    ("encoding", "sentence"),
    [
        ("cp1251", "Выдры ловят рыбу в реке"),
        ("koi8-r", "Выдры ловят рыбу в реке"),
        ("cp1252", "Die Möwe fängt große Fische"),
        ("cp1250", "Vydra loví v řece čerstvé ryby"),
        ("cp1253", "Η ενυδρίδα πιάνει ψάρια στο ποτάμι"),
        ("gb18030", "水獭 在 河里 捕捉 新鲜 的 鱼"),
    ],
)
def test_a_guess_is_right_and_shows_its_letters(encoding, sentence):
    corpus = read(tree_of(sentence).encode(encoding))
    assert trees(corpus) == [tree_of(sentence)]
    [words], [warning] = corpus.encodings.values(), corpus.warnings
    assert words.split()[0] in sentence.split()
    assert f"“{words}”" in warning


def test_a_named_encoding_wins():
    data = tree_of("выдра").encode("mac-cyrillic")
    named = read(data, encoding="mac-cyrillic")
    assert (trees(named), named.warnings) == ([tree_of("выдра")], [])
    with pytest.raises(InputError, match="line 2: the text is not utf-8"):
        read(b"\n" + data, encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_come_at_the_end_of_a_long_file(encoding):
    text = "(S (N otters) (V swim))\n" * 15_000 + tree_of("café")
    assert trees(read(text.encode(encoding)))[-1] == tree_of("café")


def test_a_stray_byte_does_not_garble_utf8():
    with pytest.raises(InputError, match="line 2: the file is UTF-8, but"):
        read(tree_of("выдра").encode() + b"\n(S (N caf\xe9))")


def test_a_guess_at_the_encoding_of_a_table_of_labels_is_told():
    table = Upload("t.csv", "file,жанр\na,сказка\nb,письмо\n".encode("cp1251"))
    bank = tkcore.read([Upload(name, tree_of(name).encode()) for name in "ab"], label_table=table)
    assert bank.labels == ["сказка", "письмо"]
    assert any("t.csv: read as Windows-1251" in warning for warning in bank.warnings)


def test_accents_have_one_form_in_every_container():
    tree = tree_of("héron")
    rows = [["id", "tree"], [decomposed("é1"), decomposed(tree)]]
    for data in (
        "\n".join(map(",".join, rows)),
        json.dumps(dict(zip(*rows, strict=True))),
        workbook(one=rows),
    ):
        corpus = read(data)
        assert (trees(corpus), corpus.sentences[0].id) == ([tree], "é1")


@pytest.mark.parametrize(("saved", "typed"), [(decomposed, str), (str, decomposed)])
def test_names_keys_and_values_match_however_their_accents_were_typed(saved, typed):
    files = [Upload(saved(f"{name}.mrg"), b"(S (N otters))") for name in ("Noël", "José", "Åsa")]
    table = Upload("t.csv", typed("file,région\nNoël,côte\nJosé,forêt\nÅsa,île\n").encode())
    bank = tkcore.read(
        files,
        typed("région"),
        label_table=table,
        where={typed("région"): [typed("côte"), typed("forêt")]},
        rename={typed("côte"): "coast"},
    )
    assert bank.labels == ["coast", "forêt"]
