"""What a card shows: an example that can be quoted, and dependencies as words in order."""

from functools import cache

import pytest

import tkcore
from tests.analysis.corpora import bank_of
from tkcore.drawing.sheets import study_diagram
from tkcore.drawing.trees.render import render
from tkcore.patterns.word_order import Slot

WORDS = {
    "before": [("you", "PRON", 3, "nsubj"), ("often", "ADV", 3, "advmod"), ("swim", "VERB", 0, "root")],
    "after": [("we", "PRON", 2, "nsubj"), ("run", "VERB", 0, "root"), ("often", "ADV", 2, "advmod")],
}


def dependency_study(folder, view):
    blocks = [
        f"# kind = {kind}\n"
        + "".join(
            f"{place}\t{form}\t{form}\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
            for place, (form, tag, head, relation) in enumerate(words, 1)
        )
        + f"4\tw{number}\t_\tNOUN\t_\t_\t{words[0][2]}\tobl\t_\t_\n"
        for kind, words in WORDS.items()
        for number in range(12 if kind == "before" else 8)
    ]
    (folder / "words.conllu").write_text("\n".join(blocks), encoding="utf-8")
    return tkcore.Study(tkcore.read(folder / "words.conllu", label="kind", view=view))


def test_a_head_stands_where_the_matches_have_it(tmp_path):
    study = dependency_study(tmp_path, "grct")
    feature = study.pattern("... (root (nsubj (PRON)) (advmod (ADV often)))")
    assert study.analysis.matcher.word_order(feature) == (
        Slot("", "PRON", "nsubj", 2),
        Slot("often", "ADV", "advmod", 2, is_settled=False),
        Slot("", "", "root", -1),
    )
    diagram = study_diagram(study.analysis, feature)
    assert all(f">{text}<" in render(diagram).decode() for text in ("nsubj", "often", "any word", "…"))
    assert r"\depedge[edge style=dotted]{5}{3}{advmod}" in render(diagram, "forest").decode()
    assert not study_diagram(study.analysis, study.pattern("(ADV often)")).slots


def test_trees_that_hang_on_their_words_get_arcs_too(tmp_path):
    study = dependency_study(tmp_path, "lct")
    assert study.analysis.matcher.word_order(study.pattern("... (run (often advmod) VERB)")) == (
        Slot("run", "VERB", "", -1),
        Slot("often", "", "advmod", 0),
    )


@cache
def traced():
    texts = [
        f"(S (NP (-NONE- *T*-1)) (VP (VB go) (N skip$) (D $inu) (PRN (-LRB- -LRB-) (NN w{n}) (-RRB- -RRB-))) "
        "(. .))"
        for n in range(20)
    ]
    texts += [f"(S (NP (NN w{n})) (VP (VB stay) (ADVP (RB right) (RB here))) (. .))" for n in range(20)]
    return bank_of(texts, ["a"] * 20 + ["b"] * 20)


def test_an_example_has_no_traces_and_marks_the_match():
    study = tkcore.Study(traced())
    card = study.with_cards(study.analysis.entries([("a", study.pattern("(VB go)"))]), ()).iloc[0]
    assert card["example"].bracketed() == "[go] skipinu ( w0 ) ."
    assert (card["trees"], card["other_trees"], card["words"]) == (20, 0, ("go",))


def test_paired_brackets_are_one_item():
    texts = [
        f"(S (NN w{n}) {'(-LRB- -LRB-) (X y) (-RRB- -RRB-)' if n % 4 else '(A a) (X y) (A a)'})"
        for n in range(40)
    ]
    texts += [f"(S (NN v{n}) (A a) (X y) (A a))" for n in range(40)]
    words = tkcore.Study(bank_of(texts, ["a"] * 40 + ["b"] * 40)).findings("a", words=True)
    assert words["name"].tolist() == ["( )"]


@pytest.mark.parametrize("mined", [False, True])
def test_a_pattern_is_led_by_its_commonest_filler(mined):
    adjectives = ["bad"] * 60 + ["junk"] * 30 + ["fine"] * 10 + ["bad"] * 8 + ["fine"] * 92
    texts = [f"(S (NNS w{n}) (NP (JJ {word}) (NN food)))" for n, word in enumerate(adjectives)]
    texts += [f"(S (NNS v{n}) (JJ {word}))" for n, word in enumerate(["bad", "junk"] * 30)]
    study = tkcore.train(bank_of(texts, ["a"] * 100 + ["b"] * 160), L=200)
    table = study.ranking("a") if mined else study.findings("a")
    leader = table[table["pattern"].notna()].iloc[0]
    assert leader["fillers"] == ("bad", "junk")
    assert "bad" in leader["fragment"]
