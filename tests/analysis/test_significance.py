import numpy as np
import pytest
from scipy import stats

from tests.analysis.tables import bursty_corpus, contrast_of, documents_contrast
from tkcore.learning.listing import significance
from tkcore.learning.listing.confirmation import (
    CONFIRMED,
    ERROR_RATE,
    SHORTLIST,
    TOO_RARE,
    UNCONFIRMED,
    Family,
    corrected,
    judge,
)
from tkcore.learning.listing.significance import fisher_test, lean_test, paired_test, rank_sum_test

SIGNS = np.array([1, -1] * 3)
ALONE = Family(share=1.0, shuffles=19_999)
FOR = np.ones(1)


def alternative(sign):
    return "greater" if sign > 0 else "less"


@pytest.mark.parametrize("seed", range(4))
def test_fisher_equals_scipy(seed):
    presence, labels, _ = bursty_corpus(seed)
    test = fisher_test(contrast_of(presence, labels), SIGNS)
    for matched, sign, p in zip(presence.T, SIGNS, test.p, strict=True):
        table = [[side.sum(), (~side).sum()] for side in (matched[labels == "A"], matched[labels == "B"])]
        assert p == pytest.approx(stats.fisher_exact(table, alternative(sign)).pvalue)
    assert (test.best <= test.p + 1e-12).all()


@pytest.mark.parametrize("seed", range(4))
def test_rank_sum_equals_scipys_exact_permutation_test(seed):
    presence, labels, groups = bursty_corpus(seed)
    contrast = contrast_of(presence, labels, groups)
    exact, sampled = rank_sum_test(contrast, SIGNS, 999), rank_sum_test(contrast, SIGNS, 400)
    for matched, sign, p in zip(presence.T, SIGNS, exact.p, strict=True):
        rates = [matched[groups == group].mean() for group in range(12)]
        method = stats.PermutationMethod(n_resamples=np.inf)
        assert p == pytest.approx(
            stats.mannwhitneyu(rates[:4], rates[4:], alternative=alternative(sign), method=method).pvalue
        )
    assert sampled.p == pytest.approx(exact.p, abs=0.08)
    assert (exact.best <= exact.p + 1e-12).all()


@pytest.mark.parametrize("seed", range(4))
def test_classes_that_share_documents_equal_scipys_sign_flips(seed):
    presence, labels, groups = bursty_corpus(seed, documents=9, mixed=True)
    test = paired_test(contrast_of(presence, labels, groups), SIGNS, 999)
    for matched, sign, p in zip(presence.T, SIGNS, test.p, strict=True):
        surplus = [
            (matched[groups == g] - matched[groups == g].mean())[labels[groups == g] == "A"].sum()
            for g in range(9)
        ]
        flips = stats.permutation_test(
            [surplus], np.sum, permutation_type="samples", alternative=alternative(sign)
        )
        assert p == pytest.approx(flips.pvalue)
    assert (test.best <= test.p + 1e-12).all()


def test_one_repetitive_document_confirms_nothing():
    lumped = documents_contrast([(45, 50), (0, 50), (0, 50), (0, 50)], [(0, 50)] * 12)
    assert fisher_test(lumped, FOR).p[0] < 1e-20
    assert lean_test(lumped, FOR, 9999).p[0] == pytest.approx(4 / 16)
    assert judge(lean_test(lumped, FOR, 9999), ALONE)["mark"][0] == TOO_RARE


def test_longer_documents_alone_confirm_nothing():
    same_rate = documents_contrast([(2, 200)] * 10, [(1, 5)] + [(0, 5)] * 19)
    assert rank_sum_test(same_rate, FOR, 999).p[0] < 0.01
    assert lean_test(same_rate, FOR, 999).p[0] > 0.5


@pytest.mark.parametrize(("in_class", "mixed"), [(2, False), (4, False), (0, True)])
def test_the_error_rate_holds_with_few_bursty_documents(in_class, mixed):
    rounds, wrong, wrong_by_trees = 100, 0, 0
    for seed in range(rounds):
        contrast = contrast_of(*bursty_corpus(seed, 12, in_class, mixed=mixed))
        wrong += (judge(lean_test(contrast, SIGNS, 499), ALONE)["mark"] == CONFIRMED).any()
        wrong_by_trees += (judge(fisher_test(contrast, SIGNS), ALONE)["mark"] == CONFIRMED).any()
    assert wrong <= stats.binom.ppf(0.99, rounds, ERROR_RATE)
    assert mixed or wrong_by_trees > rounds / 2


def test_marks_on_a_worked_example():
    p, best = np.array([0.001, 0.015, 0.6, 0.5, 0.2]), np.array([1e-4, 1e-4, 1e-4, 0.035, 0.2])
    judged = judge(significance.Test(p, best), SHORTLIST)
    # Four are tested at 4%. The fourth could never reach the 3% that a third discovery needs.
    assert judged["mark"].tolist() == [CONFIRMED, CONFIRMED, UNCONFIRMED, TOO_RARE, TOO_RARE]
    assert judged["q"].tolist() == pytest.approx([0.005, 0.0375, 0.75, 0.75, 1])


@pytest.mark.parametrize("total", [1, 12, 3000])
def test_the_tail_and_the_correction_equal_scipys(total):
    random = np.random.default_rng(total)
    matched, drawn = random.integers(total + 1, size=(2, 100))
    count = random.integers(np.minimum(matched, drawn) + 1)
    p = significance._at_least(count, total, matched, drawn)
    assert p == pytest.approx(stats.hypergeom.sf(count - 1, total, matched, drawn), rel=1e-9, abs=1e-300)
    assert corrected(p) == pytest.approx(stats.false_discovery_control(p))
