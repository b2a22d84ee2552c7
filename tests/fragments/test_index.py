import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import naive
from tests.strategies import forests, kernels
from tkcore.fragments.index import build_index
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
    for column, fragment in list(enumerate(fragments))[:3]:
        expected = [
            (tree, number)
            for tree, text in enumerate(texts)
            for number, node in enumerate(naive.nodes(naive.parse(text)))
            if fragment in dict(naive.occurrences(node, kernel))
        ]
        assert list(zip(*index.roots(forest, column), strict=True)) == expected


@pytest.mark.parametrize("name", ["sst", "pt"])
def test_a_state_with_many_steps_is_looked_up_by_hash(name):
    index = build_index([f"(N w{number})" for number in range(100)], TreeKernel(name))
    assert index.count(pack(["(S (N w7) (N w7) (N other))"])).todok().items() == {(0, 7): 2}.items()


def test_embeddings_on_a_wide_node_are_summed_not_listed():
    index = build_index(["(r " + "a " * 30 + ")"], TreeKernel("lot", mu=1))
    assert index.decode(pack(["(r " + "a " * 60 + ")"]))[0, 0] == pytest.approx(
        118264581564861424
    )  # C(60, 30)
