"""The candidates: every fragment that is frequent enough, with and without gaps. Labels play no part."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, islice, repeat
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.counting.matrices import (
    Groups,
    indicator,
    random_numbers,
    signatures_of,
)
from tkcore.analysis.findings.counting.packed import Packed, Rows
from tkcore.analysis.findings.definition import Definition
from tkcore.analysis.findings.flat_phrases import with_words
from tkcore.analysis.findings.population import Population
from tkcore.common.errors import BudgetError
from tkcore.common.jit import Flags, Ints, owners
from tkcore.common.progress import Progress
from tkcore.fragments.search import Search
from tkcore.fragments.space import NO_STEP, Space, fragment_space
from tkcore.kernels.kind import Shape
from tkcore.patterns.fragment import KERNEL_OF, Fragment, Layer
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
# In a sample of a large corpus, so few trees stand for many more.
LEAST_IN_A_SAMPLE = 10
# The budget of the trees that candidates are chosen in.
MOST_CANDIDATES = 80_000
MOST_MATCHES = 40_000_000
# The candidates grow with this power of the corpus, so that more data find rarer things.
_GROWTH = 0.1
# A search may find this many times the budget, of which the commonest are kept.
_SLACK = 2


@dataclass(frozen=True, eq=False)
class CandidateSet:
    """The patterns that are tested, as `counted` in some `rows`. Those with the same trees share a column.

    Each occurs in at least `least` trees, which is above `wanted_least` if the budget made it rise.
    Where they were chosen in a sample, their `trees` are the sample's, and `least` is scaled up to the whole.
    `is_word` marks the fragments of one node that is a leaf of the trees, which brackets cannot show.
    """

    patterns: list[AnyPattern]
    is_word: Flags
    columns: Ints
    counted: Packed
    rows: Rows
    trees: Ints
    least: int
    wanted_least: int

    @cached_property
    def firsts(self) -> Ints:
        """The first pattern of each column."""
        return np.unique(self.columns, return_index=True)[1]

    def presence(self, columns: Ints | slice = slice(None)) -> sparse.csc_array:
        return self.counted.take(self.firsts[columns]).matrix(*self.rows)


def least_trees(count: int) -> int:
    """A fiftieth of the examples, within bounds."""
    return int(np.clip(count // 50, LEAST_TREES, MOST_LEAST_TREES))


def least_in_sample(population: Population, scale: float) -> int:
    wanted = least_trees(len(population))
    return max(math.ceil(wanted / scale), min(wanted, LEAST_IN_A_SAMPLE))


def find_candidates(
    matcher: Matcher,
    population: Population,
    definition: Definition,
    known: Sequence[Query],
    progress: Progress,
    scale: float = 1,
) -> CandidateSet:
    """`known` are the queries of the known constructions. The corpus is `scale` times these examples."""
    most = int(MOST_CANDIDATES * scale**_GROWTH)
    least, found = _within_budget(matcher, population, least_in_sample(population, scale), most, progress)
    found |= dict.fromkeys(known, False)
    patterns = list(found)
    counted, rows = Packed.of_patterns(matcher, patterns), Rows.of(population.positions, len(matcher.bank))
    numbers = random_numbers(len(population))

    def figures(own: sparse.csc_array) -> Ints:
        return np.array(
            [np.diff(own.indptr), signatures_of(own, numbers), is_frequent(own, population, least)]
        )

    trees, signatures, is_kept = counted.measured(rows, figures)
    is_given = np.isin(signatures, signatures[np.fromiter(map(definition.gives, patterns), bool)])
    kept = np.flatnonzero((is_kept > 0) & ~is_given)
    return CandidateSet(
        patterns=[patterns[at] for at in kept.tolist()],
        is_word=np.fromiter(found.values(), bool, len(found))[kept],
        columns=pd.factorize(signatures[kept])[0],
        counted=counted.take(kept),
        rows=rows,
        trees=trees[kept],
        least=math.ceil(least * scale),
        wanted_least=least_trees(len(population)),
    )


def is_frequent(presence: sparse.csc_array, population: Population, least: int) -> Flags:
    """In enough trees, and in several documents if the corpus has enough to ask for that."""
    frequent = np.diff(presence.indptr) >= least
    if population.has_documents and population.units >= 2 * LEAST_DOCUMENTS:
        frequent &= Groups.of(population.unit).spread(presence) >= LEAST_DOCUMENTS
    return frequent


def membership(groups: Ints) -> sparse.csr_array:
    """Groups by members, with a one for each member. Multiplying by it adds up rows by group."""
    return sparse.csr_array(indicator(groups).T)


class _Mined(NamedTuple):
    """The frequent fragments of one layer and shape, as `Search.describe` gives them."""

    layer: Layer
    shape: Shape
    table: pd.DataFrame

    def texts(self, least: int, most: int) -> list[str]:
        """With those that are put together from them, though hardly more than `most`."""
        texts = self.table["fragment"][self.table["frequency"] >= least].tolist()
        if self.shape == Shape.SUBSEQUENCES and self.layer.kind == "constituency":
            texts += list(islice(with_words(texts), most + 1))
        return texts

    def candidates(self, least: int, texts: list[str]) -> Iterator[tuple[AnyPattern, bool]]:
        table = self.table[self.table["frequency"] >= least]
        is_word = ((table["word_count"] > 0) & (table["depth"] == 0)).tolist()
        fragments = (Fragment(text, self.layer, self.shape) for text in texts)
        return zip(fragments, chain(is_word, repeat(False)), strict=False)


def _within_budget(
    matcher: Matcher, population: Population, least: int, most: int, progress: Progress
) -> tuple[int, dict[AnyPattern, bool]]:
    """The lowest frequency from `least` up that the budget allows, and the patterns that have it.

    Each comes with whether it is a lone word.
    """
    usual = [(layer, layer.usual_shape) for layer in matcher.layers]
    mined = []
    for layer, shape in dict.fromkeys([*usual, *((layer, Shape.SUBSEQUENCES) for layer in matcher.layers)]):
        least, table = _mine(matcher, population, layer, shape, least, _SLACK * most, progress)
        mined.append(_Mined(layer, shape, table))
    frequencies = np.concatenate([each.table["frequency"] for each in mined])

    texts = lru_cache(maxsize=1)(lambda least: [each.texts(least, most) for each in mined])

    def fits(least: int) -> bool:
        frequent = frequencies[frequencies >= least]
        is_few = len(frequent) <= most and frequent.sum() <= MOST_MATCHES
        return is_few and sum(map(len, texts(least))) <= most

    if not fits(least):
        higher = np.unique(frequencies[frequencies >= least]) + 1
        least = int(higher[bisect_left(higher.tolist(), True, key=fits)])
    flat, columns = matcher.flat_features
    counts = np.diff(flat.indptr)
    names = sorted(
        (name for name in columns if counts[columns[name]] >= least), key=lambda name: -counts[columns[name]]
    )
    found: dict[AnyPattern, bool] = dict.fromkeys(map(FlatFeature, names[:most]), False)
    for each, own in zip(mined, texts(least), strict=True):
        found.update(each.candidates(least, own))
    return least, found


def _mine(
    matcher: Matcher,
    population: Population,
    layer: Layer,
    shape: Shape,
    least: int,
    most: int,
    progress: Progress,
) -> tuple[int, pd.DataFrame]:
    """At most so many fragments, and the frequency that kept them so few."""
    forest = matcher.forest(layer)
    space = _without_idle_steps(fragment_space(KERNEL_OF[shape], forest), forest, shape)
    distinct = _distinct_trees(forest, matcher.bank, population.positions)
    search = Search(forest, shape, space, distinct, progress, most)
    size = MOST_NODES[layer.kind] if shape == Shape.SUBSEQUENCES else MOST_PRODUCTIONS
    while True:
        try:
            found = search.grow(0.0, least, max_size=size)
        except BudgetError:
            # Nothing occurs more often than there are nodes, so this ends.
            least = math.ceil(1.5 * least)
        else:
            return least, search.describe(found, np.flatnonzero(found["kept"]))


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
