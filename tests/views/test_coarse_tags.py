import pytest

import tkcore
from tkcore.queries import search
from tkcore.reading.search.like import query_like
from tkcore.views.coarse import coarse_relation, coarse_tag
from tkcore.views.tagsets import HISTORICAL

MERGED = {
    HISTORICAL: """
        DOP>DO-FIN DOD>DO-FIN VBDS>VB-FIN VBI>VB-FIN RDPI>RD-FIN BEPH>BE-FIN AXDI>AX-FIN MDD>MD-FIN
        NEG+BEPI>NEG+BE-FIN VBP+PRO>VB-FIN+PRO VBDI-1>VB-FIN-1 VBPI21>VB-FIN21
        N-D>N NS-G-2>NS-2 ONE+Q-A>ONE+Q VAN-A>VAN N^I>N PRO$^D>PRO$ VB^D>VB ADJP-NOM-PRD>ADJP-PRD
        IP-MAT>IP IP-SUB-SPE=1>IP=1 IP-INF-SPE-SBJ>IP-SBJ IP-PPL-OB1>IP-OB1 CP-THT-PRN-2>CP-2 IPX-MAT=0>IP=0
    """,
    "Penn": """
        VBD>VB-FIN VBP>VB-FIN VBZ>VB-FIN SQ>S SINV>S SBARQ>SBAR S-NOM-SBJ-1>S-SBJ-1 SBAR-TMP>SBAR
    """,
    "STTS": "VVFIN>VV-FIN VVIMP>VV-FIN VAFIN-HD>VA-FIN-HD",
}
APART = {
    HISTORICAL: "VB VBN VAN VAG DO DON MD MD0 NP-SBJ NP-OB1 NP-NOM NP-ACC ADV^D ADV^T PRO$ N$ NS CONJP , -",
    "Penn": "VB VBG VBN MD NNS NP-SBJ SYM -NONE- -LRB- PP-TMP",
    "STTS": "VVINF VVPP VVIZU S",
    "universal": "VERB VBD IP-MAT",
}


@pytest.mark.parametrize("tagset", MERGED)
def test_subdivisions_are_merged(tagset):
    expected = dict(pair.split(">") for pair in MERGED[tagset].split())
    assert {tag: coarse_tag(tag, [tagset]) for tag in expected} == expected


@pytest.mark.parametrize("tagset", APART)
def test_other_distinctions_stay(tagset):
    tags = APART[tagset].split()
    assert [coarse_tag(tag, [tagset]) for tag in tags] == tags


def test_only_the_subtypes_of_universal_relations_go():
    assert list(map(coarse_relation, ["nsubj:pass", "obj", "comp:obj"])) == ["nsubj", "obj", "comp:obj"]


def test_a_finite_verb_is_marked_even_without_function_tags(write):
    folder = write({"a.psd": "(IP-MAT (NP-SBJ (PRO-N hún)) (MDDI vildi) (NP-OB1 (N-A fisk)) (VB kaupa))"})
    [tree] = tkcore.read(folder, view="coarse-tags,no-function-tags,no-words").trees
    assert str(tree) == "(IP (NP PRO) MD-FIN (NP N) VB)"


def test_native_tags_are_merged_by_their_own_tag_set(write):
    rows = ["1 It it PRON PRP _ 2 nsubj:pass _ _", "2 broke break VERB VBD _ 0 root _ _"]
    folder = write({"a.conllu": "\n".join(rows).replace(" ", "\t")})
    [tree] = tkcore.read(folder, view="coarse-tags,native").trees
    assert str(tree) == "(root (nsubj (PRP It)) (VB-FIN broke))"


def test_an_unknown_tag_set_is_left_alone_with_a_warning(write):
    bank = tkcore.read(write({"a.mrg": "(SQ (AT0 the) (NN1 aim) (VBI be))"}), view="coarse-tags")
    assert str(bank.trees[0]) == "(SQ (AT0 the) (NN1 aim) (VBI be))"
    assert any("changes nothing in these trees: coarse-tags" in warning for warning in bank.warnings)


def test_a_variants_finite_verb_stays_finite_and_can_be_searched_for(write):
    verbs = ("VBDI las", "VBPS lesi", "VB lesa")
    trees = [f"(IP-SUB (NP-OB1 (N-A bók)) ({verb}))\n(IP-MAT ({verb}) (NP-OB1 (N-A bók)))" for verb in verbs]
    variants = {"OV": "/^VB/=verb $- /^NP/=object", "VO": "/^VB/=verb $+ /^NP/=object"}
    bank = tkcore.read(write({"a.psd": "\n".join(trees)}), view="coarse-tags", variants=variants)
    assert sum("(VB-FIN-verb " in str(tree) for tree in bank.trees) == 4
    query, source = query_like(bank, "OV", "(VB-FIN-verb)", 0, False)
    assert len(search(bank.index(source), query)) == 2
