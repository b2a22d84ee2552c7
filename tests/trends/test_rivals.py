"""Rivals of each kind, in constituents and in dependencies."""

import pytest

import tkcore
from tests.tasks.particles import conllu
from tests.trends.texts import OBJECT_FIRST, OV, VERB_FIRST, VO, history
from tkcore.analysis.trends.surroundings import Surroundings
from tkcore.formats.files.sources import Upload
from tkcore.trees.forest import pack


@pytest.mark.parametrize(
    ("fragment", "rival", "kind"),
    [
        (OV, VO, "order"),
        ("... (S (VP (VB) (NP)))", "… (S (VP (NP) (VB)))", "order"),
        ("(C er)", "(C sem)", "word"),  # Although *að* is commoner.
        ("(er)", "(sem)", "word"),
        ("(CP-REL (C sem) (VB))", "(CP-REL (C er) (VB))", "word"),
        ("(NP (N))", "(NP (N) (CP-REL))", "node"),
        ("(NP (N) (CP-REL))", "(NP (N))", "node"),
        (OBJECT_FIRST, VERB_FIRST, "order"),
        ("VP < (NP=object .. VB=verb) < =verb", "VP < (NP=object ,, VB=verb) < =verb", "order"),
        ("C < er", "C < sem", "word"),
        ("CP-REL < (C < sem=word) !< (VB < fara)", "CP-REL < (C < er=word) !< (VB < fara)", "word"),
    ],
)
def test_the_best_rival(fragment, rival, kind):
    best = history().rivals(fragment).iloc[0]
    assert (best["rival"], best["kind"]) == (rival, kind)
    counts = history().shares(fragment, best["rival"])[["matches", "rival_matches"]].sum()
    assert list(counts) == [best["matches"], best["rival_matches"]]


def test_some_have_none():
    assert history().rivals("(NEG ekki)").empty
    assert history().rivals("(C hvort)").empty
    assert history().rivals("C < /^er/").empty
    assert history().rivals("S < NEG").empty


@pytest.mark.parametrize(
    ("view", "fragment", "rival"),
    [
        ("grct", "(root (obj) (VERB))", "(root (VERB) (obj))"),
        ("grct", "(obj (NOUN fish))", "(obj (NOUN rice))"),
        ("lct", "(fish NOUN obj)", "(rice NOUN obj)"),
        ("loct", "(eat fish)", "(eat rice)"),
        ("grct", "pattern { V -[obj]-> O; O << V }", "pattern { V -[obj]-> O; O >> V }"),
        ("grct", 'pattern { O [upos, lemma="fish"] }', "pattern { O [upos, lemma=rice] }"),
    ],
)
def test_dependencies_have_rivals(view, fragment, rival):
    orders = {"ov": ("{} NOUN 2 obj", "eat VERB 0 root"), "vo": ("eat VERB 0 root", "{} NOUN 1 obj")}
    files = [
        Upload(
            f"{name}.conllu",
            "".join(conllu(*rows).format(*[noun] * 2) for noun in ("fish", "rice") * 6).encode(),
        )
        for name, rows in orders.items()
    ]
    study = tkcore.Study(tkcore.read(files, label="file", view=view))
    assert study.rivals(fragment)["rival"][0] == rival


def test_parents_are_those_of_the_trees():
    trees = history().bank.trees[::10]
    forest = pack(trees)
    starts = zip(trees, forest.nodes.tree_start.tolist(), strict=False)
    expected = [-1 if each < 0 else start + each for tree, start in starts for each in tree.nodes().parents]
    assert Surroundings(forest)._parents.tolist() == expected
