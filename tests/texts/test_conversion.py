"""A parse is written as word/tag/head/relation, with a lemma after the word if it differs."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tkcore.formats.heads import check_heads
from tkcore.formats.text.parser.universal import conversion_for, english, german
from tkcore.formats.text.parser.universal.words import Word, as_dependencies

UPOS = {
    "NNP": "PROPN",
    "NE": "PROPN",
    "N": "NOUN",
    "VA": "AUX",
    "V": "VERB",
    "PRP": "PRON",
    "J": "ADJ",
    "IN": "ADP",
    "AP": "ADP",
}


def converted(convert, written):
    rows, words = [each.split("/") for each in written.split()], []
    for at, (word, tag, _, relation) in enumerate(rows):
        form, _, lemma = word.partition("=")
        upos = next((upos for start, upos in UPOS.items() if tag.startswith(start)), "X")
        words.append(Word(at, form, lemma or form, upos, tag, {}, relation))
    for word, (_, _, head, _) in zip(words, rows, strict=True):
        word.attach(words[int(head) - 1] if int(head) else None)
    convert(words)
    return as_dependencies(words)


def arcs(parse):
    return " ".join(f"{head}/{relation}" for head, relation in zip(parse.heads, parse.relations, strict=True))


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "owls/NNS/2/nsubj sleep/VBP/0/ROOT in/IN/2/prep barns/NNS/3/pobj of/IN/4/prep stone/NN/5/pobj",
            "2/nsubj 0/root 4/case 2/obl 6/case 4/nmod",
        ),
        ("she/PRP/2/nsubj is=be/VBZ/0/ROOT not/RB/2/neg old/JJ/2/acomp", "4/nsubj 4/cop 4/advmod 0/root"),
        ("there/EX/2/expl are=be/VBP/0/ROOT owls/NNS/2/attr", "2/expl 0/root 2/nsubj"),
        (
            "it/PRP/3/nsubjpass was=be/VBD/3/auxpass eaten/VBN/0/ROOT by/IN/3/agent owls/NNS/4/pobj",
            "3/nsubj:pass 3/aux:pass 0/root 5/case 3/obl:agent",
        ),
        ("owls/NNS/0/ROOT larks/NNS/1/conj and/CC/2/cc wrens/NNS/2/conj", "0/root 1/conj 4/cc 1/conj"),
        ("give/VB/0/ROOT it/PRP/1/dobj to/IN/1/dative her/PRP/3/pobj", "0/root 1/obj 4/case 1/obl"),
        ("want/VBP/0/ROOT her/PRP/4/nsubj to/TO/4/aux go/VB/1/ccomp", "0/root 1/obj 4/mark 1/xcomp"),
        ("left/VBD/0/ROOT because/IN/1/prep of/IN/2/pcomp rain/NN/2/pobj", "0/root 4/case 2/fixed 1/obl"),
        ("left/VBD/0/ROOT after/IN/1/prep eating/VBG/2/pcomp", "0/root 3/mark 1/advcl"),
        ("Ann/NNP/2/compound Lee/NNP/3/nsubj sang/VBD/0/ROOT", "3/nsubj 1/flat 0/root"),
    ],
)
def test_english(written, expected):
    assert arcs(converted(english.convert, written)) == expected


def test_english_verbs_get_their_mood_and_voice():
    assert "Mood=Imp" in converted(english.convert, "pick/VB/0/ROOT it/PRP/1/dobj up/RP/1/prt").features[0]
    parse = converted(english.convert, "it/PRP/4/nsubjpass will/MD/4/aux be/VB/4/auxpass eaten/VBN/0/ROOT")
    assert parse.features[2:] == ("VerbForm=Inf", "Tense=Past|VerbForm=Part|Voice=Pass")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "sie/PPER/2/sb hat=haben/VAFIN/0/ROOT in/APPR/6/mo der/ART/3/nk Scheune/NN/3/nk "
            "geschlafen/VVPP/2/oc",
            "6/nsubj 6/aux 5/case 5/det 6/obl 0/root",
        ),
        ("es/PPER/2/sb wird=werden/VAFIN/0/ROOT gefressen/VVPP/2/oc", "3/nsubj:pass 3/aux:pass 0/root"),
        (
            "sie/PPER/2/sb ist=sein/VAFIN/0/ROOT alt/ADJD/2/pd und/KON/3/cd klug/ADJD/4/cj",
            "3/nsubj 3/cop 0/root 5/cc 3/conj",
        ),
    ],
)
def test_german(written, expected):
    assert arcs(converted(german.convert, written)) == expected


def test_a_universal_model_is_left_as_it_is():
    written = "in/IN/2/case barns/NNS/3/obl sleep/VBP/0/ROOT"
    assert arcs(converted(conversion_for("en", ["obl", "case"]), written)) == "2/case 3/obl 0/root"


UNIVERSAL = """acl advcl advmod amod appos aux case cc ccomp compound conj cop csubj dep det discourse expl
fixed flat iobj mark nmod nsubj nummod obj obl parataxis punct root vocative xcomp"""
SCHEMES = {
    english.convert: (
        "is=be/VBZ be/VB as/IN well/RB in/IN order/NN of/IN because/IN it/PRP to/TO $/$ ,/, "
        "Mr/NNP Lee/NNP go/VB that/WDT",
        "acl acomp advcl agent appos attr aux auxpass cc ccomp compound conj csubjpass dative dobj expl "
        "intj meta neg npadvmod nsubj nsubjpass oprd pcomp pobj poss predet "
        "prep prt punct quantmod relcl xcomp",
    ),
    german.convert: (
        "ist=sein/VAFIN wird=werden/VAFIN gesehen/VVPP in/APPR Haus/NN Lee/NE es/PPER der/ART und/KON",
        "ac adc ag ams app avc cc cd cj cm cp cvc da dm ep ju mnr mo ng nk nmc oa oc og op par pd pg ph "
        "pm pnc punct rc re rs sb sbp svp uc vo",
    ),
}


@pytest.mark.parametrize("convert", SCHEMES, ids=["english", "german"])
@given(chance=st.randoms(use_true_random=True))
def test_any_parse_becomes_one_tree_with_universal_relations(convert, chance):
    words, relations = (each.split() for each in SCHEMES[convert])
    for _ in range(20):
        order = chance.sample(range(1, 9), 8)
        heads = {word: chance.choice(order[:at] or [0]) for at, word in enumerate(order)}
        written = " ".join(
            f"{chance.choice(words)}/{head}/{chance.choice(relations) if head else 'ROOT'}"
            for _, head in sorted(heads.items())
        )
        parse = converted(convert, written)
        check_heads(parse.forms, parse.heads)
        assert parse.heads.count(0) == 1, written
        assert {each.partition(":")[0] for each in parse.relations} <= set(UNIVERSAL.split()), written
