"""Each recipe tells its variants apart, and leaves out what offers no choice."""

import pytest

import tkcore
from tests.tasks.particles import conllu
from tkcore.formats.files.sources import Upload

BOOK, READ = "(NP (DT the) (NN book))", "(S (NP-SBJ (PRP I)) (VP (VBD read)))"
PENN = {
    "genitive": [
        ("s", "(NP (NP (NNP Ada) (POS 's)) (NN book))"),
        ("of", f"(NP {BOOK} (PP (IN of) (NP (NNP Ada))))"),
        (None, f"(NP {BOOK} (PP (IN of) (NP (PRP it))))"),
    ],
    "relative": [
        ("that", f"(NP {BOOK} (SBAR (WHNP (WDT that)) {READ}))"),
        ("which", f"(NP {BOOK} (SBAR (WHNP-1 (WDT which)) {READ}))"),
        ("zero", f"(NP {BOOK} (SBAR {READ}))"),
        ("zero", f"(NP {BOOK} (SBAR (WHNP-1 (-NONE- 0)) {READ}))"),
        (None, f"(NP {BOOK} (, ,) (SBAR (WHNP (WDT which)) {READ}))"),
        (None, f"(NP {BOOK} (SBAR (WHNP (WDT that)) (S (NP-SBJ (-NONE- *T*)) (VP (VBD fell)))))"),
    ],
    "Negative do": [
        ("with do", "(S (NP (PRP I)) (VP (VBP do) (RB not) (VP (VB know))))"),
        ("simple", "(S (NP (PRP I)) (VP (VBP know) (RB not)))"),
        (None, "(S (NP (PRP I)) (VP (VBP am) (RB not)))"),
    ],
    "contraction": [
        ("full", "(S (NP (PRP she)) (VP (VBZ is) (ADJP (JJ old))))"),
        ("short", "(S (NP (PRP she)) (VP (VBZ 's) (ADJP (JJ old))))"),
        (None, "(S (NP (PRP she)) (VP (VBZ is) (RB n't) (ADJP (JJ old))))"),
    ],
}
RELATIVE = ("book NOUN 0 root", "{} PRON 4 obj", "I PRON 4 nsubj", "read VERB 1 acl:relcl")
UD = {
    "genitive": [
        ("s", conllu("Ada PROPN 3 nmod:poss", "'s PART 1 case", "book NOUN 0 root")),
        ("of", conllu("the DET 2 det", "book NOUN 0 root", "of ADP 4 case", "Ada PROPN 2 nmod")),
    ],
    "relative": [
        ("that", conllu(*RELATIVE).replace("{}", "that")),
        ("which", conllu(*RELATIVE).replace("{}", "which")),
        (None, conllu(*RELATIVE).replace("{}", "whom")),
        ("zero", conllu("book NOUN 0 root", "I PRON 3 nsubj", "read VERB 1 acl:relcl")),
        (
            None,
            conllu(
                "book NOUN 0 root",
                "in ADP 3 case",
                "which PRON 5 obl",
                "I PRON 5 nsubj",
                "read VERB 1 acl:relcl",
            ),
        ),
    ],
    "negative do": [
        ("with do", conllu("I PRON 4 nsubj", "do AUX 4 aux", "not PART 4 advmod", "know VERB 0 root")),
        ("simple", conllu("I PRON 2 nsubj", "know VERB 0 root", "not PART 2 advmod")),
    ],
    "contraction": [
        ("full", conllu("I PRON 3 nsubj", "will AUX 3 aux", "go VERB 0 root")),
        (
            "short",
            conllu("I PRON 3 nsubj", "will AUX 3 aux", "go VERB 0 root").replace("will\twill", "’ll\twill"),
        ),
    ],
    "order of amod": [
        ("dependent first", conllu("vieux ADJ 2 amod", "livre NOUN 0 root")),
        ("head first", conllu("livre NOUN 0 root", "rouge ADJ 1 amod")),
    ],
}
HISTORICAL = {
    "negative do": [
        ("with do", "( (IP-MAT (NP-SBJ (PRO I)) (DOP do) (NEG not) (VB know) (NP-OB1 (PRO it))))"),
        ("simple", "( (IP-MAT (NP-SBJ (D the) (N king)) (VBP knoweth) (NP-OB1 (PRO it)) (NEG not)))"),
    ]
}


@pytest.mark.parametrize(
    ("file", "name", "cases"),
    [
        (file, *each)
        for file, own in (("a.mrg", PENN), ("a.conllu", UD), ("a.psd", HISTORICAL))
        for each in own.items()
    ],
)
def test_a_recipe_finds_each_variant_and_nothing_else(file, name, cases):
    bank = tkcore.read(Upload(file, "\n".join(tree for _, tree in cases).encode()), recipe=name)
    assert bank.labels == [variant for variant, _ in cases if variant] and not bank.skipped
    assert "variants" in bank.options.arguments() and "recipe" not in bank.options.arguments()


def test_an_unknown_recipe_gets_a_list_of_those_that_suit():
    trees = Upload("a.mrg", b"(X (A a) (B b))\n(X (B b) (A a))")
    with pytest.raises(tkcore.InputError, match="They can take: Order of A and B in X"):
        tkcore.read(trees, recipe="genitive")
    assert tkcore.read(trees, recipe="order of A and B").labels == ["A first", "B first"]
