import pytest

import tkcore
from tests.tasks.annotated import assert_contexts_fit, relation_file, relation_record
from tkcore.formats.files.sources import Upload
from tkcore.trees.sentence import Span

PARSE = (
    "(S (NP (DT The) (NN flood)) (VP (VBD was) "
    "(VP (VBN caused) (PP (IN by) (NP (JJ heavy) (NN rain))))) (. .))"
)


def relations(*records, **options):
    return tkcore.read(relation_file(*records), task="relations", **options)


def test_the_entities_are_marked_in_the_path_between_them():
    bank = relations(relation_record())
    assert str(bank.trees[0]) == (
        "(ROOT (nsubjpass (E1 (NN flood))) (auxpass (VBD was)) (VBN caused) "
        "(agent (IN by) (pobj (amod (JJ heavy)) (E2 (NN rain)))))"
    )
    assert bank.contexts[0].marks == (Span("E1", 1, 2), Span("E2", 6, 7))
    assert len(bank.contexts[0].words) == 8
    assert_contexts_fit(bank)


def test_a_long_entity_is_kept_whole_and_marked_at_its_head_with_its_type():
    bank = relations(relation_record(first=(4, 4), second=(5, 6), obj_type="WEATHER"))
    assert str(bank.trees[0]) == "(ROOT (E1 (IN by)) (pobj (amod (JJ heavy)) (E2-WEATHER (NN rain))))"


def test_direction_counts_and_the_pairs_of_one_sentence_stay_together():
    other = relation_record(token=["A", "storm", "was", "brought", "by", "cold", "air", "."])
    bank = relations(relation_record(), relation_record("no_relation", (6, 6), (1, 1)), other)
    assert str(bank.trees[1]) == str(bank.trees[0]).translate(str.maketrans("12", "21"))
    assert bank.labels[:2] == ["Cause-Effect(e2,e1)", "no_relation"]
    assert bank.background == "no_relation"
    assert bank.units[0] == bank.units[1] != bank.units[2]


def test_entities_under_different_roots_meet_at_the_top():
    bank = relations(relation_record(stanford_head=[2, 0, 2, 0, 4, 7, 5, 4]))
    assert bank.trees[0].leaves() == ["flood", "was", "caused", "by", "heavy", "rain"]
    assert_contexts_fit(bank)


def test_the_path_enclosed_constituency_tree():
    bank = relations(relation_record(second=(5, 6), tree=PARSE), tree="tree")
    assert str(bank.trees[0]) == (
        "(S (NP (E1 (NN flood))) (VP (VBD was) "
        "(VP (VBN caused) (PP (IN by) (E2 (NP (JJ heavy) (NN rain)))))))"
    )
    assert_contexts_fit(bank)


def test_an_entity_inside_the_other():
    bank = relations(relation_record(first=(5, 6), second=(5, 5), tree=PARSE), tree="tree")
    assert str(bank.trees[0]) == "(E1 (NP (E2 (JJ heavy)) (NN rain)))"


@pytest.mark.parametrize("changes", [{"second": (6, 9)}, {"tree": "(S (NN flood) (NN rain))"}])
def test_a_span_outside_its_sentence_costs_only_that_sentence(changes):
    good = relation_record(tree=PARSE)
    bank = relations(good, relation_record(**{"tree": PARSE} | changes), good, tree="tree")
    assert len(bank) == 2
    assert [(item.line, "outside" in item.reason) for item in bank.skipped] == [(3, True)]


def test_a_missing_no_relation_class_is_pointed_out():
    bank = relations(relation_record())
    assert bank.background is None
    assert "micro-F1 counts every class" in bank.warnings[-1]


def test_options_of_the_role_tasks_are_not_ignored_silently():
    assert "do not apply" in relations(relation_record(), flat_features=True).warnings[-1]


def test_a_file_without_entities_is_refused():
    with pytest.raises(tkcore.InputError, match=r"plain\.mrg, line 1.*no pair of entities"):
        tkcore.read(Upload("plain.mrg", PARSE.encode()), task="relations")


def test_text_with_inline_marks():
    pytest.importorskip("en_core_web_sm")
    text = b'1\t"The <e1>flood</e1> was caused by heavy <e2>rain</e2>."\nCause-Effect(e2,e1)\n'
    bank = tkcore.read(Upload("marked.txt", text), task="relations")
    assert bank.labels == ["Cause-Effect(e2,e1)"]
    assert bank.trees[0].leaves() == ["flood", "was", "caused", "by", "heavy", "rain"]
    assert_contexts_fit(bank)


def test_the_class_for_no_relation_is_still_known_when_renamed():
    bank = relations(relation_record(), relation_record("no_relation"), rename={"no_relation": "Nothing"})
    assert bank.background == bank.labels[1] == "Nothing"


def test_a_misspelt_class_is_refused():
    with pytest.raises(tkcore.InputError, match="no class 'no_relatoin'"):
        relations(relation_record(), relation_record("no_relation"), drop=["no_relatoin"])
