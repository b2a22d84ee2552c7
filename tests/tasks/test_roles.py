from collections import Counter

import pytest

import tkcore
from tests.tasks.annotated import (
    LECTURE,
    LECTURE_ROLES,
    assert_contexts_fit,
    conll,
    proposition_file,
    role_file,
    trees_by_label,
)
from tkcore.formats.files.sources import Upload
from tkcore.trees.sentence import Span

HEADS = """
    Ann PROPN 2 nsubj ARG0
    wants VERB 0 root _
    to PART 4 mark _
    talk VERB 2 xcomp V
    about ADP 7 case _
    old ADJ 7 amod _
    maps NOUN 4 obl ARG1
"""


def roles(*frames, tree=LECTURE, **options):
    return tkcore.read(role_file(conll(tree, *frames)), task="roles", **options)


def test_the_slides_example_gives_one_minimal_marked_tree_for_each_core_argument():
    bank = roles(LECTURE_ROLES)
    assert trees_by_label(bank) == {
        "ARG0": "(S (ARG (NP (NNP Paul))) (VP (PRED (VBZ gives))))",
        "ARG1": "(VP (PRED (VBZ gives)) (ARG (NP (DT a) (NN lecture))))",
    }
    assert bank.contexts[1].words == ("Paul", "gives", "a", "lecture", "in", "Rome", ".")
    assert bank.contexts[1].marks == (Span("predicate", 1, 2), Span("argument", 2, 4))
    assert_contexts_fit(bank)


def test_adjuncts_are_counted_unless_asked_for():
    assert [warning[-4:] for warning in roles(LECTURE_ROLES).warnings if "Adjuncts" in warning] == [": 1."]
    assert roles(LECTURE_ROLES, adjuncts=True).labels == ["ARG0", "ARG1", "ARGM-LOC"]


def test_short_role_names_are_spelt_out_and_only_exact_core_names_are_core():
    frame = [("A0", 0, 1), ("V", 1, 2), ("ARG1-DSP", 2, 4), ("AM-LOC", 4, 6)]
    assert roles(frame).labels == ["ARG0"]
    assert roles(frame, adjuncts=True).labels == ["ARG0", "ARG1-DSP", "ARGM-LOC"]


def test_an_argument_that_matches_no_node_is_covered_by_several():
    bank = roles([("V", 1, 2), ("ARG1", 3, 6)])
    assert str(bank.trees[0]) == (
        "(VP (PRED (VBZ gives)) (NP (ARG (NN lecture))) (ARG (PP (IN in) (NP (NNP Rome)))))"
    )
    assert "match no node" in bank.warnings[0]


def test_a_continuation_joins_its_argument_and_a_reference_is_left_out():
    bank = roles([("ARG1", 0, 1), ("V", 1, 2), ("R-ARG1", 2, 4), ("C-ARG1", 4, 6), ("C-ARG2", 6, 7)])
    assert bank.labels == ["ARG1"]
    assert bank.trees[0].leaves() == ["Paul", "gives", "in", "Rome"]
    assert [warning.split()[0] for warning in bank.warnings] == [
        "Continuations",
        "Discontinuous",
        "References",
    ]
    assert_contexts_fit(bank)


def test_every_word_of_a_predicate_is_marked():
    tree = "(S (NP (PRP I)) (VP (VBD gave) (NP (PRP it)) (PRT (RP up))))"
    bank = roles([("V", 1, 2), ("ARG1", 2, 3), ("C-V", 3, 4)], tree=tree)
    assert str(bank.trees[0]) == "(VP (PRED (VBD gave)) (ARG (NP (PRP it))) (PRT (PRED (RP up))))"


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        ("no-words", "(VP (PRED VBZ) (ARG (PP IN (NP NNP))))"),
        ("grammar,no-punctuation", "(VP (PRED (VBZ _)) (ARG (PP (IN in) (NP (NNP _)))))"),
    ],
)
def test_the_view_applies_before_the_cut(view, expected):
    end = 7 if "punctuation" in view else 6
    assert str(roles([("V", 1, 2), ("ARG2", 4, end)], view=view).trees[0]) == expected


@pytest.mark.parametrize(
    ("view", "expected"),
    [
        (None, "(xcomp (PRED (VERB talk)) (obl (case (ADP about)) (ARG (NOUN maps))))"),
        ("lct", "(PRED (talk (ARG (maps (about ADP case) NOUN obl)) VERB xcomp))"),
        ("loct", "(PRED (talk (ARG (maps about))))"),
    ],
)
def test_roles_on_heads_give_the_path_with_the_preposition(view, expected):
    bank = tkcore.read(proposition_file(HEADS), task="roles", view=view)
    assert trees_by_label(bank)["ARG1"] == expected
    assert bank.kind == "dependency"
    assert_contexts_fit(bank)


def test_examples_know_their_sentence_and_document():
    text = [conll(LECTURE, LECTURE_ROLES, document=name) for name in ("a", "a", "b")]
    bank = tkcore.read(role_file(*text), task="roles")
    assert bank.groups == ["a"] * 4 + ["b"] * 2
    assert list(Counter(bank.units).values()) == [2, 2, 2]
    assert len(set(bank.ids)) == 6


def test_a_file_without_roles_is_reported_and_the_others_are_kept():
    plain = Upload("plain.mrg", f"\n{LECTURE}\n".encode())
    bank = tkcore.read([role_file(conll(LECTURE, LECTURE_ROLES)), plain], task="roles")
    assert len(bank) == 2
    assert [(item.file, item.line) for item in bank.skipped] == [("plain.mrg", 2)]
    with pytest.raises(tkcore.InputError, match=r"plain\.mrg, line 2.*no semantic roles"):
        tkcore.read(plain, task="roles")


def test_unbalanced_role_brackets_cost_only_their_sentence():
    good = conll(LECTURE, LECTURE_ROLES)
    bank = tkcore.read(role_file(good, good.replace("(ARG0*)", "(ARG0*"), good), task="roles")
    assert len(bank) == 4
    assert [9 <= item.line <= 15 for item in bank.skipped] == [True]


def test_flat_features_of_the_slides_example():
    bank = roles(LECTURE_ROLES, adjuncts=True, flat_features=True)
    shared = {"predicate=gives", "voice=active"}
    assert [set(vector) - shared for vector in bank.vectors] == [
        {"phrase type=NP", "path=VBZ↑VP↑S↓NP", "head word=paul", "position=before"},
        {"phrase type=NP", "path=VBZ↑VP↓NP", "head word=lecture", "position=after"},
        {"phrase type=PP", "path=VBZ↑VP↓PP", "head word=in", "position=after"},
    ]
    assert all(shared < set(vector) for vector in bank.vectors)
    assert roles(LECTURE_ROLES).vectors is None


@pytest.mark.parametrize(
    ("verbs", "predicate", "voice"),
    [
        ("(VP (VBD was) (VP (VBN seen)))", 2, "passive"),
        ("(VP (VBZ has) (VP (VBN seen)))", 2, "active"),
        ("(VP (VBZ has) (VP (VBN been) (VP (VBN seen))))", 3, "passive"),
        ("(VP (VBZ has) (VP (VP (VBN come)) (CC and) (VP (VBN seen))))", 4, "active"),
        ("(VP (VBZ has) (NP (NP (NN work)) (VP (VBN done))))", 3, "passive"),
        ("(VP (VBD was) (VP (VBG seeing)))", 2, "active"),
    ],
)
def test_voice(verbs, predicate, voice):
    frame = [("ARG1", 0, 1), ("V", predicate, predicate + 1)]
    assert f"voice={voice}" in roles(frame, tree=f"(S (NP (PRP She)) {verbs})", flat_features=True).vectors[0]


@pytest.mark.parametrize(
    ("phrase", "words", "head"),
    [
        ("(NP-SBJ (NP (DT the) (NN king)) (, ,) (NP (DT a) (NN fool)))", 5, "king"),
        ("(NP (NP (NN town) (POS 's)) (NN clock) (NN tower))", 4, "tower"),
        ("(S (NP (PRP we)) (VP (VBD left) (NP (NN town))))", 3, "left"),
    ],
)
def test_head_words(phrase, words, head):
    frame = [("ARG1", 0, words), ("V", words, words + 1)]
    bank = roles(frame, tree=f"(S {phrase} (VP (VBZ matters)))", flat_features=True)
    assert f"head word={head}" in bank.vectors[0]


def test_flat_features_on_heads():
    vector = tkcore.read(proposition_file(HEADS), task="roles", flat_features=True).vectors[0]
    assert {"phrase type=nsubj", "path=↑xcomp↓nsubj", "head word=ann", "voice=active"} < set(vector)
    passive = proposition_file("It PRON 3 nsubj:pass ARG1\nwas AUX 3 aux:pass _\nseen VERB 0 root V")
    assert "voice=passive" in tkcore.read(passive, task="roles", flat_features=True).vectors[0]


def test_ewt_yields_every_core_argument_with_all_and_only_its_words(corpora):
    bank = tkcore.read(corpora / "srl" / "ewt-test.gold_conll.gz", task="roles")
    assert (len(bank), bank.skipped) == (6145, [])
    for tree, context in zip(bank.trees, bank.contexts, strict=True):
        words = sorted(word for mark in context.marks for word in range(mark.start, mark.end))
        assert tree.leaves() == [context.words[word] for word in words]
