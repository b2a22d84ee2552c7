"""What a study of variants holds constant, and what it sets apart as given by the definition."""

import numpy as np
import pytest

import tkcore
from tkcore.analysis.findings.heads import head_words

VERBS = ["think", "know", "say", "claim", "note", "feel"]
NOUNS = ["owls", "bats", "eels", "larks", "moths", "hares", "voles"]
THAT = {"that": "VP < VB=verb < (SBAR <1 IN <2 S=clause)", "zero": "VP < VB=verb < (SBAR <: S=clause)"}


def study_of(folder, sentence, variants, count=600):
    random = np.random.default_rng(0)
    trees = [
        f"(TOP {f'(INTJ w{number})' * random.integers(1, 9)} {sentence(random)})" for number in range(count)
    ]
    (folder / "text.mrg").write_text("\n".join(trees))
    return tkcore.Study(tkcore.read(folder, variants=variants))


def complement(random, chance_of_zero):
    """The first three verbs like pronouns."""
    verb = random.integers(len(VERBS))
    is_pronoun = random.random() < (0.8 if verb < 3 else 0.2)
    subject = "(NP (PRP they))" if is_pronoun else f"(NP (DT the) (NNS {random.choice(NOUNS)}))"
    that = "" if random.random() < chance_of_zero(verb, is_pronoun) else "(IN that)"
    return f"(VP (VB {VERBS[verb]}) (SBAR {that} (S {subject} (VP (VBP nap)))))"


def fragments(study, **options):
    tables = [study.findings(top=None, words=words, **options) for words in (False, True)]
    return [text for table in tables for text in table["fragment"]]


def test_a_verbs_own_preference_is_a_finding_only_where_the_verb_is_named(tmp_path):
    study = study_of(
        tmp_path, lambda random: complement(random, lambda verb, _: 0.9 if verb < 3 else 0.1), THAT
    )
    assert "(VB-verb think)" in fragments(study)
    assert all(any(verb in text for verb in VERBS) for text in fragments(study))
    assert fragments(study, control=["verb"]) == []


def test_what_holds_within_each_verb_is_found_until_its_head_is_held_constant(tmp_path):
    study = study_of(
        tmp_path, lambda random: complement(random, lambda _, pronoun: 0.8 if pronoun else 0.2), THAT
    )
    assert any("PRP" in text and "verb " not in text for text in fragments(study))
    assert set(head_words(study.bank, "clause")) == {"nap"}
    variants = {name: query.replace("S=clause", "(S < NP=subject)") for name, query in THAT.items()}
    by_subject = tkcore.Study(tkcore.read(tmp_path, variants=variants))
    assert set(head_words(by_subject.bank, "subject")) == {"they", *NOUNS}
    assert fragments(by_subject)
    assert not fragments(by_subject, control=["subject"])


def test_the_variants_own_word_is_set_apart_and_the_rest_of_its_part_is_kept(tmp_path):
    variants = {
        "that": "VP < VB=verb < (SBAR=clause < (IN < /^[Tt]hat$/))",
        "zero": "VP < VB=verb < (SBAR=clause <: S)",
    }
    study = study_of(
        tmp_path, lambda random: complement(random, lambda _, pronoun: 0.8 if pronoun else 0.2), variants
    )
    assert not any("IN" in text or "that" in text for text in fragments(study, likely=True))
    assert any("PRP" in text for text in fragments(study))
    assert study.findings()["share_with"].max() < 0.95
    assert "“that” in clause" in study.findings().attrs["notes"]["that"][0]
    [card] = study.analysis.cards.of([("that", study.pattern("(IN that)"))], study.controls())
    assert card.verdict == "given by the definition"


def negation(random):
    """*Know* mostly does without *do*. All its places cut down to the same few trees."""
    verb = random.choice(["know", *VERBS])
    if random.random() < (0.15 if verb == "know" else 0.7):
        return f"(IP (NP (PRO I)) (DOP do) (NEG not) (VB {verb}))"
    return f"(IP (NP (PRO I)) {random.choice([f'(VBP {verb})'] * 3 + [f'(VBD {verb}ed)'])} (NEG not))"


@pytest.mark.parametrize("verb", ["/^VB/", "VB|VBP|VBD"])
def test_the_verbs_form_is_set_apart_and_the_commonest_verb_is_tested(tmp_path, verb):
    variants = {"do": f"IP < DOP < {verb}=verb", "plain": f"IP < ({verb}=verb $. NEG)"}
    study = study_of(tmp_path, negation, variants)
    assert not any("VB" in text or "ed)" in text for text in fragments(study))
    assert "(know)" in study.findings("plain", words=True)["fragment"].sum()


def test_a_real_rule_without_exceptions_is_still_a_finding(tmp_path):
    study = study_of(tmp_path, lambda random: complement(random, lambda _, pronoun: pronoun), THAT)
    assert study.findings("zero")["share_with"].max() == 1
