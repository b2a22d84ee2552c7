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
from tkcore.analysis.findings import candidates as candidates_module
from tkcore.analysis.findings.candidates import MOST_NODES, MOST_PRODUCTIONS
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.findings.permutations import running
from tkcore.analysis.findings.permutations.document_scores import (
    CHANCE_FLOOR,
    FULL_DOCUMENT,
    LONG_VARIANCE,
    SPREAD_FLOOR,
)
from tkcore.analysis.findings.permutations.max_t import MaxT, extremes_of
from tkcore.kernels.kernel import TreeKernel


def naive_candidates(texts, least, most_nodes):
    """The trees of each fragment that is small enough, and that occurs often enough in distinct trees."""
    candidates = {}
    for gapped, kernel in ((False, TreeKernel("sst")), (True, TreeKernel("pt"))):
        counted = [naive.rooted_counts(text, kernel) for text in texts]
        for fragment in set().union(*counted):
            size = len(naive.nodes(fragment)) if gapped else naive.productions(fragment)
            trees = tuple(place for place, counts in enumerate(counted) if counts[fragment])
            if size <= (most_nodes if gapped else MOST_PRODUCTIONS) and len(trees) >= least:
                candidates[gapped, fragment] = trees
    return candidates


@settings(max_examples=25)
@given(st.lists(strategies.trees(), min_size=4, max_size=10, unique_by=naive.parse))
def test_the_candidates_are_every_frequent_fragment(texts):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(candidates_module, "LEAST_TREES", 2)
        candidates = findings_of(bank_of(texts, list("ab" * 5)[: len(texts)])).candidates
    found = {
        (feature.gapped, naive.parse(feature.text)): tuple(sorted(candidates.presence([column]).indices))
        for feature, column in zip(candidates.patterns, candidates.columns, strict=True)
    }
    assert (
        naive_candidates(texts, 2, MOST_NODES["constituency"]).items()
        <= found.items()
        <= naive_candidates(texts, 2, 7).items()
    )
    assert all(
        naive.height(fragment) <= 2 for gapped, fragment in found if gapped and len(naive.nodes(fragment)) > 4
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_candidates_have_every_frequent_phrase_of_three_children_with_their_words(seed):
    texts = list(dict.fromkeys(map(str, uneven_corpus(seed, shared=False).trees)))
    candidates = findings_of(bank_of(texts, (["a", "b"] * len(texts))[: len(texts)])).candidates
    expected = {
        fragment
        for gapped, fragment in naive_candidates(texts, candidates.least, 7)
        if gapped and len(fragment) <= 4
    }
    assert {naive.parse(feature.text) for feature in candidates.patterns if feature.gapped} == expected
    assert max(map(len, map(naive.nodes, expected))) > 4


def uneven_corpus(seed, *, shared, longer=1):
    """Documents of many sizes, and sentences of several lengths."""
    random = np.random.default_rng(seed)
    rows = []
    for document in range(12):
        for _ in range(random.integers(12, 25) * (1 if document % 3 else longer)):
            words = " ".join(
                f"({tag} {random.choice(list('wxyz'))})"
                for tag in random.choice(list("NV"), random.integers(1, 5))
            )
            rows.append(
                (f"(S {words})", "abc"[random.integers(3) if shared else document % 3], f"d{document}")
            )
    return bank_of(*map(list, zip(*rows, strict=True)))


def document_scores(bank, present, in_pieces):
    lengths, groups, sizes = np.array(bank.lengths()), np.array(bank.groups), Counter(bank.groups)
    expected = np.array([present[lengths == length].mean() for length in lengths])
    weights = np.array([1 / (1 / size + 1 / FULL_DOCUMENT) for size in sizes.values()])
    short = np.quantile(list(sizes.values()), 0.25)
    pieces = [max(round(size / short), 1) if in_pieces else 1 for size in sizes.values()]
    scores = []
    for (name, size), count in zip(sizes.items(), pieces, strict=True):
        own, piece = present[groups == name], np.arange(size) * count // size
        roots = [math.sqrt(own[piece == number].sum() + 0.25) for number in range(count)]
        scores.append(
            (np.mean(roots) - math.sqrt(expected[groups == name].sum() / count + 0.25))
            / math.sqrt(size / count)
        )
    scores -= np.average(scores, weights=weights)
    for number, deviation in enumerate(np.sqrt(np.mean(weights * scores**2) / weights)):
        if pieces[number] > 1:
            scores[number] = np.clip(scores[number], -3 * deviation, 3 * deviation)
    return scores - np.average(scores, weights=weights)


@pytest.mark.parametrize(("seed", "in_pieces"), [(0, False), (1, True), (2, True)])
def test_the_statistic_on_documents_is_a_weighted_correlation(seed, in_pieces):
    bank = uneven_corpus(seed, shared=False, longer=3 if in_pieces else 1)
    findings = findings_of(bank)
    test, presence = findings.test(DEFAULT), findings.candidates.presence().toarray().astype(float)
    weights = np.array([1 / (1 / size + 1 / FULL_DOCUMENT) for size in Counter(bank.groups).values()])

    def centred(values):
        return values - np.average(values, weights=weights)

    scores = [document_scores(bank, present, in_pieces) for present in presence.T]
    spreads = np.array([math.sqrt(weights @ each**2) for each in scores])
    by_chance = math.sqrt(sum(weights / list(Counter(bank.groups).values())) / 4)
    spreads += SPREAD_FLOOR * np.median(spreads) + CHANCE_FLOOR * by_chance * (not in_pieces)
    holder, label = test.permutations.arrangements[:2]
    found = extremes_of(test.permutations, findings.candidates.presence(), np.zeros(3))
    for arrangement in (0, 1, 500):
        classes = np.empty(12, int)
        classes[holder[arrangement]] = label
        sides = [centred(classes == number) for number in range(3)]
        statistics = [
            [weights @ (side * each) / math.sqrt(weights @ side**2) for each in scores] for side in sides
        ] / spreads
        assert found.largest[arrangement] == pytest.approx(np.abs(statistics).max(axis=1), abs=1e-4)
        if arrangement == 0:
            discounts = [[discount(bank, side) if in_pieces else 1] for side in sides]
            assert found.observed == pytest.approx(statistics * discounts, abs=1e-4)


def discount(bank, outcome):
    """For an outcome that rests on long documents."""
    sizes = np.array(list(Counter(bank.groups).values()))
    weights = 1 / (1 / sizes + 1 / FULL_DOCUMENT)
    swings = np.round(sizes / np.quantile(sizes, 0.25)).clip(1) ** LONG_VARIANCE
    real = (weights * swings) @ (outcome - np.average(outcome, weights=weights * swings)) ** 2
    return min(1, math.sqrt(weights @ outcome**2 * swings.mean() / real))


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
    test, presence = findings.test(DEFAULT), findings.candidates.presence().toarray() > 0
    permutations = test.permutations
    assert len(set(zip(permutations.strata, bank.groups, strict=True))) == len(set(permutations.strata))
    found = extremes_of(test.permutations, findings.candidates.presence(), np.zeros(3))
    for arrangement in (0, 7):
        y = permutations.labels[:, arrangement]
        assert Counter(zip(permutations.strata, y, strict=True)) == Counter(
            zip(permutations.strata, permutations.labels[:, 0], strict=True)
        )
        statistics = np.array(
            [
                [signed_root(each, y == number, permutations.strata) for each in presence.T]
                for number in range(3)
            ]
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
    assert findings.adjusted("guide", column, DEFAULT)["adjusted_log_ratio"][0] == pytest.approx(
        math.log2(own / other)
    )


def standings(sizes):
    """From arrangements by classes by candidates."""
    largest = sizes.max(axis=2)
    return (sizes - np.median(largest, axis=0)[:, None]) / spreads(sizes)[:, None]


def spreads(sizes):
    return np.subtract(*np.quantile(sizes.max(axis=2), [0.97, 0.5], axis=0))


def step_down(shuffled, real):
    p, previous = np.empty(real.shape), 0.0
    for place in sorted(np.ndindex(real.shape), key=lambda place: -real[place]):
        in_doubt = real <= real[place]
        p[place] = previous = max(previous, np.mean(shuffled[:, in_doubt].max(axis=1) >= real[place]))
    return p


def least_discovery(shuffled, real, p):
    left = real[p > 0.05]
    allowed = [
        level for level in left if (shuffled >= level).sum() / len(shuffled) <= 0.05 * (left >= level).sum()
    ]
    return min(allowed, default=np.inf)


@pytest.mark.parametrize("seed", range(4))
def test_step_down_and_the_false_discovery_rate_from_the_tail_alone(seed):
    random = np.random.default_rng(seed)
    sizes = np.abs(random.normal(size=(200, 3, 150))) * np.array([1, 2, 3])[:, None]
    sizes[0, :, :90] += random.uniform(1, 4, 90) * np.array([1, 2, 0])[:, None]
    shuffled = standings(sizes)
    real = shuffled[0] - 1e-4 * sizes[0] / spreads(sizes)[:, None]
    expected, columns = step_down(shuffled, real), np.arange(150)
    single_step = (shuffled.max(axis=(1, 2))[:, None, None] >= real).mean(axis=0)
    assert (expected < single_step).any()
    for floor in (0, 1.5, 3.5):
        floors = floor * np.array([1.0, 2, 3])
        kept = np.nonzero(sizes > floors[:, None])
        test = MaxT(
            sizes[0],
            sizes.max(axis=2)[..., None],
            np.stack([*kept, sizes[kept]], axis=1),
            floors,
            0 * columns,
        )
        p = np.array([test.p(number, columns) for number in range(3)])
        assert (expected <= p + 1e-9).all()
        assert (p <= single_step + 1e-9).all()
        assert floor > 2 or p[expected < 0.5] == pytest.approx(expected[expected < 0.5])
        for number in range(3 * (floor == 0)):
            own = least_discovery(shuffled[:, number], real[number], p[number])
            discovered = real[number] >= max(own, least_discovery(shuffled, real, p))
            assert (test.are_discoveries(number, columns) == discovered).all()
            assert number == 2 or (discovered & (p[number] > 0.05)).any()


@pytest.mark.parametrize("shared", [False, True])
def test_the_tail_holds_every_statistic_above_its_floor(shared, monkeypatch):
    monkeypatch.setattr(running, "_MOST_COLUMNS", 150)
    findings = findings_of(uneven_corpus(0, shared=shared))
    permutations, test = findings.test(DEFAULT).permutations, findings.test(DEFAULT).max_t
    presence, shares = (
        findings.candidates.presence(),
        findings.choices.shares(np.arange(len(findings.choices))),
    )
    columns = [presence[:, [each]] for each in range(presence.shape[1])]
    columns += [shares.take([each]) for each in range(shares.size)]
    alone = [extremes_of(permutations, each, np.full(3, np.inf)) for each in columns]
    sizes = np.stack([each.largest for each in alone], axis=2)
    found = np.zeros_like(sizes)
    found[tuple(test.tail[:, :3].astype(int).T)] = test.tail[:, 3]
    is_clear = np.abs(sizes - test.floors[:, None]) > 1e-4
    assert len(test.tail) > 1000
    assert np.allclose(found[is_clear], (sizes * (sizes > test.floors[:, None]))[is_clear], atol=1e-4)
    assert np.allclose(test.statistics, np.hstack([each.observed for each in alone]), atol=1e-4)
    for group in range(test.largest.shape[2]):
        assert np.allclose(test.largest[..., group], sizes[..., test.groups == group].max(axis=2), atol=1e-4)
