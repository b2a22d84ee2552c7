"""The index, the result, and the parts of each language that the random queries do not reach."""

import pytest

from tests.queries.samples import (
    TREES,
    WORDS,
    found,
    tree_index,
    tree_sentences,
    word_index,
    word_sentences,
)
from tkcore.common.errors import InputError
from tkcore.formats.corpus import read_corpus
from tkcore.formats.files.sources import Upload
from tkcore.queries import UNMATCHED, QueryError, build_index, parse_query, search
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree import Tree


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("NP", ["the book", "it"]),
        ("@NP < PRP", ["She", "it"]),
        ("@PRT|NP $- VBD", ["up", "it"]),
        ("!@NP > S", ["picked up the book", ".", "picked it up"]),
        (r"/^PRP\$$/", ["Her"]),
        ("/(?i)^she$/", ["She"]),
        ("VP <... { VBD ; NP < PRP ; PRT }", ["picked it up"]),
        ("VP <... { VBD ; NP }", []),
        ("PRP : (NN < aunt)", ["it"]),
        ("(NP < DT) | (PRT $- NP)", ["the book", "up"]),
        ("NP < DT | PRT $- NP", ["the book", "up"]),
        ("NP < DT | < PRP", ["the book", "it"]),
        ("NP < DT | !< NN $ PRT", ["the book", "it"]),
        ("NP (< DT | < PRP) $+ PRT", ["it"]),
        ("DT | RP", ["up", "the", "up"]),
        ("(VP < PRT) <2 NP", ["picked it up"]),
        ("VP<NP<2PRT", ["picked up the book"]),
        ("__ ># @NP", ["She", "book", "aunt", "it"]),
        ("__ >># S !< __", ["picked", "picked"]),
        ("S <# (VP <# VBD) <<# /^pick/ << it", ["Her aunt picked it up"]),
    ],
)
def test_tregex(query, words):
    assert found(tree_index(), query) == words


@pytest.mark.parametrize(
    ("phrase", "head"),
    [
        ("(VP (VBZ has) (VP (VBN gone)))", "has"),
        ("(VP (VBG being) (CC and) (VBD was))", "being"),
        ("(NP-SBJ (NP (NN king)) (, ,) (NP (NN fool)))", "king"),
        ("(NP (NN town) (NNS clocks) (PP (IN of)))", "clocks"),
        ("(NP (DT the) (JJ rich) (DT all))", "rich"),
        ("(NP (DT all) (DT those))", "those"),
        ("(PP (IN out) (IN of) (NP (NN town)))", "of"),
        ("(SBAR (IN that) (S (VP (VBD left))))", "that"),
    ],
)
def test_heads_follow_collins(phrase, head):
    assert found(tree_index([phrase]), "__ !< __ >># (__ !> __)") == [head]


def test_heads_are_refused_in_trees_that_the_rules_do_not_cover():
    with pytest.raises(QueryError, match="only for the phrases of the Penn Treebank"):
        search(tree_index(["(IP-MAT (NP-SBJ (PRO hann)) (VBDI fór))"]), "IP-MAT <# VBDI")


def test_an_optional_relation_takes_one_node_and_an_optional_group_takes_all():
    index = tree_index(["(S (VP (NP it) (PP here) (PP now)) (VP (NP that) (S (VP (NP this)))))"])
    assert found(index, "VP < NP=object ?< PP=place", "place") == ["here", "", ""]
    assert found(index, "VP ?[< NP=object < PP=place]", "place") == ["here", "now", "", ""]
    assert found(index, "NP < this ?>> S=clause", "clause") == ["this"]


def test_a_trace_is_followed_to_its_antecedent():
    index = tree_index(["(S (WH-1 who) (WH-12 what) (S (SBJ *T*-1) (V saw) (OBJ *T*-12)))"])
    query = r"/^WH-(\d+)$/#1%i $ (S < ({} < /^\*T\*-(\d+)$/#1%i))"
    assert [found(index, query.format(role)) for role in ("SBJ", "OBJ")] == [["who"], ["what"]]


def test_an_accent_matches_however_it_is_typed():
    assert found(tree_index(["(S (N caf\u00e9))"]), "N < cafe\u0301") == ["caf\u00e9"]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ("pattern { X [upos] } without { X [Lang=de] }", ["owls", "eat", "mice"]),
        ("pattern { X [Lang, !Odd] }", ["fressen", "eat"]),
        ("pattern { X [Case=Nom] }", ["owls"]),
        ("pattern { X [__MISC__Case=Nom] }", ["mice"]),
        ("pattern { X [upos=VERB] } global { sent_id = second }", ["eat"]),
        ('global { genre <> fiction; text = re".*fressen" } pattern { X [upos=VERB] }', ["fressen"]),
        ("pattern { X [upos=VERB] } global { !genre }", ["eat"]),
        ("pattern { meta.genre = news; X [upos=NOUN] }", ["owls"]),
        ("pattern { X [upos=NOUN] } without { meta.genre }", ["mice"]),
        ("global { sent_id = first|second }", ["", ""]),
    ],
)
def test_grew_sees_misc_and_metadata(request_, words):
    text = """# sent_id = first
# text = owls fressen
# genre = news
1 owls _ NOUN _ Case=Nom 2 nsubj _ Odd|Lang=en
2 fressen _ VERB _ _ 0 root _ Lang=de

# sent_id = second
1 eat _ VERB _ _ 0 root _ Lang=en
2 mice _ NOUN _ _ 1 obj _ Case=Nom
"""
    lines = [line if line.startswith("#") else line.replace(" ", "\t") for line in text.splitlines()]
    corpus = read_corpus(Upload("a.conllu", "\n".join(lines).encode()))
    assert found(build_index(corpus.sentences), request_) == words


def test_a_basic_category_keeps_its_opening_hyphen():
    assert found(tree_index(["(S (-NONE- *) (-LRB--1 x) (NP=2 y))"]), "@-NONE-|-LRB-|NP") == ["", "x", "y"]


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        ("pattern { V -[obj]-> O } pattern { O [upos=PRON] }", ["picks"]),
        ("% comment\nwithout { X [Case] }\npattern {\n X [upos=PRON] % too\n Y -> X\n}", ["aunt"]),
        ("pattern { O [upos=NOUN]; V -[obj]-> O }", ["picked"]),
        ("pattern { X [Number__psor=Sing] }", ["Her"]),
        ("pattern { X [Tense=*]; X.Tense <> Past }", ["picks"]),
        ('pattern { X [form=re"pick"] }', []),
        (r'pattern { X [form=re"\(aun\|i\)t"] }', ["aunt", "it"]),
        ('pattern { X [form=re"aunt|it"] }', []),
        ("pattern { X [form=/aunt|it/] }", ["aunt", "it"]),
        ('pattern { * -[re".*poss"]-> X }', ["Her"]),
        ("pattern { X -[2=poss]-> Y }", ["aunt"]),
        ("pattern { X -[compound]-> Y }", []),
        ("pattern { X [upos=NOUN]; X.form = X.lemma }", ["book", "aunt"]),
        ("pattern { X -[root]-> Y }", ["", ""]),
        ("pattern { A [upos=NOUN,]; A < B }", ["aunt"]),
        ("pattern { A [upos=PRON] } without { A > B; B [upos=VERB] }", ["She", "Her"]),
    ],
)
def test_grew(request_, words):
    assert found(word_index(), request_) == words


def test_a_match_is_a_top_node_with_a_choice_of_the_named_ones():
    index = tree_index()
    assert len(search(index, "VP < __")) == 2
    matches = search(index, "VP < !VBD=part ?<2 PRT=early")
    assert matches.sentence.tolist() == [0, 0, 1, 1]
    assert [index.label(node) for node in matches.named["part"]] == ["PRT", "NP", "NP", "PRT"]
    assert [index.positions(node) for node in matches.named["part"]] == [[2], [3, 4], [3], [4]]
    assert [index.words(node) for node in matches.named["early"]] == [["up"], ["up"], [], []]
    assert matches.named["early"][-1] == UNMATCHED
    assert [index.place(node) for node in matches.top] == [4, 4, 6, 6]


def test_a_word_is_given_with_or_without_its_dependents():
    index = word_index()
    node = search(index, "pattern { V -[nsubj]-> S }").named["S"][1]
    assert (index.label(node), index.place(node)) == ("NOUN", 1)
    assert (index.words(node), index.words(node, subtree=False)) == (["Her", "aunt"], ["aunt"])


def test_each_language_searches_its_own_trees_and_keeps_the_sentences_numbers():
    sentences = [Sentence("bare", 1), *tree_sentences(TREES), *word_sentences(WORDS)]
    for text, numbers in {"VP": [1, 2], "pattern { V [upos=VERB] }": [3, 4]}.items():
        query = parse_query(text)
        assert search(build_index(sentences, query.kind), query).sentence.tolist() == numbers


def test_files_may_name_their_trees_differently():
    sentences = [Sentence(name, 1, trees={name: Tree(TREES[0])}) for name in ("parse", "tree")]
    assert len(search(build_index(sentences), "VP")) == 2


def test_the_wrong_language_and_no_trees_are_explained():
    with pytest.raises(InputError, match="Write a Grew request"):
        search(word_index(), "VP")
    with pytest.raises(InputError, match="Write a Tregex query"):
        search(tree_index(), "pattern { X [] }")
    with pytest.raises(InputError, match="no trees"):
        build_index([])


def test_bracketed_dependencies_are_searched_as_dependencies():
    grct = build_index(tree_sentences(["(root (nsubj (NNS dogs)) (VBP bark))"]))
    assert found(grct, "pattern { V -[nsubj]-> S; S [xpos=NNS]; S < V }") == ["bark"]
    lct = build_index(tree_sentences(["(bark (dogs NNS nsubj) VBP root)"]))
    assert found(lct, "pattern { V -[nsubj]-> S }", "S") == ["dogs"]
    with pytest.raises(QueryError, match="word order"):
        search(lct, "pattern { V -[nsubj]-> S; V << S }")


def test_odd_labels_and_deep_trees_are_indexed():
    deep = "(A " * 3000 + "x" + ")" * 3000
    index = tree_index(["(S (SYM \\ ) (N a\u00a0b) (N það))", "(alone)", deep])
    assert index.sentence_words(0) == ["\\", "a\u00a0b", "það"]
    assert found(index, "alone") == ["alone"]
    assert len(search(index, "A <<: x")) == 3000
