from hypothesis import given
from hypothesis import strategies as st

import tkcore
from tests.tasks.annotated import (
    LECTURE,
    LECTURE_ROLES,
    assert_contexts_fit,
    conll,
    proposition_file,
    role_file,
)
from tkcore.tasks.boundaries import candidates, constituent_spans
from tkcore.tasks.roles import pair_tree
from tkcore.tasks.sentence_tree import SentenceTree
from tkcore.trees.tree import Tree
from tkcore.views.view import View
from tkcore.views.viewer import ConstituentViewer

WORDS = st.sampled_from(["(NN a)", "(VB b)", "(. .)", "(SYM \\ )", "bare"])
PHRASES = st.recursive(
    WORDS, lambda inner: st.lists(inner, min_size=1, max_size=3).map(lambda parts: f"(XP {' '.join(parts)})")
)
VIEWS = st.sampled_from([View(), View(words="none"), View(punctuation=False)])


def answers(bank):
    return {
        " ".join(context.words[context.marks[-1].start : context.marks[-1].end]): label
        for context, label in zip(bank.contexts, bank.labels, strict=True)
    }


def boundaries(frame, **options):
    return tkcore.read(role_file(conll(LECTURE, frame)), task="boundaries", **options)


def test_every_phrase_beside_the_predicate_is_a_candidate_once():
    bank = boundaries(LECTURE_ROLES)
    negatives = dict.fromkeys(["a", "lecture", "in Rome", "in", "Rome", "."], "none")
    assert answers(bank) == {"Paul": "argument", "a lecture": "argument"} | negatives
    assert (len(bank), bank.background) == (8, "none")
    assert_contexts_fit(bank)


def test_nearby_candidates_and_adjuncts():
    bank = boundaries(LECTURE_ROLES, nearby_candidates=True, adjuncts=True, flat_features=True)
    assert answers(bank) == {"Paul": "argument", "a lecture": "argument", "in Rome": "argument", ".": "none"}
    assert [len(vector) for vector in bank.vectors] == [6] * 4


def test_arguments_that_no_candidate_covers_are_counted():
    bank = boundaries([("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 3, 6), ("C-ARG0", 6, 7)])
    assert set(bank.labels) == {"none"}
    assert [warning.endswith("cannot be detected: 1.") for warning in bank.warnings] == [True, True]


def test_each_word_is_a_candidate_in_a_dependency_tree():
    file = proposition_file("Old ADJ 2 amod _\ndogs NOUN 3 nsubj ARG0\nbark VERB 0 root V")
    assert answers(tkcore.read(file, task="boundaries")) == {
        "Old": "none",
        "dogs": "argument",
        "bark": "none",
    }
    assert list(answers(tkcore.read(file, task="boundaries", nearby_candidates=True))) == ["dogs", "bark"]


@given(PHRASES, PHRASES, VIEWS, st.booleans())
def test_spliced_candidates_equal_those_cut_node_by_node(left, right, view, nearby):
    viewed = ConstituentViewer(view).show(Tree(f"(S {left} (VB c) {right})"))
    tree = SentenceTree(viewed, tagged=view.words != "none", word_centred=False)
    for word in tree.word_at.values():
        spans = constituent_spans(tree, [word], nearby)
        assert sorted(candidates(tree, [word], nearby)) == [
            (span, pair_tree(tree, [word], [span])) for span in sorted(spans)
        ]
