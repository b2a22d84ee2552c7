"""Linear space generation (the thesis's LSG): examples as sparse vectors over mined features."""

import math
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from tkcore.common.jit import Ints
from tkcore.common.runner import Runner
from tkcore.common.sparse_rows import scale_rows, to_length
from tkcore.fragments.index import FragTree, build_index
from tkcore.kernels.blocks import TreeTerm
from tkcore.kernels.kernel import KernelSum
from tkcore.kernels.vectors import unit_vectors
from tkcore.trees.example import Examples

KERNEL_SCALE = "kernel"
_CHUNK = 5000


class FeatureSet:
    """The features that a linear model reads.

    Columns in order of `terms`: flat features first, then each term's fragments. Values are scaled in one of
    three ways. "kernel" gives the kernel's own features, which MLin needs. "weighted" scales each term's
    decay-weighted values to unit length, and "counts" counts matches.
    """

    def __init__(self, kernel: KernelSum, terms: Ints, texts: Sequence[str]) -> None:
        self.kernel, self.terms, self.texts = kernel, terms, list(texts)
        self._bounds = [0, *np.searchsorted(terms, np.arange(len(kernel.terms) + 1)).tolist()]

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def _indexes(self) -> list[FragTree]:
        spans = zip(self._bounds[1:], self._bounds[2:], self.kernel.terms, strict=False)
        return [build_index(self.texts[start:stop], term) for start, stop, term in spans]

    def take(self, columns: Ints) -> "FeatureSet":
        return FeatureSet(self.kernel, self.terms[columns], [self.texts[column] for column in columns])

    def chunks(self, examples: Examples) -> list[Examples]:
        """Pieces small enough to decode at once. Decoding needs several times the memory of its result."""
        _ = self._indexes  # Built before threads can race to do it.
        parts = np.array_split(range(len(examples)), max(1, math.ceil(len(examples) / _CHUNK)))
        return list(map(examples.take, parts)) if parts[1:] else [examples]

    def matrix(self, examples: Examples, scale: str, runner: Runner) -> sparse.csr_matrix:
        parts = runner.distribute(partial(self.decode, scale=scale), self.chunks(examples))
        return parts[0] if len(parts) == 1 else sparse.vstack(parts, format="csr")

    def decode(self, examples: Examples, scale: str) -> sparse.csr_matrix:
        return self.decode_at(examples, [scale])[0]

    def decode_at(self, examples: Examples, scales: Sequence[str]) -> list[sparse.csr_matrix]:
        """A matrix for each scale. Those that start from the decay-weighted values share one decoding."""
        blocks = [[self._flat(examples)] if self.kernel.vector else [] for _ in scales]
        for kernel, index in zip(self.kernel.terms, self._indexes, strict=True):
            term = TreeTerm(kernel, examples)
            values = index.decode(term.forest) if set(scales) != {"counts"} else None
            for own, scale in zip(blocks, scales, strict=True):
                own.append(index.count(term.forest) if scale == "counts" else _scaled(values, term, scale))
        return [_joined(own, scale) for own, scale in zip(blocks, scales, strict=True)]

    def narrowed(self, matrix: sparse.csr_matrix, columns: Ints, scale: str) -> sparse.csr_matrix:
        """What `take(columns)` would decode, made from what this set decoded."""
        groups = np.split(columns, np.searchsorted(columns, self._bounds[1:-1]))
        blocks = [matrix[:, group] for group in groups]
        if scale == "weighted":
            for block, term in zip(blocks[1:], self.kernel.terms, strict=True):
                to_length(block, term.weight**0.5)
        return sparse.hstack(blocks, format="csr")

    def _flat(self, examples: Examples) -> sparse.csr_matrix:
        # The empty example first brings the known features in as the first columns, in order.
        known = dict.fromkeys(self.texts[: self._bounds[1]], 0.0)
        vectors = unit_vectors([known, *examples.features()])[0]
        return vectors[1:, : len(known)] * self.kernel.vector_weight**0.5


def _scaled(values: sparse.csr_matrix, term: TreeTerm, scale: str) -> sparse.csr_matrix:
    scaled = values.copy()
    if scale == KERNEL_SCALE:
        scale_rows(scaled, term.scale)
        return scaled
    return to_length(scaled, term.kernel.weight**0.5)


def _joined(blocks: Sequence[sparse.csr_matrix], scale: str) -> sparse.csr_matrix:
    matrix = blocks[0] if len(blocks) == 1 else sparse.hstack(blocks, format="csr")
    if scale != KERNEL_SCALE:
        matrix.data = matrix.data.astype(np.float32)
    matrix.indices = matrix.indices.copy()  # A view would keep the decoder's spare room alive.
    return matrix
