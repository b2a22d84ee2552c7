import itertools

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tkcore
from tests.tasks.annotated import conll, role_file
from tkcore.studies.chain import Chain, score_arguments, without_overlaps
from tkcore.trees.sentence import Span

FRAME = [("ARG0", 0, 1), ("V", 1, 2), ("ARG1", 2, 4)]


def tree(name, verb, noun):
    return f"(S (NP (NNP {name})) (VP (VBZ {verb}) (NP (DT a) (NN {noun})) (ADVP (RB now))) (. .))"


@pytest.fixture(scope="module")
def studies():
    words = itertools.product(["Ann", "Bo", "Cy"], ["sees", "buys", "eats"], ["pear", "cake"])
    file = role_file(*(conll(tree(*three), FRAME, document=f"d{n}") for n, three in enumerate(words)))
    return [tkcore.train(tkcore.read(file, task=task)) for task in ("boundaries", "roles")]


@pytest.fixture(scope="module")
def chain(studies):
    return Chain(*studies)


def test_the_arguments_of_a_given_predicate(chain):
    found = chain.label(tree("Di", "paints", "door"), 1)
    assert found[["role", "start", "end", "text"]].to_numpy().tolist() == [
        ["ARG0", 0, 1, "Di"],
        ["ARG1", 2, 4, "a door"],
    ]


def test_a_predicate_with_no_phrase_beside_it_has_no_arguments(chain):
    assert chain.label("(S (VP (VB Go)))", 0).empty


@pytest.mark.parametrize(("predicate", "cause"), [(9, "outside"), (-1, "outside"), ("paints", "position")])
def test_a_wrong_predicate_is_refused(chain, predicate, cause):
    with pytest.raises(tkcore.InputError, match=cause):
        chain.label(tree("Di", "paints", "door"), predicate)


def test_files_are_scored_against_every_argument_that_they_have(chain):
    odd = [("ARG2", 0, 1), ("V", 1, 2), ("ARG1", 2, 4), ("ARG3", 4, 6)]
    result = chain.label_files(role_file(conll(tree("Di", "paints", "door"), odd)))
    assert result.scores["boundaries"] == pytest.approx({"precision": 1, "recall": 2 / 3, "f1": 0.8})
    assert result.scores["labelled"] == pytest.approx({"precision": 0.5, "recall": 1 / 3, "f1": 0.4})


def test_files_with_predicates_alone_are_labelled_but_not_scored(chain):
    result = chain.label_files(role_file(conll(tree("Di", "paints", "door"), [("V", 1, 2)])))
    assert (result.scores, list(result.arguments["predicate"])) == (None, ["paints"] * 2)


def test_models_in_the_wrong_order_are_refused(studies):
    with pytest.raises(tkcore.InputError, match="first model must be trained on 'boundaries'"):
        Chain(*reversed(studies))


def test_the_first_piece_of_a_discontinuous_argument_is_not_enough():
    found = pd.DataFrame(
        [("f", 1, 1, 0, 1, "ARG1")], columns=["file", "line", "predicate_position", "start", "end", "role"]
    )
    assert score_arguments(found, [("f", 1, 1, 0, 1, 4, 6, "ARG1")])["boundaries"]["f1"] == 0


@given(st.dictionaries(st.tuples(st.integers(0, 8), st.integers(1, 4)), st.floats(0.1, 2)))
def test_a_span_is_dropped_only_for_a_better_one_that_overlaps_it(scores):
    scored = [(score, Span("", start, start + length)) for (start, length), score in scores.items()]
    taken = without_overlaps(scored)
    words = [word for span in taken for word in range(span.start, span.end)]
    assert len(words) == len(set(words))
    for score, span in scored:
        assert any(o.start < span.end and span.start < o.end and best >= score for o, best in taken.items())
