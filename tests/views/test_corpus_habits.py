"""Views on corpora with habits of their own, and the keywords that change nothing."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.formats.samples import read
from tests.views.test_view_properties import BRACKETS, HEADS, brackets, parses, phrases, views
from tests.views.test_views import CONLLU, PENN, read_text
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import tree_sources
from tkcore.views.fitting import has_lemma_tags, learn_view, tag_features
from tkcore.views.idle import idle_keywords
from tkcore.views.view import View
from tkcore.views.viewer import Viewer

CARETS = "(IP (NP-NOM (PRO$^N min) (N^N hund)) (CP (C 0) (VBD beorc)) (. .))"
ANNOTATED = "(S (NP-SUJ (NC##lem=merle|g=m|n=p## Merles)) (V##lem=siffler## sifflent) (PONCT##_## !))"
STARRED = "(IP (NP-SBJ *hearer+pro*) (PP (N 歌) (P が)) (NP-OB1 *が*) (CONJ *) (SYM *) (NUM 0) (VB 好き))"


def learnt(text, keywords):
    sentences = read(text).sentences
    source = tree_sources(sentences)[0]
    return learn_view(View.parse(keywords), sentences, [source]), sentences, source


def shown(view, sentences, source):
    return str(Viewer(view).show(sentences[0], source).tree)


@pytest.mark.parametrize("mark", "*^;:_|.#")
def test_function_tags_go_whatever_their_separator(mark):
    bank = read_text(f"(S (NP{mark}SBJ-1 (N wren)) (V sings) (: ;) ($. .) (# #))", "no-function-tags")
    assert str(bank.trees[0]) == "(S (NP-1 (N wren)) (V sings) (: ;) ($. .) (# #))"


@pytest.mark.parametrize(
    ("text", "keywords", "expected"),
    [
        ("(if_statement (Head:NP a) (S/NP b))", "no-function-tags", "(if_statement (Head:NP a) (S/NP b))"),
        (CARETS, "grammar,no-empty", "(IP (NP-NOM (PRO$^N min) (N^N _)) (CP (VBD _)) (. .))"),
        (STARRED, "no-empty", "(IP (PP (N 歌) (P が)) (SYM *) (NUM 0) (VB 好き))"),
        ("(S (UH *olé*) (NN *) (VBZ is))", "no-empty", "(S (UH *olé*) (NN *) (VBZ is))"),
        (ANNOTATED, None, ANNOTATED),
        (ANNOTATED, "grammar", "(S (NP-SUJ (NC _)) (V _) (PONCT !))"),
        (ANNOTATED, "lemma,no-function-tags", "(S (NP (NC merle)) (V siffler) (PONCT !))"),
        (ANNOTATED, "features=N", "(S (NP-SUJ (NC|n=p Merles)) (V sifflent) (PONCT !))"),
    ],
)
def test_view_of_a_corpus_with_its_own_habits(text, keywords, expected):
    assert shown(*learnt(text, keywords)) == expected


def test_what_tags_hold_is_offered():
    _, sentences, source = learnt(ANNOTATED, None)
    assert (tag_features(sentences, source), has_lemma_tags(sentences, source)) == (["g", "n"], True)


@pytest.mark.parametrize("text", [CARETS, STARRED, "(S (NC##lem=merle## Merles))"])
def test_a_view_stored_without_these_habits_shows_trees_as_it_did(text):
    _, sentences, source = learnt(text, None)
    stored = learn_view(View(empty_elements=False, tagsets=()), sentences, [source])
    assert shown(stored, sentences, source) == text


@pytest.mark.parametrize(
    ("text", "keywords", "idle"),
    [
        (PENN, "lower,no-function-tags,no-indices,no-empty,no-punctuation", []),
        (PENN, "lemma,native,lower", ["lemma", "native"]),
        (CONLLU, "lct,lemma,no-empty,features=Case+Mood", ["no-empty", "features=Mood"]),
        ("(S (N a))\n" * 3000 + "(S (N-D a))\n" + "(S (N a))\n" * 3000, "no-function-tags,lower", ["lower"]),
    ],
    ids=["none", "constituents", "dependencies", "one rare tag"],
)
def test_idle_keywords(text, keywords, idle):
    assert idle_keywords(*learnt(text, keywords)) == idle


@given(phrases, parses(), views, st.sampled_from([BRACKETS, HEADS]))
def test_leaving_out_an_idle_keyword_changes_no_tree(phrase, parse, view, source):
    sentence = Sentence("f", 1, trees={"tree": Tree(brackets(phrase))}, dependencies=parse)
    view = replace(view, structure=view.structure or "grct")
    for keyword in idle_keywords(view, [sentence], source):
        both = (Viewer(each).show(sentence, source) for each in (view, view.each_left_out()[keyword]))
        assert len({viewed and viewed.tree for viewed in both}) == 1
