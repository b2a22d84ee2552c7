import json

import pytest

import tkcore
from tkcore.cli.main import main


@pytest.fixture(scope="module")
def questions():
    return tkcore.train(tkcore.read(tkcore.SAMPLE))


def test_the_ranking_is_the_commands(questions, tmp_path, capsys):
    tkcore.save_study(questions, tmp_path / "q.study")
    main(["fragments", str(tmp_path / "q.study"), "--class", "LOC", "--top", "5", "--format", "json"])
    printed = [record["fragment"] for record in json.loads(capsys.readouterr().out)]
    assert questions.ranking("LOC", 5)["fragment"].tolist() == printed


def test_concordance_and_statistics_count_the_same_trees(questions):
    expected = sum("(WRB Where)" in str(tree) for tree in tkcore.read(tkcore.SAMPLE).trees)
    assert (
        len(questions.concordance("(WRB Where)"))
        == questions.statistics("(WRB Where)")["trees"].sum()
        == expected
    )


def test_the_predicted_class_has_the_highest_explained_score(questions):
    sentence = "(ROOT (SBARQ (WHADVP (WRB Where)) (SQ (VBZ is) (NP (NNP Oslo))) (. ?)))"
    predicted, other = questions.explain(sentence), questions.explain(sentence, "NUM")
    assert set(predicted["class"]) == {"LOC"}
    assert predicted["contribution"].sum() > other["contribution"].sum()
    with pytest.raises(tkcore.InputError, match="no class 'PLACE'"):
        questions.explain(sentence, "PLACE")


def test_another_L_is_saved_and_reopened(questions, tmp_path):
    tkcore.save_study(questions.with_L(4), tmp_path / "q.study")
    assert len(tkcore.load_study(tmp_path / "q.study").fragments) == (questions.fragments["entry"] <= 4).sum()


def test_a_study_of_a_lone_tree_kernel_reopens(tmp_path):
    study = tkcore.train(tkcore.read(tkcore.SAMPLE), kernel=tkcore.TreeKernel("st"), architecture="mlin")
    tkcore.save_study(study.with_sweep([5]), tmp_path / "q.study")
    assert tkcore.load_study(tmp_path / "q.study").fragments.equals(study.fragments)
