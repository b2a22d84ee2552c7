"""What rises and falls, and changes of order, with their statistics beside slow, obvious versions."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.analysis.corpora import bank_of, findings_of, listed
from tests.analysis.test_findings_naively import discount, document_scores, uneven_corpus
from tests.numbers.texts import clause, dated_study
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.findings.permutations.document_scores import FULL_DOCUMENT, SPREAD_FLOOR
from tkcore.reading.options import ReadOptions

OBJECT_FIRST, VERB_FIRST = "of S (has OB) (has V): (order OB V)", "of S (has OB) (has V): no (order OB V)"


def numeric(bank, numbers):
    return replace(bank, labels=list(map(float, numbers)), options=ReadOptions(numeric=True))


def texts(findings, label):
    return [pattern.text for pattern in listed(findings, label)]


def test_what_falls_and_what_rises():
    table = dated_study().findings().set_index(["class", "fragment"])
    falling, rising = table.loc["lower", OBJECT_FIRST], table.loc["higher", VERB_FIRST]
    assert (falling["rival"], rising["rival"]) == (VERB_FIRST, OBJECT_FIRST)
    assert falling["order_share"] > 0.6 > 0.4 > falling["other_order_share"]
    assert falling["order_share"] == pytest.approx(1 - rising["other_order_share"])
    assert (falling["side"], falling["other"]) == ("before 1600", "from 1600")
    assert "then" in dated_study().findings("lower", words=True)["fragment"].sum()


@pytest.mark.parametrize("documents", ["own", "shared", None])
def test_an_order_is_found_by_its_share_even_where_its_rate_is_lower(documents):
    """Class a puts its few objects first. Class b has more of both orders."""
    random = np.random.default_rng(0)
    labels = list("ab" * 900)
    trees = [clause(random, 0.1, 0.25) if label == "a" else clause(random, 0.7, 0.95) for label in labels]
    groups = {"own": [f"d{n % 20}" for n in range(1800)], "shared": [f"d{n // 90}" for n in range(1800)]}
    findings = findings_of(bank_of(trees, labels, groups.get(documents)))
    assert OBJECT_FIRST in texts(findings, "a")
    assert VERB_FIRST in texts(findings, "b")
    assert OBJECT_FIRST not in texts(findings, "b")


@pytest.mark.parametrize("documents", [True, False])
def test_more_occasions_are_no_change_of_order(documents):
    random = np.random.default_rng(0)
    labels = list("abbb" * 400)
    trees = [clause(random, 0.2, 0.95 if label == "a" else 0.2) for label in labels]
    findings = findings_of(bank_of(trees, labels, [f"d{n % 40}" for n in range(1600)] if documents else None))
    test, orders = findings.test(DEFAULT), np.flatnonzero(findings.choices.is_order)
    assert len(orders)
    assert not test.judge(0, test.first_choice + orders).passed.any()
    assert texts(findings, "a")


def authors(seed, age_of, spread):
    """Twenty authors, who each write for `spread` years around a year of their own."""
    random = np.random.default_rng(seed)
    rows = []
    for author in range(20):
        middle, habit = 1600 + (100 - spread) * random.random(), random.random()
        for year in middle + spread * (random.random(40) - 0.5):
            rows.append((clause(random, age_of(year, habit)), year, f"a{author}"))
    trees, years, groups = map(list, zip(*rows, strict=True))
    return findings_of(numeric(bank_of(trees, years, groups), years))


@pytest.mark.parametrize("spread", [10, 100])
def test_a_change_is_found_between_authors_and_within_them(spread):
    findings = authors(0, lambda year, habit: (year - 1600 + spread / 2) / 100, spread)
    assert findings.design(DEFAULT).shuffled_unit == "documents"
    assert VERB_FIRST in texts(findings, "higher")


def test_the_habits_of_authors_are_no_change():
    runs = [authors(seed, lambda year, habit: habit, 30).test(DEFAULT) for seed in range(8)]
    assert sum(any(run.entries(number, False, False, False) for number in (0, 1)) for run in runs) <= 1


def test_without_documents_sentences_are_shuffled():
    random = np.random.default_rng(0)
    ages = random.random(600)
    findings = findings_of(numeric(bank_of([clause(random, age) for age in ages], None), ages))
    assert findings.design(DEFAULT).shuffled_unit == "sentences"
    assert OBJECT_FIRST in texts(findings, "lower")


def test_the_statistic_on_documents_is_a_weighted_correlation_with_ranks():
    bank = uneven_corpus(0, shared=False)
    bank = numeric(bank, [int(name[1:]) ** 3 for name in bank.groups])
    findings, sizes = findings_of(bank), pd.Series(bank.groups).value_counts(sort=False)
    weights = 1 / (1 / sizes.to_numpy() + 1 / FULL_DOCUMENT)

    def centred(values):
        return values - np.average(values, weights=weights)

    ranks = centred(pd.Series(bank.labels).rank().groupby(bank.groups, sort=False).mean().to_numpy())
    scores = np.array(
        [document_scores(bank, each, True) for each in findings.candidates.presence().toarray().T]
    )
    spreads = np.sqrt(scores**2 @ weights)
    expected = (
        scores
        @ (weights * ranks)
        / np.sqrt(weights @ ranks**2)
        / (spreads + SPREAD_FLOOR * np.median(spreads))
    )
    found = findings.test(DEFAULT).max_t.statistics[:, : len(expected)]
    assert found == pytest.approx(np.array([expected, -expected]) * discount(bank, ranks), abs=1e-4)


def test_the_statistic_on_sentences_has_the_variance_of_its_shuffles():
    bank = replace(uneven_corpus(0, shared=False), groups=None)
    findings = findings_of(numeric(bank, np.random.default_rng(0).random(len(bank))))
    test, presence = findings.test(DEFAULT), findings.candidates.presence().toarray()
    sums = presence.T @ test.permutations.numbers
    varies = np.flatnonzero(sums.std(axis=1) > 0.1)
    assert len(varies) > 20
    expected = sums[varies, 0] / sums[varies].std(axis=1)
    assert test.max_t.statistics[0, varies] == pytest.approx(expected, rel=0.1, abs=0.01)
