"""Where fragments and flat features occur in a treebank."""

from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

import numpy as np
from scipy import sparse

from tkcore.common.errors import InputError
from tkcore.common.jit import Ints
from tkcore.fragments.index import build_index
from tkcore.kernels.kernel import KernelSum, TreeKernel
from tkcore.patterns.pattern import (
    Feature,
    FlatFeature,
    Fragment,
    QueryFeature,
)
from tkcore.patterns.queries import QueryFinder
from tkcore.reading.treebank import Treebank
from tkcore.trees.forest import Forest, pack

_FEATURES_REMEMBERED = 4096


class Occurrences:
    """Packs each slot's trees once. `typical` are the examples that say what a measure's median is."""

    def __init__(self, bank: Treebank, kernel: KernelSum, typical: Ints) -> None:
        self._bank, self._kernel, self._typical = bank, kernel, typical
        self._forests: dict[int, Forest] = {}
        self._trees_with: dict[Feature, Ints] = {}
        self.queries = QueryFinder(bank)

    def kernel(self, fragment: Fragment) -> TreeKernel:
        """The kernel by whose rules a fragment matches."""
        return fragment.rules(self._kernel)

    def presence(self, features: Sequence[Feature]) -> sparse.csr_array:
        """Trees x features, with a one where the tree matches."""
        order = sorted(range(len(features)), key=lambda at: (features[at].term, features[at].gapped))
        blocks = [self._present(run) for run in _runs([features[at] for at in order])]
        if len(blocks) == 1:
            return blocks[0]
        joined = sparse.hstack([sparse.csr_array((len(self._bank), 0), dtype=np.float32), *blocks], "csr")
        return joined if order == sorted(order) else joined[:, np.argsort(order)]

    def trees_with(self, features: Sequence[Feature]) -> list[Ints]:
        """Each feature's trees, which are remembered. A pass over the treebank does for many as for one."""
        known = self._trees_with
        if new := [each for each in dict.fromkeys(features) if each not in known]:
            presence = sparse.csc_array(self.presence(new))
            known = known | dict(zip(new, np.split(presence.indices, presence.indptr[1:-1]), strict=True))
            self._trees_with = dict(list(known.items())[-_FEATURES_REMEMBERED:])
        return [known[each] for each in features]

    def columns(self, features: Sequence[Feature]) -> sparse.csc_array:
        """As `presence`, for the few features that are shown."""
        trees = self.trees_with(features)
        starts = np.cumsum([0, *map(len, trees)])
        ones = np.ones(starts[-1], np.float32), np.concatenate([np.zeros(0, np.int32), *trees]), starts
        return sparse.csc_array(ones, shape=(len(self._bank), len(features)))

    def roots(self, feature: Feature) -> tuple[np.ndarray, np.ndarray]:
        """The position of the tree and the number of the node for every match.

        A query's matches have their own numbers in the place of the node's.
        """
        if isinstance(feature, QueryFeature):
            return self.queries.find(feature.text)[1:]
        if isinstance(feature, FlatFeature):
            positions = self._features_present([feature.text]).nonzero()[0]
            return positions, np.zeros_like(positions)
        return build_index([feature.text], self.kernel(feature)).roots(self.forest(feature), 0)

    def nesting(self, features: Sequence[Feature]) -> sparse.csr_array:
        """Features x features, with a one where the row's contains the column's."""
        blocks = [sparse.csr_array((0, 0), dtype=np.float32)]
        for run in _runs(features):
            texts = [feature.text for feature in run]
            if not isinstance(run[0], Fragment):
                blocks.append(sparse.eye_array(len(run), dtype=np.float32, format="csr"))
            else:
                blocks.append(_ones(build_index(texts, self.kernel(run[0])).count(pack(texts))))
        return sparse.block_diag(blocks, "csr")

    def forest(self, fragment: Fragment) -> Forest:
        """The trees that a fragment is matched against."""
        slot = self.kernel(fragment).slot
        if slot not in self._forests:
            self._forests[slot] = pack(self._bank.examples() if slot else self._bank.trees, slot)
        return self._forests[slot]

    @property
    def terms(self) -> int:
        return len(self._kernel.terms)

    def kind_of(self, fragment: Fragment) -> str:
        """Whether the trees that a fragment is matched against are of "constituency" or "dependency"."""
        sources, slot = self._bank.options.sources, self.kernel(fragment).slot
        return sources[slot].kind if slot and slot < len(sources) else self._bank.kind

    def flat_names(self, least: int) -> list[str]:
        """The flat features that the kernel reads and that so many examples have, the commonest first."""
        if not self._kernel.vector:
            return []
        values, columns = self._features
        counts = np.diff(values.indptr)
        names = sorted(columns, key=lambda name: -counts[columns[name]])
        return [name for name in names if counts[columns[name]] >= least]

    def _present(self, run: Sequence[Feature]) -> sparse.csr_array:
        texts = [feature.text for feature in run]
        if isinstance(run[0], FlatFeature):
            return self._features_present(texts)
        if isinstance(run[0], QueryFeature):
            examples = np.arange(len(self._bank))
            columns = [np.isin(examples, self.queries.find(text).positions) for text in texts]
            return sparse.csr_array(np.stack(columns, axis=1).astype(np.float32))
        return _ones(build_index(texts, self.kernel(run[0])).count(self.forest(run[0])))

    @cached_property
    def _features(self) -> tuple[sparse.csc_array, dict[str, int]]:
        from sklearn.feature_extraction import DictVectorizer  # Slow to import, and seldom needed.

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
            rows.append(np.flatnonzero(dense > np.median(dense[self._typical])))
        starts = np.cumsum([0, *map(len, rows)])
        found = (np.ones(starts[-1], np.float32), np.concatenate(rows), starts)
        return sparse.csc_array(found, shape=(len(self._bank), len(names))).tocsr()


def _runs(features: Sequence[Feature]) -> list[list[Feature]]:
    """Neighbours that are matched in the same way."""
    return [list(run) for _, run in groupby(features, key=lambda feature: (feature.term, feature.gapped))]


def _ones(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(counts.nnz, np.float32), counts.indices, counts.indptr), counts.shape)
