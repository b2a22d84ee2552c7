"""The test where there are no documents, or classes share them: examples that are alike swap their labels.

Say that 30 trees match a candidate, 18 of them of the class, where the classes of the trees in the same
strata would lead one to expect 10. The statistic is the signed root of the log-likelihood ratio of 18 and 12
against 10 and 20, which is 2.97, scaled by how much that count really varies within the strata.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import membership
from tkcore.analysis.findings.controls import Controls
from tkcore.analysis.findings.orders import Orders
from tkcore.analysis.findings.permutations.max_t import Extremes, affordable_shuffles, shuffles_within
from tkcore.analysis.findings.population import Population
from tkcore.common.jit import Floats, Ints, compiled
from tkcore.reading.tables import crossed
from tkcore.reading.units.independence import ENOUGH_WITNESSES

# Lengths are pooled until a stratum has this many examples, and documents with fewer are pooled too.
SMALLEST_STRATUM = 6
# Witnesses must agree by this many of their own standard errors, which takes at least four of them.
AGREEMENT = 1.96
_FEWEST_EXAMPLES = 4
BUDGET = 3e9


class Moments(NamedTuple):
    """The mean and variance of a class's number of matches under the shuffles, candidates by classes."""

    mean: Floats
    variance: Floats


class ExampleStrata:
    """The groups of examples that are alike, within which the outcome is shuffled."""

    def __init__(self, population: Population, controls: Controls) -> None:
        self.strata = self.pair_cells = _strata(population, controls)
        self.members, self.sizes = membership(self.strata), np.bincount(self.strata)

    def drawn(self, presence: sparse.csc_array) -> tuple[sparse.csr_array, sparse.csr_array]:
        """Strata by candidates: the matches, and the variance of a sum over so many draws of variance 1."""
        matched = sparse.csr_array(self.members @ presence, dtype=np.float64)
        sizes = np.repeat(self.sizes, np.diff(matched.indptr))
        spread = matched.copy()
        spread.data = matched.data * (sizes - matched.data) / np.maximum(sizes - 1, 1)
        return matched, spread


class ByExample(ExampleStrata):
    """Permutations of the examples' classes."""

    def __init__(
        self, y: Ints, classes: int, population: Population, controls: Controls, candidates: sparse.csc_array
    ) -> None:
        super().__init__(population, controls)
        self.classes, self._y, self._population = classes, y, population
        self._shares = (self.members @ membership(y).T).toarray() / self.sizes[:, None]
        self._shares = np.pad(self._shares, ((0, 0), (0, classes - self._shares.shape[1])))
        random, labels = np.random.default_rng(0), y.astype(np.uint16)
        shuffles = affordable_shuffles(candidates.nnz + 100 * len(y), BUDGET)
        self.labels = np.stack(
            [labels, *(labels[order] for order in shuffles_within(self.strata, random, shuffles))], 1
        )

    def extremes(self, presence: sparse.csc_array, floors: Floats) -> Extremes:
        matched, spread = self.drawn(presence)
        moments = Moments(matched.T @ self._shares, spread.T @ (self._shares * (1 - self._shares)))
        classes = self.classes
        observed = np.zeros((classes, presence.shape[1]), np.float32)
        largest = np.zeros((self.labels.shape[1], classes), np.float32)
        starts, rows = presence.indptr.astype(np.int64), presence.indices.astype(np.int32)
        tail = _count(starts, rows, self.labels, moments, floors, observed, largest)
        return Extremes(observed, largest, tail)

    def order_extremes(self, orders: Orders, floors: Floats) -> Extremes:
        surplus, classes = orders.surplus(self.strata), self.classes
        observed = np.zeros((classes, surplus.shape[1]), np.float32)
        largest = np.zeros((self.labels.shape[1], classes), np.float32)
        starts, rows = surplus.indptr.astype(np.int64), surplus.indices.astype(np.int32)
        tail = _weigh_orders(starts, rows, surplus.data, self.labels, floors, observed, largest)
        return Extremes(observed, largest, tail)

    def can_tell(self, number: int) -> bool:
        """Only examples that share a stratum with another class count."""
        comparable = self.sizes * np.minimum(self._shares[:, number], 1 - self._shares[:, number])
        return bool(comparable.sum() >= _FEWEST_EXAMPLES)

    def witnesses_agree(self, presence: sparse.csc_array, number: int, signs: Floats) -> np.ndarray:
        """Shuffles inside documents would let one document's habit pass, so the documents must also agree."""
        population = self._population
        if not population.has_documents or population.units < ENOUGH_WITNESSES:
            return np.ones(len(signs), bool)
        surplus = (self._y == number) - self._shares[self.strata, number]
        by_document = membership(population.unit) @ sparse.diags_array(surplus) @ presence
        return signs * by_document.sum(axis=0) > AGREEMENT * np.sqrt((by_document * by_document).sum(axis=0))


def _strata(population: Population, controls: Controls) -> Ints:
    pools = (population.unit, population.strata) if population.has_documents else ()
    large = [np.where(np.bincount(each)[each] >= SMALLEST_STRATUM, each + 1, 0) for each in pools]
    alike = crossed(*large, controls.of_units, controls.of_examples)
    return _by_length(alike, population.lengths) if controls.has_length else alike


def _by_length(groups: Ints, lengths: Ints) -> Ints:
    """Cut each group into runs of neighbouring lengths, each as short as `SMALLEST_STRATUM` allows."""
    pairs, pair_of, counts = np.unique(
        np.stack([groups, lengths]), axis=1, return_inverse=True, return_counts=True
    )
    left = np.bincount(groups).tolist()
    strata, stratum, filled, previous = [], -1, 0, -1
    for group, count in zip(pairs[0].tolist(), counts.tolist(), strict=True):
        if group != previous or (filled >= SMALLEST_STRATUM and 2 * left[group] >= SMALLEST_STRATUM):
            stratum, filled = stratum + 1, 0
        strata.append(stratum)
        filled += count
        left[group] -= count
        previous = group
    return np.array(strata)[pair_of]


@compiled
def signed_root(count: float, matched: float, mean: float, variance: float) -> float:
    """The statistic of `count` matches in the class, out of `matched`."""
    if variance < 1e-9:
        return 0.0
    rest = matched - count
    ratio = count * math.log(count / mean) if count > 0 else 0.0
    ratio += rest * math.log(rest / (matched - mean)) if rest > 0 else 0.0
    size = math.sqrt(max(2 * ratio, 0.0) * mean * (matched - mean) / matched / variance)
    return size if count > mean else -size


@compiled
def _count(
    starts: Ints,
    rows: Ints,
    labels: Ints,
    moments: Moments,
    floors: Floats,
    observed: Floats,
    largest: Floats,
) -> Floats:
    """Fill `observed`, raise `largest` to each arrangement's greatest statistic, and return the tail.

    `starts` and `rows` list each candidate's examples. `labels` is examples by arrangements.
    """
    arrangements, classes = largest.shape
    counts = np.empty((arrangements, classes), np.int32)
    tail = [(0.0, 0.0, 0.0, 0.0)]  # Numba makes no array of an empty list.
    for candidate in range(len(starts) - 1):
        counts[:] = 0
        for row in rows[starts[candidate] : starts[candidate + 1]]:
            given = labels[row]
            for arrangement in range(arrangements):
                counts[arrangement, given[arrangement]] += 1
        matched = float(starts[candidate + 1] - starts[candidate])
        for number in range(classes):
            mean = moments.mean[candidate, number]
            variance = moments.variance[candidate, number]
            observed[number, candidate] = signed_root(float(counts[0, number]), matched, mean, variance)
            for arrangement in range(arrangements):
                count = float(counts[arrangement, number])
                bar = min(largest[arrangement, number], floors[number])
                # The statistic's square is at most twice the usual z's, so most logarithms can be spared.
                if 2 * (count - mean) ** 2 > bar * bar * variance:
                    size = np.float32(abs(signed_root(count, matched, mean, variance)))
                    largest[arrangement, number] = max(largest[arrangement, number], size)
                    if size > floors[number]:
                        tail.append((float(arrangement), float(number), float(candidate), size + 0.0))
    return np.array(tail)[1:]


@compiled
def _weigh_orders(
    starts: Ints, rows: Ints, surplus: Floats, labels: Ints, floors: Floats, observed: Floats, largest: Floats
) -> Floats:
    """As `_count`, for each class's surplus of a pair's first order, in standard deviations.

    Its variance follows from the class's own number of occasions, so having more of them decides nothing.
    """
    arrangements, classes = largest.shape
    sums = np.empty((arrangements, classes))
    counts = np.empty((arrangements, classes))
    tail = [(0.0, 0.0, 0.0, 0.0)]  # Numba makes no array of an empty list.
    for pair in range(len(starts) - 1):
        sums[:] = 0
        counts[:] = 0
        squares = 0.0
        for at in range(starts[pair], starts[pair + 1]):
            given = labels[rows[at]]
            squares += surplus[at] ** 2
            for arrangement in range(arrangements):
                sums[arrangement, given[arrangement]] += surplus[at]
                counts[arrangement, given[arrangement]] += 1
        for arrangement in range(arrangements - 1, -1, -1):
            for number in range(classes):
                share = counts[arrangement, number] / (starts[pair + 1] - starts[pair])
                # The 4 is the square of one tree's step, so that two or three trees cannot decide.
                statistic = sums[arrangement, number] / math.sqrt(squares * share * (1 - share) + 4)
                observed[number, pair] = statistic
                largest[arrangement, number] = max(largest[arrangement, number], abs(statistic))
                if abs(statistic) > floors[number]:
                    tail.append((float(arrangement), float(number), float(pair), abs(statistic)))
    return np.array(tail)[1:]
