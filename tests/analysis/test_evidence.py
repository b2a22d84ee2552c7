from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests import naive
from tests.analysis.corpora import PLANTED, VERBS, bank_of, genre_evidence, genres
from tkcore.analysis.evidence import Evidence
from tkcore.common.errors import InputError
from tkcore.kernels import KERNELS
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.learning.experiments.running import run_experiment
from tkcore.learning.folds import Evaluation
from tkcore.learning.listing.confirmation import CONFIRMED, TOO_RARE
from tkcore.learning.listing.ranking import RankingOptions
from tkcore.learning.settings import Settings
from tkcore.patterns.pattern import FlatFeature, Fragment, published
from tkcore.patterns.vocabulary import Vocabulary
from tkcore.trees.tree import Tree

PLAIN = RankingOptions(fold=False, patterns=False, min_documents=1)
PLANT = Fragment(PLANTED)


def listed(evidence, label, options=None):
    return published(evidence.ranking(label, options).rows)


@pytest.mark.parametrize("name", KERNELS)
def test_counts_equal_a_naive_matchers(name):
    bank = genres(3, 3)
    evidence = Evidence(run_experiment(bank, Settings.of(None, kernel=name)))
    counted = {tree: naive.rooted_counts(tree, TreeKernel(name)) for tree in set(bank.trees)}
    labels, groups, train = np.array(bank.labels), np.array(bank.groups), evidence.experiment.shown.train
    rows = listed(evidence, "guide", PLAIN).head(6)
    assert len(rows)
    for row in rows.itertuples():
        counts = np.array([counted[tree][naive.parse(row.fragment)] for tree in bank.trees])
        own = (counts > 0) & (labels == "guide")
        figures = evidence.statistics(Fragment(row.fragment)).set_index("class").loc["guide"]
        assert (figures["trees"], figures["documents"]) == (own.sum(), len(set(groups[own])))
        assert (row.trees, row.documents) == (own[train].sum(), len(set(groups[train][own[train]])))
        assert len(evidence.concordance(Fragment(row.fragment)).lines()) == counts.sum()
        assert (
            len(evidence.concordance(Fragment(row.fragment), classes=["news"]))
            == counts[labels == "news"].sum()
        )


def test_the_default_list_finds_what_was_planted_and_hides_topic_words():
    evidence = genre_evidence()
    ranking, everything = evidence.ranking("guide"), listed(evidence, "guide", PLAIN)
    assert everything["fragment"].str.contains("topic").any()
    assert not listed(evidence, "guide")["fragment"].str.contains("topic").any()
    assert ranking.hidden == len(everything) - len(ranking.rows) > 0
    [rank] = ranking.rows.loc[ranking.rows["feature"] == PLANT, "rank"]
    entry = ranking.table.iloc[rank - 1]
    assert rank <= 3
    assert entry["mark"] == CONFIRMED
    assert {"(IN near)", PLANTED} <= {each.text for each in (entry["feature"], *entry["folded"])}
    assert evidence.similar("guide", PLANT, (), RankingOptions())[0] == entry["feature"]
    assert (everything.loc[everything["fragment"].str.contains("topic"), "mark"] == TOO_RARE).all()


def test_one_word_variants_make_a_pattern():
    table = genre_evidence().ranking("guide").table
    [fillers] = table.loc[table["pattern"] == "(VB ___)", "fillers"]
    assert set(fillers) >= set(VERBS["guide"])


def test_held_out_trees_change_marks_but_never_the_ranking():
    first = genre_evidence().experiment
    training, test = first.bank.take(first.shown.train), first.bank.take(first.shown.test)
    swapped = replace(test, labels=[{"guide": "news", "news": "guide"}[label] for label in test.labels])
    honest, reversed_ = (
        Evidence(run_experiment(training, Settings(), test=given)).ranking("guide").rows
        for given in (test, swapped)
    )
    pd.testing.assert_frame_equal(*(rows.drop(columns=["mark", "p", "q"]) for rows in (honest, reversed_)))
    assert CONFIRMED in set(honest["mark"]) - set(reversed_["mark"].head(10))


def test_documents_seen_in_training_confirm_nothing():
    ranking = Evidence(run_experiment(genres(4, 4), Settings(), Evaluation(by_document=False))).ranking(
        "guide"
    )
    assert set(ranking.rows["mark"]) == {TOO_RARE}
    assert "nothing can be confirmed" in ranking.notes[-1]


def test_the_document_filter_says_when_a_class_has_too_few():
    evidence = Evidence(run_experiment(genres(2, 12), Settings()))
    few, enough = evidence.ranking("guide"), evidence.ranking("news")
    assert few.hidden == 0 < enough.hidden
    assert "filter on documents is off" in few.notes[0]
    assert not any("filter" in note for note in enough.notes)


@pytest.mark.parametrize(
    ("options", "holds"),
    [
        ({"against": True}, lambda row: row.weight < 0),
        ({"min_size": 2, "max_size": 2}, lambda row: row.size == 2),
        ({"roots": ("PP", "VP")}, lambda row: row.root in ("PP", "VP")),
        ({"word": "Near"}, lambda row: "near" in row.words),
        ({"search": "pp nea"}, lambda row: "(PP" in row.fragment and "near" in row.fragment),
        ({"search": "(IN near)"}, lambda row: "(IN near)" in row.fragment),
        ({"words": "without"}, lambda row: not row.words),
        ({"words": "with"}, lambda row: bool(row.words)),
    ],
)
def test_a_filter_keeps_exactly_what_it_says(options, holds):
    evidence = genre_evidence()
    everything = listed(evidence, "guide", replace(PLAIN, against="against" in options))
    kept = listed(evidence, "guide", replace(PLAIN, **options))["fragment"].tolist()
    assert kept == [row.fragment for row in everything.itertuples() if holds(row)] != []


def test_a_filter_that_leaves_nothing_gives_an_empty_list():
    ranking = genre_evidence().ranking("guide", RankingOptions(word="absent", search="too"))
    assert ranking.table.empty
    assert ranking.top(5).empty


@pytest.mark.parametrize("order", ["weight", "linear_weight", "keyness"])
def test_orders(order):
    for against in (False, True):
        values = genre_evidence().ranking("news", replace(PLAIN, order=order, against=against)).rows[order]
        assert values.tolist() == sorted(values, reverse=not against)


def test_top_is_filled_up_from_folded_fragments():
    ranking = genre_evidence().ranking("guide")
    wanted = len(ranking.table) + 3
    assert ranking.top(wanted)["feature"].nunique() == wanted
    assert len(ranking.top(10**6)) == len(ranking.rows)


def test_a_typed_fragment_gets_the_same_evidence():
    evidence = genre_evidence()
    assert evidence.feature(" (PP(IN (near))\n NP)") == PLANT
    typed = Fragment("(S (NP (DT a) (NN)) (VP (VB) (PP (IN near) (NP (DT the) (NN)))))")
    assert evidence.mined("guide", typed) is None
    assert evidence.verdict("guide", typed, ())[:2] == ("finding", False)
    assert evidence.verdict("news", typed, ()).against
    held_out = evidence.held_out("guide", typed)
    assert [held_out.rate, held_out.other_rate] == evidence.statistics(typed, "held_out")["rate"].tolist()
    line = evidence.concordance(PLANT, classes=["guide"]).lines(0, 1).iloc[0]
    assert (line["class"], line["document"], line["right"]) == ("guide", "guide-0", "")
    assert line["match"].startswith("near the ")
    assert line["left"].startswith("a ")
    assert "some have “near”" in evidence.why_unmatched(Fragment("(IN Near)"))
    with pytest.raises(InputError, match="never closed"):
        evidence.feature("(PP (IN near)")


def test_a_first_page_of_matches_shows_many_documents():
    found = genre_evidence().concordance(PLANT)
    assert found.across_documents().lines(0, 10)["document"].nunique() == 10
    assert sorted(found.across_documents().positions) == found.positions.tolist()


def test_comparisons_agree_with_the_statistics():
    evidence = genre_evidence()
    point = evidence.compare_classes("guide", "news").iloc[0]
    figures = evidence.statistics(point["feature"])
    assert [point["first"], point["second"]] == pytest.approx(figures["rate"].tolist())
    assert evidence.log_ratios([point["feature"]]).iloc[0].tolist() == pytest.approx(
        figures["log_ratio"].tolist()
    )


@pytest.mark.parametrize("kernel", ["sst", "pt"])
def test_contributions_add_up_to_the_score(kernel):
    evidence = genre_evidence(kernel)
    for row in evidence.held_out_predictions().head(3).itertuples():
        for label in evidence.classes:
            explanation = evidence.explain(row.position, label)
            assert explanation.predicted == row.predicted
            assert explanation.ledger()["contribution"].sum() == pytest.approx(
                explanation.scores[label], abs=1e-9
            )


def test_the_telling_nodes_are_coloured():
    pasted = bank_of(["(S (NP (DT a) (NN owl)) (VP (VB said) (PP (IN near) (NP (DT the) (NN sea)))))"], None)
    explanation = genre_evidence().explain(pasted, "guide")
    labels, colours = pasted.trees[0].nodes().labels, explanation.highlight()
    near, row = (
        labels.index("near"),
        explanation.contributions["feature"].tolist().index(Fragment("(IN near)")),
    )
    assert explanation.highlight(row=row) == {near - 1: "for", near: "for"}
    assert colours[labels.index("said")] == "against"
    assert labels.index("owl") not in colours


def test_flat_features_and_several_trees_are_ranked_together():
    bank, random = genres(), np.random.default_rng(0)
    guide = [(label == "guide") ^ (random.random() < 0.1) for label in bank.labels]
    bank = replace(
        bank,
        other_trees=[
            (Tree(f"(MOOD {'calm' if flag else 'busy'})") if n % 9 else None,) for n, flag in enumerate(guide)
        ],
        vectors=[{"path=(up)": float(flag), "length": flag + random.random()} for flag in guide],
        source_names=("syntax", "mood"),
    )
    kernel = KernelSum((TreeKernel(), TreeKernel(tree=1)), vector="linear")
    evidence = Evidence(run_experiment(bank, Settings.of(None, kernel=kernel, L=100)))
    rows = listed(evidence, "guide").set_index(["tree", "fragment"])
    assert {(0, PLANTED), (1, "(MOOD calm)"), (-1, "length")} <= set(rows.index)
    assert rows.loc[(-1, "length"), "mark"] == CONFIRMED
    assert [evidence.source(tree) for tree in (0, 1, -1)] == ["syntax (sst)", "mood (sst)", "flat feature"]
    assert len(evidence.concordance(FlatFeature("path=(up)")).lines()) == sum(guide)
    assert set(evidence.concordance(Fragment("(MOOD calm)", 1)).lines()["match"]) == {"calm"}


def test_words_are_found_in_trees_that_hang_on_them():
    bank = bank_of(["(sang ([NOUN] (the DET det) NOUN nsubj) VERB root)"], None, kind="dependency")
    bank.contexts[0] = bank.contexts[0]._replace(words=("the", "owl", "sang"), word_nodes=[2, 1, 0])
    vocabulary, fragment = Vocabulary(bank), "(sang ([NOUN] nsubj) VERB)"
    assert vocabulary.words(fragment, ("nsubj", "VERB"), main_tree=True) == ("sang",)
    assert vocabulary.frames(fragment, ["sang"]) == [("(___ ([NOUN] nsubj) VERB)", "sang")]
    assert vocabulary.words("(root (case det) (mark) case)", ("det", "case"), True) == (
        "root",
        "case",
        "mark",
    )
    assert vocabulary.words("(case)", ("case",), True) == () != vocabulary.words("(case)", (), True)
    assert Vocabulary(genres()).words("(NP (DT a) (NN _))", ("a", "_"), main_tree=True) == ("a",)


def test_remembered_trees_and_first_matches_agree_with_the_concordance():
    evidence = genre_evidence()
    features = [Fragment(PLANTED), Fragment("(VP (PP))", gapped=True), Fragment("(NN)"), Fragment("(X y)")]
    for some in (features[1:3], features):
        assert (evidence.occurrences.columns(some) != evidence.occurrences.presence(some)).nnz == 0
    for feature in features:
        firsts = {}
        for match in evidence.concordance(feature, ["news"]).matches():
            firsts.setdefault(match.position, match)
        assert list(evidence.first_matches(feature, ["news"]).matches()) == list(firsts.values())
