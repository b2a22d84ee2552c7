import numpy as np
import pytest
from hypothesis import given

from tests import naive
from tests.strategies import kernels, trees
from tkcore.fragments.shared import compare_trees


@given(trees(), trees(), kernels())
def test_deltas_and_shared_fragments_add_up_to_the_kernel(first, second, kernel):
    def rooted(text):
        for node in naive.nodes(naive.parse(text)):
            values = {}
            for fragment, value in naive.occurrences(node, kernel):
                values[fragment] = values.get(fragment, 0) + value
            yield values

    comparison = compare_trees(first, second, kernel)
    np.testing.assert_allclose(
        comparison.deltas, [[naive.dot(a, b) for b in rooted(second)] for a in rooted(first)]
    )
    assert comparison.shared["contribution"].sum() == pytest.approx(comparison.value)
    vectors = [naive.features(text, kernel, normalize=True) for text in (first, second)]
    assert comparison.normalised == pytest.approx(naive.dot(*vectors))
    assert set(map(naive.parse, comparison.shared["fragment"])) == set(vectors[0]) & set(vectors[1])
