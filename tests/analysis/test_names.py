"""Names and topics, from the glossaries that come with the program."""

import tomllib
from pathlib import Path

import pytest

import tkcore
from tests.analysis.corpora import bank_of
from tkcore.analysis.grammar import glossary
from tkcore.analysis.grammar.topics import TOPICS

PASSIVE = "(ROOT (S (NP-SBJ (PRP It)) (VP (VBD was) (VP (VBN sold))) (. .)))"
NEGATED = "(ROOT (S (NP-SBJ (PRP We)) (VP (VBP do) (RB not) (VP (VB sell) (NP (NNS pots)))) (. .)))"
CITED = "(ROOT (S (NP-SBJ (NP (NNP Lee)) (PRN (-LRB- -LRB-) (CD 1990) (-RRB- -RRB-))) (VP (VBZ agrees))))"
PLAIN = "(ROOT (S (NP-SBJ (PRP We)) (VP (VBP go) (PP (IN {}) (NP (DT the) (NN hill)))) (. .)))"


def names_in(trees, *texts):
    study = tkcore.Study(bank_of(trees, None))
    return [tuple(each) for each in study.analysis.names.of(list(map(study.pattern, texts)))]


@pytest.mark.parametrize("path", sorted(Path(glossary.__file__).with_name("data").glob("*.toml")))
def test_a_file_that_comes_with_the_program_passes_the_checks_on_a_users(path):
    file = glossary._checked(tomllib.loads(path.read_text("utf-8")))
    assert {*file.labels, *file.words, *(each.topic for each in file.constructions)} <= set(TOPICS)


def test_names_come_from_the_textbook_or_the_labels():
    trees = [
        PASSIVE,
        NEGATED,
        NEGATED.replace("VBP do", "VBD did"),
        CITED,
        *map(PLAIN.format, ["upon", "vpon", "to"]),
    ] * 6
    expected = {
        "of VP (word be): (has VP VBN)": ("Passive", "voice"),
        "of S: (word NP-SBJ we)": ("First-person subject", "subjects and objects"),
        "of VP: (has PP)": ("Of verb phrases, those with a prepositional phrase", "adverbials"),
        "of VP (has PP) (has VBP): no (order PP VBP)": (
            "Plain present-tense verb before prepositional phrase",
            "word order",
        ),
        "(NP-SBJ (NP) (PRN))": ("Subject made of noun phrase + parenthetical", "citations"),
        "(PP (IN vpon) (NP))": ("Prepositional phrase made of “vpon” + noun phrase", "spellings"),
        "(NP (DT the) (NN hill))": ("Noun phrase made of “the” + “hill”", "set phrases"),
    }
    assert names_in(trees, *expected) == list(expected.values())


def test_another_tag_set_gets_names_of_its_own_labels():
    trees = ["(GN (DETERM le) (NOM chat))", "(GN (NOM eau))"] * 5
    assert names_in(trees, "of GN: no (has DETERM)") == [
        ("Of the uses of GN, those without DETERM", "other constructions")
    ]
