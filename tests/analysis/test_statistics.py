import numpy as np
import pytest
from scipy import stats

from tests.analysis.tables import bursty_corpus, contrast_of, documents_contrast
from tkcore.patterns.counting.statistics import describe, steadiness


@pytest.mark.parametrize(
    ("a", "n", "b", "m"), [(30, 100, 10, 400), (1, 7, 5, 9), (12, 50, 24, 100), (9, 9, 3, 20)]
)
def test_figures_without_documents_equal_scipy(a, n, b, m):
    presence = [1] * a + [0] * (n - a) + [1] * b + [0] * (m - b)
    row = describe(contrast_of(presence, ["A"] * n + ["B"] * m)).iloc[0]
    risk = stats.contingency.relative_risk(a, n, b, m)
    g = stats.chi2_contingency([[a, n - a], [b, m - b]], correction=False, lambda_="log-likelihood")
    wilson = stats.binomtest(a, n).proportion_ci(method="wilson")
    assert (row["trees"], row["of_trees"], row["rate"]) == (a, n, pytest.approx(1000 * a / n))
    assert row["log_ratio"] == pytest.approx(np.log2(risk.relative_risk))
    assert [row["log_ratio_low"], row["log_ratio_high"]] == pytest.approx(np.log2(risk.confidence_interval()))
    assert row["log_likelihood"] == pytest.approx(g.statistic, abs=1e-9)
    assert [row["rate_low"], row["rate_high"]] == pytest.approx([1000 * wilson.low, 1000 * wilson.high])
    assert row[["documents", "dispersion"]].isna().all()


def test_half_a_match_stands_in_for_none():
    table = describe(contrast_of([[1, 0]] * 4 + [[0, 0]] * 16, ["A"] * 10 + ["B"] * 10))
    assert table["log_ratio"][0] == pytest.approx(3)
    assert np.isnan(table["log_ratio"][1])


def test_a_small_class_without_matches_is_not_shown_as_ahead():
    row = describe(contrast_of([0] * 5 + [1] + [0] * 199, ["A"] * 5 + ["B"] * 200)).iloc[0]
    assert row["log_ratio_low"] <= row["log_ratio"] == 0 < row["log_ratio_high"]


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ([(3, 10), (3, 10), (3, 10)], 0),
        ([(9, 10), (0, 10), (0, 10)], 2 / 3),
        ([(1, 10), (0, 10), (1, 80)], 0.4),
    ],
)
def test_dispersion_on_worked_examples(documents, expected):
    row = describe(documents_contrast(documents, [(1, 10)])).iloc[0]
    assert row["dispersion"] == pytest.approx(expected)
    assert (row["documents"], row["of_documents"]) == (sum(matched > 0 for matched, _ in documents), 3)


@pytest.mark.parametrize("mixed", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_the_interval_equals_a_loop_over_documents(seed, mixed):
    presence, labels, groups = bursty_corpus(seed, mixed=mixed)
    table, inside = describe(contrast_of(presence, labels, groups)), labels == "A"
    for column, matched in enumerate(presence.T):
        influence = np.zeros(len(labels))
        for side, sign in ((inside, 1), (~inside, -1)):
            influence[side] = sign * (matched[side] - matched[side].mean()) / max(matched[side].sum(), 0.5)
        between = sum(influence[groups == group].sum() ** 2 for group in set(groups))
        count = min(len(set(groups[inside])), len(set(groups[~inside])))
        by_documents = stats.t.ppf(0.975, count - 1) * np.sqrt(between * count / (count - 1)) / np.log(2)
        by_trees = describe(contrast_of(matched, labels)).eval("log_ratio_high - log_ratio")[0]
        margin = table["log_ratio_high"][column] - table["log_ratio"][column]
        assert margin == pytest.approx(max(by_documents, by_trees))


def test_the_habit_of_one_document_is_neither_certain_nor_steady():
    rest = [(2, 50)] * 8
    spread, lumped = (
        documents_contrast([(10, 50)] * 4, rest),
        documents_contrast([(40, 50)] + [(0, 50)] * 3, rest),
    )
    assert describe(spread)["log_likelihood"][0] == describe(lumped)["log_likelihood"][0]
    assert describe(spread)["log_ratio_low"][0] > 0 > describe(lumped)["log_ratio_low"][0]
    assert describe(spread)["rate_high"][0] < describe(lumped)["rate_high"][0]
    assert steadiness(spread)[0] == pytest.approx((0.2**0.5 - 0.04**0.5) / 0.15)
    assert steadiness(lumped)[0] < 0.1


def test_short_documents_are_as_steady_as_long_ones():
    short = documents_contrast([(1, 1), (0, 1), (0, 1), (0, 1), (0, 1)] * 40, [(2, 50)] * 8)
    assert steadiness(short)[0] == pytest.approx((0.2**0.5 - 0.04**0.5) / 0.15)
