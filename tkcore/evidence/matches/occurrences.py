"""Where fragments and flat features occur in an experiment's trees."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

from tkcore.common.errors import InputError
from tkcore.fragments.index import build_index
from tkcore.fragments.mining import FLAT
from tkcore.kernels.kernel import TreeKernel
from tkcore.learning.experiments.experiment import Experiment
from tkcore.trees.forest import Forest, pack


class Occurrences:
    """Packs each kind of tree once. `term` is a position in the kernel sum, or `FLAT`."""

    def __init__(self, experiment: Experiment) -> None:
        self._bank, self._train = experiment.bank, experiment.train
        self._terms = experiment.settings.kernel_sum.terms
        self._forests: dict[int, Forest] = {}

    def kernel(self, term: int) -> TreeKernel:
        if not 0 <= term < len(self._terms):
            raise InputError(f"this study has no tree number {term}")
        return self._terms[term]

    def presence(self, fragments: Sequence[str], term: int) -> sparse.csr_array:
        """Trees x fragments, with a one where the tree matches."""
        if term == FLAT:
            return self._features_present(fragments)
        counts = build_index(fragments, self.kernel(term)).count(self.forest(term))
        return _ones(counts)

    def roots(self, fragment: str, term: int) -> tuple[np.ndarray, np.ndarray]:
        """The position of the tree and the number of the node for every match."""
        if term == FLAT:
            positions = self._features_present([fragment]).nonzero()[0]
            return positions, np.zeros_like(positions)
        return build_index([fragment], self.kernel(term)).roots(self.forest(term), 0)

    def nesting(self, fragments: Sequence[str], term: int) -> sparse.csr_array:
        """Fragments x fragments, with a one where the row's contains the column's."""
        if term == FLAT:
            return sparse.eye_array(len(fragments), dtype=np.float32, format="csr")
        return _ones(build_index(fragments, self.kernel(term)).count(pack(fragments)))

    def forest(self, term: int) -> Forest:
        which = self.kernel(term).tree
        if which not in self._forests:
            self._forests[which] = pack(self._bank.examples() if which else self._bank.trees, which)
        return self._forests[which]

    @cached_property
    def _features(self) -> tuple[sparse.csc_array, dict[str, int]]:
        vectorizer = DictVectorizer()
        vectors = self._bank.vectors or [{}] * len(self._bank)
        return sparse.csc_array(vectorizer.fit_transform(vectors)), vectorizer.vocabulary_

    def _features_present(self, names: Sequence[str]) -> sparse.csr_array:
        """A yes-or-no feature matches where it is set, and a measure where it exceeds its training median."""
        values, columns = self._features
        rows = []
        for name in names:
            if name not in columns:
                raise InputError(f"this study has no flat feature named {name!r}")
            stored = slice(values.indptr[columns[name]], values.indptr[columns[name] + 1])
            positions, numbers = values.indices[stored], values.data[stored]
            if np.isin(numbers, (0, 1)).all():
                rows.append(positions[numbers == 1])
                continue
            dense = np.zeros(len(self._bank))
            dense[positions] = numbers
            rows.append(np.flatnonzero(dense > np.median(dense[self._train])))
        starts = np.cumsum([0, *map(len, rows)])
        found = (np.ones(starts[-1], np.float32), np.concatenate(rows), starts)
        return sparse.csc_array(found, shape=(len(self._bank), len(names))).tocsr()


def _ones(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(counts.nnz, np.float32), counts.indices, counts.indptr), counts.shape)
