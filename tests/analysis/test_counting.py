"""The compiled counts and sums, against obvious ones."""

from collections import defaultdict
from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tkcore.analysis.findings.counting.matrices import Groups, signatures_of
from tkcore.analysis.findings.counting.packed import Block, Packed, Rows
from tkcore.analysis.findings.counting.surplus import Crossing
from tkcore.analysis.findings.shares import Shares
from tkcore.patterns.choices.families import Family, Names, in_common
from tkcore.trees.columns import Column

seeds = st.integers(0, 10_000).map(np.random.default_rng)


def some_shares(random, examples, choices=20):
    trials, scope = random.poisson(random.random(), (examples, 2)), random.integers(2, size=choices)
    hits = random.binomial(trials[:, scope], 0.4)
    return Shares(*(sparse.csc_array(each.astype(np.float32)) for each in (hits, trials)), scope)


@given(seeds, st.integers(1, 30))
def test_sums_by_group(random, examples):
    counts, weights = random.poisson(0.7, (examples, 4)), random.normal(size=examples)
    pieces = random.integers(6, size=examples)
    groups, matrix = Groups.of(pieces // 2, weights, size=3), sparse.csc_array(counts.astype(np.float32))
    by_piece = np.array([counts[pieces == each].sum(axis=0) for each in range(6)]).reshape(3, 2, 4)
    weighted = [weights[pieces // 2 == each] @ counts[pieces // 2 == each] for each in range(3)]
    np.testing.assert_allclose(groups.sums(matrix), weighted, atol=1e-5)
    roots = (np.sqrt(by_piece + 0.25) - 0.5).sum(axis=1)
    np.testing.assert_allclose(groups.roots(matrix, Groups.of(pieces)), roots, atol=1e-5)
    assert np.array_equal(groups.spread(matrix), np.count_nonzero(by_piece.sum(axis=1), axis=0))
    numbers = random.integers(1 << 63, size=examples)
    assert np.array_equal(signatures_of(matrix, numbers), numbers @ np.sign(counts))


@given(seeds, st.integers(1, 40))
def test_a_surplus_is_the_hits_less_what_each_cells_share_gives(random, examples):
    shares, weights = some_shares(random, examples), random.normal(size=examples)
    cells, groups = random.integers(4, size=(2, examples))
    hits, trials = shares.hits.toarray(), shares.trials.toarray()[:, shares.scope]
    expected = np.zeros((4, shares.size))
    for example, cell in enumerate(cells):
        share = hits[cells == cell].sum(axis=0) / trials[cells == cell].sum(axis=0).clip(1)
        expected[groups[example]] += weights[example] * (hits[example] - share * trials[example])
    found = Crossing.of(cells, Groups.of(groups, weights, size=4)).surplus(shares)
    np.testing.assert_allclose(found, expected, atol=1e-4)


@given(seeds, st.integers(1, 20))
def test_the_misses_of_some_choices_are_their_trials_less_their_hits(random, examples):
    shares, chosen = some_shares(random, examples), random.integers(20, size=examples % 5)
    block = Block(Packed.of([shares.hits, shares.trials]), shares.scope).take(chosen)
    expected = shares.trials.toarray()[:, shares.scope] - shares.hits.toarray()
    found = block.misses().matrix(*Rows.of(np.arange(examples), examples))
    assert np.array_equal(found.toarray(), expected[:, chosen])


@given(st.lists(st.tuples(st.integers(0, 6), *[st.sampled_from(["", "a", "b", "a b", "c b"])] * 2)))
def test_a_family_lists_each_place_once_with_its_first_and_last_witness(entries):
    expected = defaultdict(lambda: defaultdict(list))
    for witness, (place, names, word) in enumerate(entries):
        for labels in product(names.split(), filter(None, [word])):
            expected[labels][place].append(witness)
    places, names, words = ([each[at] for each in entries] for at in range(3))
    labels = Names.of(Column.of(names), str.split), Names.of(Column.of(words))
    family = Family(np.array(places, int), np.arange(len(entries)), *labels)
    assert set(family.frequent(2)) == {labels for labels, own in expected.items() if len(own) >= 2}
    for labels in product("abcd", ["a", "b", "a b", "d"]):
        holders = [(place, own[0], own[-1]) for place, own in sorted(expected[labels].items())]
        assert list(zip(*family.holders(labels), strict=True)) == holders


@given(*[st.sets(st.integers(0, 20)).map(sorted)] * 2)
def test_places_in_common(one, other):
    found = in_common(np.array(one, int), np.array(other, int))
    both = [(at, other.index(place)) for at, place in enumerate(one) if place in other]
    assert list(zip(*found, strict=True)) == both
