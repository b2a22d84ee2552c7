"""Each view on worked examples."""

import pytest

import tkcore
from tkcore.common.locations import SAMPLE
from tkcore.formats.files.sources import Upload
from tkcore.reading.read import tree_like
from tkcore.views.view import View

PENN = "(S (NP-SBJ-1 (DT The) (NNS Otters)) (VP (VBD were) (VP (VBN fed) (NP (-NONE- *-1)))) (. .))"
HISTORICAL = """( (IP-MAT (NP-SBJ *con*) (VBDI las-lesa) (CODE <paren>) (NP-OB1 (PRO-A hana-hún)
    (CP-REL (WNP-1 0) (C sem-sem) (IP-SUB (NP-SBJ *T*-1) (BEDI var-vera) (ADJ-N blá-græn-blá-grænn))))
    (. .-.)) (ID 1900.SAGA,.1))"""
CONLLU = """1	The	the	DET	DT	Definite=Def	2	det	_	_
2	Otters	otter	NOUN	NNS	Case=Nom|Number=Plur	3	nsubj	_	_
3	swam	swim	VERB	VBD	Tense=Past	0	root	_	_
4	!	!	PUNCT	.	_	3	punct	_	_
"""
KELP_GRCT = """(SYNT##root(SYNT##nsubj(SYNT##det(POS##DT(LEX##the::d)))(POS##NN(LEX##otter::n)))
    (POS##VBD(LEX##swim::v)))"""
KELP_LCT = "(LEX##swim::v(LEX##otter::n(POS##NN)(SYNT##nsubj))(POS##VBD)(SYNT##root))"


def read_text(text, view=None):
    return tkcore.read(Upload("trees.txt", text.encode()), view=view)


@pytest.mark.parametrize(
    ("text", "view", "expected"),
    [
        (PENN, None, PENN),
        (PENN, "lower", PENN.replace("The", "the").replace("Otters", "otters")),
        (PENN, "grammar", PENN.replace("The", "the").replace("Otters", "_").replace("fed", "_")),
        (PENN, "no-words,no-empty", "(S (NP-SBJ-1 DT NNS) (VP VBD (VP VBN)) .)"),
        (PENN, "no-indices", PENN.replace("-1", "")),
        (PENN, "no-function-tags", PENN.replace("-SBJ", "")),
        (PENN, "no-punctuation", PENN.replace(" (. .)", "")),
        ("(NP (-LRB- -LRB-) (CC &) (CD 0) (SYM *))", "no-punctuation,no-empty", "(NP (CC &) (CD 0) (SYM *))"),
        ("(NP (-LRB- -LRB-) (NN X-Ray))", "lower,no-function-tags", "(NP (-LRB- -LRB-) (NN x-ray))"),
        (
            HISTORICAL,
            "grammar,no-indices",
            "(ROOT (IP-MAT (NP-SBJ *con*) (VBDI _) (NP-OB1 (PRO-A hana) (CP-REL (WNP 0) (C sem) "
            "(IP-SUB (NP-SBJ *T*) (BEDI var) (ADJ-N _)))) (. .)))",
        ),
        (
            HISTORICAL,
            "lemma,no-empty,no-function-tags,no-punctuation",
            "(ROOT (IP (VBDI lesa) (NP (PRO hún) (CP (C sem) (IP (BEDI vera) (ADJ blá-grænn))))))",
        ),
        (
            "(S (NP-SB (ART Der) (NN Otter)) (VAFIN hat) (VVPP gebadet) ($. .))",
            "grammar",
            "(S (NP-SB (ART der) (NN _)) (VAFIN hat) (VVPP _) ($. .))",
        ),
        (CONLLU, None, "(root (nsubj (det (DET The)) (NOUN Otters)) (VERB swam) (punct (PUNCT !)))"),
        (CONLLU, "grammar,native,no-punctuation", "(root (nsubj (det (DT the)) (NNS _)) (VBD _))"),
        (
            CONLLU,
            "no-words,features=Number+tense",
            "(root (nsubj (det DET) NOUN|Number=Plur) VERB|Tense=Past (punct PUNCT))",
        ),
        (CONLLU, "lct,lemma", "(swim (otter (the DET det) NOUN nsubj) (! PUNCT punct) VERB root)"),
        (CONLLU, "loct,grammar", "([VERB] ([NOUN] the) !)"),
        (KELP_GRCT, "loct", "(swim (otter the))"),
        (KELP_GRCT, "grammar", "(root (nsubj (det (DT the)) (NN _)) (VBD _))"),
        (KELP_LCT, "grammar", "([VBD] ([NN] NN nsubj) VBD root)"),
    ],
)
def test_view_of_a_worked_example(text, view, expected):
    assert str(read_text(text, view).trees[0]) == expected


def test_the_context_keeps_the_words_that_the_view_hid():
    bank = read_text(HISTORICAL, "no-words,no-empty,no-punctuation")
    assert bank.contexts[0].words == ("las", "hana", "sem", "var", "blá-græn", ".")
    assert bank.contexts[0].word_nodes[-1] == -1
    assert not bank.has_words


def test_grammar_goes_by_frequency_for_unknown_tags_and_new_trees_are_masked_alike():
    text = "\n".join(f"(cl (t1 Na) (t2 word{number}) (t3 .))" for number in range(20))
    bank = read_text(text, "grammar")
    assert set(map(str, bank.trees)) == {"(cl (t1 na) (t2 _) (t3 .))"}
    assert (
        str(tree_like(bank, "(cl (t2 new) (t2 new) (t2 new) (t1 na))").trees[0])
        == "(cl (t2 _) (t2 _) (t2 _) (t1 na))"
    )


def test_bracketed_dependencies_are_recognised_and_kept_as_written():
    assert tkcore.read(SAMPLE).kind == "constituency"
    bank = tkcore.read(SAMPLE, tree="dependency")
    rows = SAMPLE.read_text(encoding="utf-8").splitlines()[1:]
    assert bank.kind == "dependency"
    assert list(map(str, bank.trees)) == [row.split("\t")[4] for row in rows]
    assert all(context.heads.count(0) == 1 for context in bank.contexts)
    assert read_text(KELP_GRCT).contexts[0].words == ("the", "otter", "swim")
    assert read_text(KELP_LCT).kind == "dependency"


def test_a_tree_that_the_view_empties_is_listed():
    bank = read_text(f"{PENN}\n(X (. !))", "no-punctuation")
    assert (len(bank), [skipped.line for skipped in bank.skipped]) == (1, [2])


def test_a_very_deep_tree_needs_no_recursion():
    chain = "".join(f"{word}\tw\tw\tNOUN\t_\t_\t{word - 1}\tdep\t_\t_\n" for word in range(1, 1500))
    for text, view in (("(S " * 2000 + "(NN x)" + ")" * 2000, "grammar"), (chain, "lct"), (chain, None)):
        assert len(read_text(text, view).trees[0].nodes().labels) > 2000


def test_a_view_is_written_as_it_is_parsed():
    view = View.parse("LCT, lemma,no-words,no-indices,features=Case+Tense")
    assert (view.structure, view.words, view.features) == ("lct", "none", ("Case", "Tense"))
    assert View.parse(str(view)) == view


@pytest.mark.parametrize(
    ("view", "cause"),
    [("gramar", "not a view"), ("lct,grct", "contradicts"), ("lct", "for dependency trees")],
)
def test_a_bad_view_is_refused(view, cause):
    with pytest.raises(tkcore.InputError, match=cause):
        read_text(PENN, view)
