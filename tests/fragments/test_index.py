from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import naive
from tests.strategies import forests, kernels
from tkcore.fragments.index import build_index
from tkcore.fragments.locating import Locator
from tkcore.kernels import KERNELS
from tkcore.kernels.kernel import TreeKernel
from tkcore.trees.forest import pack


@pytest.mark.parametrize("name", KERNELS)
@given(data=st.data(), sources=forests(), texts=forests())
def test_decoding_equals_naive_matching(name, data, sources, texts):
    kernel = data.draw(kernels(name))
    texts = [*texts, sources[0], "(unseen (a b))"]
    every = sorted({fragment for text in sources for fragment in naive.features(text, kernel)})
    fragments = every[:: data.draw(st.integers(1, 3))] + every[:1]
    index, forest = build_index([naive.write(fragment) for fragment in fragments], kernel), pack(texts)
    for decode, slow in ((index.decode, naive.features), (index.count, naive.rooted_counts)):
        rows = [slow(text, kernel) for text in texts]
        expected = [[row.get(fragment, 0) for fragment in fragments] for row in rows]
        np.testing.assert_allclose(decode(forest).toarray(), expected)
    written, shape = list(map(naive.write, fragments)), kernel.kind.shape
    assert np.array_equal(Locator(written, shape).presence(forest).toarray(), np.sign(expected))
    for fragment in fragments[:3]:
        roots = [
            (tree, number)
            for tree, text in enumerate(texts)
            for number, node in enumerate(naive.nodes(naive.parse(text)))
            if fragment in dict(naive.occurrences(node, kernel))
        ]
        assert list(zip(*Locator([naive.write(fragment)], shape).roots(forest), strict=True)) == roots


@pytest.mark.parametrize("name", ["st", "sst", "pt"])
@given(seed=st.integers(0, 1000))
def test_locating_equals_decoding_where_a_node_fills_several_words(name, seed):
    random = np.random.default_rng(seed)

    def phrase(widths):
        children = random.choice(["a", "(B a)", "(B b)", "(S a)", "(S a a)"], random.choice(widths))
        return f"(S {' '.join(children)})"

    texts = [phrase([1, 2, 3, 62, 63, 64, 65, 130]) for _ in range(12)]
    texts += [f"(B {one} {other})" for one, other in pairwise(texts[:4])]
    fragments = [*texts[::2], *(phrase([1, 2, 3, 12, 25]) for _ in range(30)), "(a)", "(S)", "(B (S) (S))"]
    kernel, forest = TreeKernel(name), pack(texts)
    found = Locator(fragments, kernel.kind.shape).presence(forest)
    assert found.has_canonical_format
    assert np.array_equal(found.toarray(), build_index(fragments, kernel).count(forest).toarray() > 0)


@pytest.mark.parametrize("name", ["sst", "pt"])
def test_a_state_with_many_steps_is_looked_up_by_hash(name):
    index = build_index([f"(N w{number})" for number in range(100)], TreeKernel(name))
    assert index.count(pack(["(S (N w7) (N w7) (N other))"])).todok().items() == {(0, 7): 2}.items()


def test_embeddings_on_a_wide_node_are_summed_not_listed():
    index = build_index(["(r " + "a " * 30 + ")"], TreeKernel("lot", mu=1))
    assert index.decode(pack(["(r " + "a " * 60 + ")"]))[0, 0] == pytest.approx(
        118264581564861424
    )  # C(60, 30)
