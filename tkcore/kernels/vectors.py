"""Flat feature vectors as sparse rows of unit length."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.common.errors import InputError
from tkcore.common.jit import offsets
from tkcore.common.sparse_rows import to_length


def unit_vectors(vectors: Sequence[Mapping[str, float]]) -> tuple[sparse.csr_matrix, list[str]]:
    """The rows, and the feature that each column stands for."""
    columns: dict[str, int] = {}
    indices = [columns.setdefault(str(name), len(columns)) for vector in vectors for name in vector]
    given = [value for vector in vectors for value in vector.values()]
    values = np.asarray(pd.to_numeric(given, errors="coerce"), np.float64)
    if not np.isfinite(values).all():
        raise InputError("a flat feature's value is not a finite number")
    starts = offsets(np.fromiter(map(len, vectors), np.int64, len(vectors)))
    matrix = sparse.csr_matrix((values, indices, starts), shape=(len(vectors), len(columns)))
    return to_length(matrix), list(columns)
