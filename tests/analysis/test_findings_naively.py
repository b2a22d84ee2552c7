"""The candidates and both statistics against slow, obvious versions."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from tests import naive, strategies
from tests.analysis.corpora import bank_of, findings_of, genres
from tkcore.analysis.findings import candidates as family_module
from tkcore.analysis.findings.candidates import MOST_NODES, MOST_PRODUCTIONS
from tkcore.analysis.findings.permutations.document_scores import FULL_DOCUMENT, SPREAD_FLOOR
from tkcore.kernels.kernel import TreeKernel


def naive_family(texts, least, most_nodes):
    """The trees of each fragment that is small enough, and that occurs often enough in distinct trees."""
    family = {}
    for gapped, kernel in ((False, TreeKernel("sst")), (True, TreeKernel("pt"))):
        counted = [naive.rooted_counts(text, kernel) for text in texts]
        for fragment in set().union(*counted):
            size = len(naive.nodes(fragment)) if gapped else naive.productions(fragment)
            trees = tuple(place for place, counts in enumerate(counted) if counts[fragment])
            if size <= (most_nodes if gapped else MOST_PRODUCTIONS) and len(trees) >= least:
                family[gapped, fragment] = trees
    return family


@settings(max_examples=25)
@given(st.lists(strategies.trees(), min_size=4, max_size=10, unique_by=naive.parse))
def test_the_family_is_every_frequent_fragment(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(family_module, "LEAST_TREES", 2)
        family = findings_of(bank_of(texts, list("ab" * 5)[: len(texts)])).family
    found = {
        (feature.gapped, naive.parse(feature.text)): tuple(sorted(family.presence[:, [column]].indices))
        for feature, column in zip(family.features, family.columns, strict=True)
    }
    assert (
        naive_family(texts, 2, MOST_NODES["constituency"]).items()
        <= found.items()
        <= naive_family(texts, 2, 7).items()
    )
    assert all(
        naive.height(fragment) <= 2 for gapped, fragment in found if gapped and len(naive.nodes(fragment)) > 4
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_family_has_every_frequent_phrase_of_three_children_with_their_words(seed):
    texts = list(dict.fromkeys(map(str, uneven_corpus(seed, shared=False).trees)))
    family = findings_of(bank_of(texts, (["a", "b"] * len(texts))[: len(texts)])).family
    expected = {
        fragment for gapped, fragment in naive_family(texts, family.least, 7) if gapped and len(fragment) <= 4
    }
    assert {naive.parse(feature.text) for feature in family.features if feature.gapped} == expected
    assert max(map(len, map(naive.nodes, expected))) > 4


def uneven_corpus(seed, *, shared):
    """Documents of many sizes, and sentences of several lengths."""
    random = np.random.default_rng(seed)
    rows = []
    for document in range(12):
        for _ in range(random.integers(6, 30)):
            words = " ".join(
                f"({tag} {random.choice(list('wxyz'))})"
                for tag in random.choice(list("NV"), random.integers(1, 5))
            )
            rows.append(
                (f"(S {words})", "abc"[random.integers(3) if shared else document % 3], f"d{document}")
            )
    return bank_of(*map(list, zip(*rows, strict=True)))


def document_scores(bank, present):
    lengths, groups = np.array(bank.lengths()), np.array(bank.groups)
    expected = np.array([present[lengths == length].mean() for length in lengths])
    return np.array(
        [
            math.sqrt((present[own].sum() + 0.25) / own.sum())
            - math.sqrt((expected[own].sum() + 0.25) / own.sum())
            for own in (groups == name for name in dict.fromkeys(groups))
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_the_statistic_on_documents_is_a_weighted_correlation(seed):
    bank = uneven_corpus(seed, shared=False)
    findings = findings_of(bank)
    comparison, presence = findings.comparison(), findings.family.presence.toarray().astype(float)
    weights = np.array([1 / (1 / size + 1 / FULL_DOCUMENT) for size in Counter(bank.groups).values()])

    def centred(values):
        return values - np.average(values, weights=weights)

    scores = [centred(document_scores(bank, present)) for present in presence.T]
    spreads = np.array([math.sqrt(weights @ each**2) for each in scores])
    spreads += SPREAD_FLOOR * np.median(spreads)
    holder, label = comparison.shuffling.arrangements[:2]
    found = comparison.shuffling.extremes(findings.family.presence)
    for arrangement in (0, 1, 500):
        classes = np.empty(12, int)
        classes[holder[arrangement]] = label
        sides = [centred(classes == number) for number in range(3)]
        statistics = [
            [weights @ (side * each) / math.sqrt(weights @ side**2) for each in scores] for side in sides
        ] / spreads
        assert found.largest[arrangement] == pytest.approx(np.abs(statistics).max(axis=1), abs=1e-4)
        if arrangement == 0:
            assert found.observed == pytest.approx(statistics, abs=1e-4)


def signed_root(present, inside, strata):
    count, matched, mean, variance = (present & inside).sum(), present.sum(), 0.0, 0.0
    for own in (strata == stratum for stratum in set(strata)):
        size, share, drawn = own.sum(), inside[own].mean(), present[own].sum()
        mean += drawn * share
        variance += drawn * share * (1 - share) * (size - drawn) / max(size - 1, 1)
    if variance < 1e-9:
        return 0.0
    cells = ((count, mean), (matched - count, matched - mean))
    ratio = max(0.0, 2 * sum(seen * math.log(seen / expected) for seen, expected in cells if seen))
    return math.copysign(math.sqrt(ratio * mean * (1 - mean / matched) / variance), count - mean)


@pytest.mark.parametrize("seed", range(2))
def test_the_statistic_where_classes_share_documents(seed):
    bank = uneven_corpus(seed, shared=True)
    findings = findings_of(bank)
    comparison, presence = findings.comparison(), findings.family.presence.toarray() > 0
    shuffling = comparison.shuffling
    assert len(set(zip(shuffling.strata, bank.groups, strict=True))) == len(set(shuffling.strata))
    found = comparison.shuffling.extremes(findings.family.presence)
    for arrangement in (0, 7):
        y = shuffling.labels[:, arrangement]
        assert Counter(zip(shuffling.strata, y, strict=True)) == Counter(
            zip(shuffling.strata, shuffling.labels[:, 0], strict=True)
        )
        statistics = np.array(
            [[signed_root(each, y == number, shuffling.strata) for each in presence.T] for number in range(3)]
        )
        assert found.largest[arrangement] == pytest.approx(np.abs(statistics).max(axis=1), abs=1e-3)
        if arrangement == 0:
            assert found.observed == pytest.approx(statistics, abs=1e-3)


def test_the_adjusted_ratio_is_mantel_and_haenszels():
    bank = genres(6, 6)
    findings, lengths, inside = findings_of(bank), np.array(bank.lengths()), np.array(bank.labels) == "guide"
    present = np.array(["moved" in str(tree) for tree in bank.trees])
    cells = [lengths == length for length in set(lengths)]
    own, other = (
        sum((present & side & cell).sum() * (~side & cell).sum() / cell.sum() for cell in cells)
        for side in (inside, ~inside)
    )
    column = sparse.csc_array(present[:, None].astype(np.float32))
    assert findings.log_ratios("guide", column)[0] == pytest.approx(math.log2(own / other))
