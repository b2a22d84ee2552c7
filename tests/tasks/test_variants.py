"""What an example of a variant holds, and what it must not give away."""

import pytest

import tkcore
from tests.tasks.particles import JOINED, SPLIT, VARIANTS, conllu, sentence, sentences, write_corpus
from tkcore.formats.files.sources import Upload
from tkcore.reading.warnings import data_warnings
from tkcore.tasks.variants.recipes import PENN, RECIPES, UD_ENGLISH

CUP = "(DT the) (NN cup)"
BOTH = f"{sentence('held', CUP, split=False)}\n{sentence('held', CUP, split=True)}"


def read(text, variants, **options):
    name = "a.mrg" if text.startswith("(") else "a.conllu"
    return tkcore.read(Upload(name, text.encode()), variants=dict(variants), **options)


def trees(bank):
    return list(map(str, bank.trees))


def test_an_example_is_the_shared_parts_in_one_order():
    bank = read(BOTH, VARIANTS)
    assert bank.labels == ["joined", "split"]
    assert trees(bank) == ["(PLACE (VBD-verb held) (NP-object (DT the) (NN cup)))"] * 2
    assert [context.marks[1] for context in bank.contexts] == [("object", 3, 5), ("object", 2, 4)]
    assert list(bank.contexts[1].word_nodes) == [-1, 2, 5, 7, -1, -1]
    assert bank.part_lengths() == {"verb": [1, 1], "object": [2, 2]}
    assert bank.vectors[0]["length of object≥2"] and "length of object≥3" not in bank.vectors[0]


def test_a_part_loses_its_function_tag_and_the_other_named_nodes():
    text = "(S (VP (VB say) (SBAR-OBJ-1 (X (IN that)) (S (VB go) (, ,) (-NONE- *)))))\n"
    text += "(S (VP (VB say) (SBAR (S (VB go) (, ,) (-NONE- *)))))"
    bank = read(text, {"that": "@SBAR=clause << IN=that", "zero": "@SBAR=clause !<< IN"})
    assert trees(bank) == ["(PLACE (SBAR-clause (S (VB go) (, ,) (-NONE- *))))"] * 2
    assert bank.part_lengths() == {"clause": [1, 1]}


def test_a_query_sees_what_the_view_hides():
    variants = {"cup": "NP=object << cup", "name": "NP-SBJ=object"}
    bank = read(BOTH, variants, view="grammar,no-function-tags")
    assert set(zip(bank.labels, trees(bank), strict=True)) == {
        ("cup", "(PLACE (NP-object (DT the) (NN _)))"),
        ("name", "(PLACE (NP-object (NNP _)))"),
    }


def test_words_and_absent_nodes_can_be_parts():
    bank = read(BOTH, {"a": "VP <2 PRT << held=word ?< PP=place", "b": "VP <3 PRT << held=word ?< PP=place"})
    assert trees(bank) == ["(PLACE (VBD-word held) place)"] * 2
    assert bank.part_lengths()["place"] == [0, 0]


def test_the_surrounding_clause_has_a_blank_for_the_place():
    around = "(S-AROUND (NP-SBJ (NNP Ada)) (HERE HERE) (. .))"
    bank = read(BOTH, VARIANTS, surrounding_clause=True)
    assert trees(bank) == [f"(PLACE (VBD-verb held) (NP-object (DT the) (NN cup)) {around})"] * 2


PAIRS = {
    (PENN, 0): BOTH,
    (
        PENN,
        1,
    ): "(S (VP (VB say) (SBAR (IN that) (S (VB go)))))\n(S (VP (VB say) (SBAR (-NONE- 0) (S (VB go)))))",
    (PENN, 2): "(S (VP (VBD gave) (NP (NNP Bo)) (NP (NN tea))))\n"
    "(S (VP (VBD gave) (NP (NN tea)) (PP-DTV (TO to) (NP (NNP Bo)))))",
    (UD_ENGLISH, 0): conllu("I PRON 2 nsubj", "held VERB 0 root", "up ADP 2 compound:prt", "tea NOUN 2 obj")
    + conllu("I PRON 2 nsubj", "held VERB 0 root", "tea NOUN 2 obj", "up ADP 2 compound:prt"),
    (UD_ENGLISH, 1): conllu("say VERB 0 root", "that SCONJ 4 mark", "we PRON 4 nsubj", "go VERB 1 ccomp")
    + conllu("say VERB 0 root", "we PRON 3 nsubj", "go VERB 1 ccomp"),
    (UD_ENGLISH, 2): conllu("give VERB 0 root", "Bo PROPN 1 iobj", "tea NOUN 1 obj")
    + conllu("give VERB 0 root", "tea NOUN 1 obj", "to ADP 4 case", "Bo PROPN 1 obl"),
}


@pytest.mark.parametrize("surrounding_clause", [False, True])
@pytest.mark.parametrize(("scheme", "number"), PAIRS)
def test_each_recipe_makes_one_example_of_a_minimal_pair(scheme, number, surrounding_clause):
    variants = RECIPES[scheme][number].variants
    for view in ("all", "no-words") if scheme == PENN else ("grct", "lct", "loct", "no-words"):
        bank = read(PAIRS[scheme, number], variants, view=view, surrounding_clause=surrounding_clause)
        assert bank.labels == [each.name for each in variants]
        assert bank.trees[0] == bank.trees[1]
        assert bank.vectors[0] == bank.vectors[1]


def test_a_dependency_head_above_a_part_gives_only_its_word():
    bank = read(PAIRS[UD_ENGLISH, 0], RECIPES[UD_ENGLISH][0].variants, surrounding_clause=True)
    parts = "(verb (VERB held)) (object (NOUN tea)) (particle (ADP up))"
    assert trees(bank)[0] == f"(PLACE {parts} (AROUND (nsubj (PRON I)) (HERE HERE)))"


def test_a_place_of_several_variants_is_listed_and_not_guessed():
    bank = read(BOTH, {"any": "VP < /^VB/=verb < NP=object", "split": SPLIT})
    assert bank.labels == ["any"]
    assert list(map(str, bank.skipped)) == [
        "a.mrg, line 2: the place “held the cup” matches several variants: any, split"
    ]
    assert "several variants match" in bank.warnings[0]


def test_a_variant_without_a_match_is_explained():
    bank = read(BOTH, VARIANTS | {"third": "VP < /^VB/=verb < NP=object < PTR"})
    assert "“third” has no match. There is no label or word “PTR”" in bank.warnings[0]


@pytest.mark.parametrize(
    ("variants", "options", "message"),
    [
        ({"one": JOINED}, {}, "at least two variants"),
        ({"a": "NP=x", "b": "VP=y"}, {}, "share no named node .a names x; b names y"),
        ({"a": JOINED, "b": "VP <"}, {}, "in the variant “b”, at character"),
        ({"a": JOINED, "b": "pattern { verb [] }"}, {}, "all Tregex or all Grew"),
        ({"a": "pattern { V [] }", "b": "pattern { V [] }"}, {}, "the trees are constituents"),
        ({"a": JOINED, "a ": SPLIT}, {}, "two variants are called “a”"),
        ({"a": "XP=x", "b": "YP=x"}, {}, "no tree is left to use. The variant “a” has no match"),
        (VARIANTS, {"label": "file"}, "takes no label"),
        (VARIANTS, {"task": "roles"}, "do not go with 'roles'"),
    ],
)
def test_bad_variants_are_refused(variants, options, message):
    with pytest.raises(tkcore.InputError, match=message):
        read(BOTH, variants, **options)


def giveaways(bank):
    return [warning for warning in data_warnings(bank) if "all but decides" in warning]


def test_a_fragment_that_decides_the_variant_is_warned_of(tmp_path):
    folder = write_corpus(tmp_path)
    assert not giveaways(tkcore.read(folder, variants=VARIANTS))
    [warning] = giveaways(tkcore.read(folder, variants={"joined": "VP=vp <2 PRT", "split": "VP=vp <3 PRT"}))
    assert "before its sister" in warning and "100% of" in warning and "the variant itself" in warning


def test_whole_sentences_labelled_by_their_variant_are_warned_of():
    def bank(label):
        rows = [f"{label(number, split)}\t{line}\n" for number, (line, split) in enumerate(sentences(80))]
        return tkcore.read(Upload("a.tsv", f"class\ttree\n{''.join(rows)}".encode()))

    assert "choice between variants" in giveaways(bank(lambda _, split: "xy"[split]))[0]
    assert not giveaways(bank(lambda number, _: "xy"[number % 2]))


def test_filters_and_documents_apply(tmp_path):
    bank = tkcore.read(write_corpus(tmp_path), variants=VARIANTS, where={"file.2": "a"})
    assert (len(bank), len(set(bank.groups))) == (150, 10)


def test_the_kernel_svm_cannot_read_the_variant_off_the_example(tmp_path):
    bank = tkcore.read(write_corpus(tmp_path, at_random=True), variants=VARIANTS, surrounding_clause=True)
    assert tkcore.train(bank, folds=3, L=2).scores["kernel"]["accuracy"] < 0.6


def test_it_is_a_study_like_any_other(tmp_path):
    folder = write_corpus(tmp_path / "texts")
    study = tkcore.train(tkcore.read(folder, variants=VARIANTS), L=5).with_sweep([2, 5])
    assert study.scores["kernel"]["accuracy"] > 0.7
    tkcore.save_study(study, tmp_path / "a.study")
    again = tkcore.load_study(tmp_path / "a.study")
    assert again.bank.options == study.bank.options
    assert set(again.concordance("(NP-object (PRP))")["match"]) == {"it", "them"}

    long = "(DT the) (JJ old) (JJ old) (JJ old) (NN cup)"
    new = [sentence("held", "(PRP it)", split=False), "(S (VB go))", sentence("held", long, split=True)]
    (tmp_path / "new.mrg").write_text("\n".join(new))
    predicted = again.predict(tmp_path / "new.mrg")
    assert predicted[["line", "class"]].to_numpy().tolist() == [[1, "split"], [3, "joined"]]
    assert set(again.explain(new[0])["class"]) == {"split"}
    assert len(again.explain(again.bank.trees[0]))
    with pytest.raises(tkcore.InputError, match="gives 2 examples"):
        again.explain(f"(S {new[0]} {new[2]})")
