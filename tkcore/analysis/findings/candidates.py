"""The candidates: every fragment that is frequent enough, with and without gaps. Labels play no part."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, repeat

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.definition import Definition
from tkcore.analysis.findings.flat_phrases import with_words
from tkcore.analysis.findings.population import Population
from tkcore.common.errors import BudgetError
from tkcore.common.jit import Flags, Ints, owners
from tkcore.common.progress import Progress
from tkcore.fragments.search import Search
from tkcore.fragments.space import NO_STEP, Space, fragment_space
from tkcore.kernels.kind import Shape
from tkcore.patterns.fragment import KERNEL_OF, Fragment
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.notation import AnyPattern
from tkcore.patterns.pattern import FlatFeature
from tkcore.patterns.query import Query
from tkcore.reading.tables import crossed, numbered
from tkcore.reading.treebank import Treebank
from tkcore.trees.forest import Forest
from tkcore.views.tagsets import PUNCTUATION_LABELS
from tkcore.views.view import MASK

LEAST_TREES, MOST_LEAST_TREES = 5, 25
LEAST_DOCUMENTS = 3
# How far a fragment may grow: in productions; and in nodes where children may be skipped, by kind of tree.
MOST_PRODUCTIONS = 12
MOST_NODES = {"constituency": 4, "dependency": 5}
# The budget. The time of a test grows with the matches, and with the candidates times the documents.
MOST_CANDIDATES = 80_000
MOST_MATCHES = 40_000_000
MOST_CELLS = 120_000_000
_RAISE_BY = 1.5


@dataclass(frozen=True, eq=False)
class CandidateSet:
    """The patterns that are tested. Those with the same trees share one of the `columns` of `presence`.

    Each occurs in at least `least` trees, which is above `wanted_least` if the budget made it rise.
    `is_word` marks the fragments of one node that is a leaf of the trees, which brackets cannot show.
    """

    patterns: list[AnyPattern]
    is_word: Flags
    columns: Ints
    presence: sparse.csc_array
    least: int
    wanted_least: int

    def column_of(self, presence: sparse.csc_array) -> list[int | None]:
        """For any patterns, by their presence: the column that matches the same trees, if there is one."""
        return [self._by_signature.get(signature) for signature in _signatures(presence).tolist()]

    @cached_property
    def _by_signature(self) -> dict[complex, int]:
        return {signature: column for column, signature in enumerate(_signatures(self.presence).tolist())}


def least_trees(count: int) -> int:
    """A fiftieth of the examples, within bounds."""
    return int(np.clip(count // 50, LEAST_TREES, MOST_LEAST_TREES))


def find_candidates(
    matcher: Matcher,
    population: Population,
    definition: Definition,
    known: Sequence[Query],
    progress: Progress,
) -> CandidateSet:
    """`known` are the queries of the known constructions."""
    least = wanted = least_trees(len(population))
    most = (
        min(MOST_CANDIDATES, MOST_CELLS // population.units) if population.has_documents else MOST_CANDIDATES
    )
    while True:
        try:
            found = dict(_candidates(matcher, population, least, most, progress))
            break
        except BudgetError:
            # Nothing occurs more often than there are nodes, so this ends.
            least = int(np.ceil(least * _RAISE_BY))
    found |= dict.fromkeys(known, False)
    patterns = list(found)
    presence = sparse.csc_array(matcher.presence(patterns)[population.positions])
    signatures = _signatures(presence)
    is_given = np.isin(signatures, signatures[np.fromiter(map(definition.gives, patterns), bool)])
    kept = np.flatnonzero(is_frequent(presence, population, least) & ~is_given)
    columns = pd.factorize(signatures[kept])[0]
    first = np.unique(columns, return_index=True)[1]
    return CandidateSet(
        patterns=[patterns[at] for at in kept],
        is_word=np.fromiter(found.values(), bool, len(found))[kept],
        columns=columns,
        presence=presence[:, kept[first]],
        least=least,
        wanted_least=wanted,
    )


def is_frequent(presence: sparse.csc_array, population: Population, least: int) -> Flags:
    """In enough trees, and in several documents if the corpus has enough to ask for that."""
    frequent = np.diff(presence.indptr) >= least
    if population.has_documents and population.units >= 2 * LEAST_DOCUMENTS:
        by_document = sparse.csc_array(membership(population.unit) @ presence)
        frequent &= np.diff(by_document.indptr) >= LEAST_DOCUMENTS
    return frequent


def membership(groups: Ints) -> sparse.csr_array:
    """Groups by members, with a one for each member. Multiplying by it adds up rows by group."""
    members = np.arange(len(groups))
    shape = (int(groups.max(initial=-1)) + 1, len(groups))
    return sparse.csr_array((np.ones(len(groups), np.float32), (groups, members)), shape=shape)


def _signatures(presence: sparse.csc_array) -> np.ndarray:
    """Two sums of random whole numbers over each column's trees, small enough to be exact as floats."""
    numbers = np.random.default_rng(0).integers(1 << 30, size=(presence.shape[0], 2)).astype(np.float64)
    sums = presence.T @ numbers
    return sums[:, 0] + 1j * sums[:, 1]


def _candidates(
    matcher: Matcher, population: Population, least: int, most: int, progress: Progress
) -> Iterator[tuple[AnyPattern, bool]]:
    """Each with whether it is a lone word. Raises `BudgetError` if they are too many."""
    values, columns = matcher.flat_features
    counts = np.diff(values.indptr)
    frequent = [name for name, column in columns.items() if counts[column] >= least]
    for name in sorted(frequent, key=lambda name: -counts[columns[name]])[:most]:
        yield FlatFeature(name), False
    matches = 0
    usual = [(layer, layer.usual_shape) for layer in matcher.layers]
    for layer, shape in dict.fromkeys([*usual, *((layer, Shape.SUBSEQUENCES) for layer in matcher.layers)]):
        forest = matcher.forest(layer)
        space = _without_idle_steps(fragment_space(KERNEL_OF[shape], forest), forest, shape)
        distinct = _distinct_trees(forest, matcher.bank, population.positions)
        search = Search(forest, shape, space, distinct, progress, most)
        size = MOST_NODES[layer.kind] if shape == Shape.SUBSEQUENCES else MOST_PRODUCTIONS
        found = search.grow(0.0, least, max_size=size)
        table = search.describe(found, np.flatnonzero(found["kept"]))
        texts = table["fragment"].tolist()
        is_word = ((table["word_count"] > 0) & (table["depth"] == 0)).tolist()
        if shape == Shape.SUBSEQUENCES and layer.kind == "constituency":
            texts += list(islice(with_words(texts), most + 1))
        most, matches = most - len(texts), matches + table["frequency"].sum()
        if most < 0 or matches > MOST_MATCHES:
            raise BudgetError("too many candidates")
        fragments = (Fragment(text, layer, shape) for text in texts)
        yield from zip(fragments, chain(is_word, repeat(False)), strict=False)


def _distinct_trees(forest: Forest, bank: Treebank, positions: Ints) -> np.ndarray:
    """A one for the first of each tree, or a formula that recurs would bring all its fragments along.

    What a task cuts out of different sentences is no copy, however little is left of them.
    """
    starts = forest.dag.tree_start
    positions = positions[starts[positions] < starts[positions + 1]]
    chosen, trees = np.zeros(len(forest)), forest.dag.subtree[starts[positions]]
    if bank.units is not None:
        trees = crossed(trees, numbered([" ".join(bank.contexts[at].words) for at in positions.tolist()]))
    chosen[positions[np.unique(trees, return_index=True)[1]]] = 1
    return chosen


def _without_idle_steps(space: Space, forest: Forest, shape: Shape) -> Space:
    """Forbid the steps that multiply the candidates and say nothing.

    One is from a tag to `_` where that tag never has another word. The other, where children may be
    skipped, is to punctuation, which any phrase may have. Punctuation stays a candidate by itself.
    """
    dag, labels = forest.dag, np.array(forest.labels, object)
    parent, child = dag.label[owners(dag.child_start)], dag.label[dag.child]
    has_other_children = np.bincount(parent, labels[child] != MASK, len(labels)) > 0
    if shape == Shape.SUBSEQUENCES:
        is_punctuation = np.array([label in PUNCTUATION_LABELS for label in forest.labels], bool)
        is_idle = ~has_other_children[parent] | (is_punctuation[child] & ~is_punctuation[parent])
    else:
        is_idle = ~has_other_children[child]
    return space._replace(edge_symbol=np.where(is_idle, np.int32(NO_STEP), space.edge_symbol))
