"""Files that a study meets after training, and what a study must not be written over or with."""

import json
import math

import pytest

import tkcore


@pytest.fixture(scope="module")
def study(questions):
    return tkcore.train(tkcore.read(questions / "train.tsv"), L=2)


def test_predict_takes_the_encoding_and_format_of_new_files(command, study, tmp_path):
    saved, new = tmp_path / "a.study", tmp_path / "new.mrg"
    tkcore.save_study(study, saved)
    new.write_text("(S (N сова))", "cp1251")
    outcome = command("predict", saved, new, "--encoding", "cp1251", "--format", "brackets", "--json")
    assert json.loads(outcome.out)[0]["sentence"] == "сова"
    assert command("predict", saved, new, "--format", "conllu").status == 1
    assert list(study.predict(new, encoding="cp1251")["sentence"]) == ["сова"]
    with pytest.warns(UserWarning, match="Windows-1251"):
        study.predict(new)
    with pytest.raises(tkcore.InputError):
        study.predict(new, format="conllu")


def test_a_named_format_holds_for_the_test_files(command, questions, tmp_path):
    (tmp_path / "test.json").write_text(json.dumps({"class": "HUM", "tree": "(S (N owls))"}))
    test = ("--test", tmp_path / "test.json", "--format", "table")
    outcome = command("train", questions / "train.tsv", *test, "--out", tmp_path / "a.study")
    assert (outcome.status, "test.json" in outcome.err) == (1, True)


def test_a_study_refuses_an_infinite_L(command, questions, tmp_path):
    for value in ("inf", "HUM=inf"):
        outcome = command("train", questions / "train.tsv", "-L", value, "--out", tmp_path / "a.study")
        assert (outcome.status, "infinite L" in outcome.err) == (1, True)
    small = tmp_path / "small.tsv"
    small.write_text("a\t(S (N owls))\nb\t(S (V nap))\n" * 8)
    unbounded = tkcore.train(tkcore.read(small)).with_L(math.inf)
    assert any("copies are on both sides" in warning for warning in unbounded.warnings)
    with pytest.raises(tkcore.InputError, match="infinite L"):
        tkcore.save_study(unbounded, tmp_path / "a.study")
    assert not (tmp_path / "a.study").exists()


def test_force_never_writes_the_study_over_its_corpus(command, tmp_path):
    corpus, text = tmp_path / "small.tsv", "a\t(S (N owls))\nb\t(S (V nap))\n" * 8
    corpus.write_text(text)
    assert command("train", corpus, "--out", corpus, "--force").status == 1
    assert corpus.read_text() == text


def test_an_error_names_the_flag_that_may_mend_it(command, tmp_path):
    (tmp_path / "owls.txt").write_text("Owls nap by day.\nLarks do not.\n")
    assert "(see --parse)" in command("inspect", tmp_path / "owls.txt").err
