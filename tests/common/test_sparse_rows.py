import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import normalize

from tkcore.common import sparse_rows
from tkcore.common.sparse_rows import to_length


@pytest.mark.parametrize("density", [0, 0.05, 0.5])
def test_rows_are_scaled_as_scikit_learn_scales_them(monkeypatch, density):
    monkeypatch.setattr(sparse_rows, "_ROWS_AT_ONCE", 7)
    matrix = sparse.random(40, 9, density, "csr", random_state=0)
    matrix.data[:2] = 0
    np.testing.assert_allclose(to_length(matrix.copy(), 3).toarray(), 3 * normalize(matrix).toarray())
