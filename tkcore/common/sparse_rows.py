"""The lengths of a sparse matrix's rows. scikit-learn has these too, but takes a second to import."""

import numpy as np
from scipy import sparse

from tkcore.common.jit import Floats

# The squares of a million rows would take more memory than the matrix.
_ROWS_AT_ONCE = 10_000


def squared_lengths(matrix: sparse.csr_matrix) -> Floats:
    sums = np.zeros(matrix.shape[0])
    filled = np.flatnonzero(np.diff(matrix.indptr))
    for done in range(0, len(filled), _ROWS_AT_ONCE):
        rows = filled[done : done + _ROWS_AT_ONCE]
        starts, stop = matrix.indptr[rows], matrix.indptr[rows[-1] + 1]
        squares = np.square(matrix.data[starts[0] : stop], dtype=np.float64)
        sums[rows] = np.add.reduceat(squares, starts - starts[0])
    return sums


def scale_rows(matrix: sparse.csr_matrix, factors: Floats) -> None:
    matrix.data *= np.repeat(factors, np.diff(matrix.indptr))


def to_length(matrix: sparse.csr_matrix, length: float = 1.0) -> sparse.csr_matrix:
    """Scale each row in place, and return the matrix. A row of zeros stays as it is."""
    lengths = np.sqrt(squared_lengths(matrix))
    scale_rows(matrix, length / np.where(lengths > 0, lengths, 1))
    return matrix
