"""A fragment's matches as keyword-in-context lines, in the sentences' own words."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.learning.experiments.experiment import Experiment
from tkcore.patterns.matching import find_matches
from tkcore.patterns.occurrences import Occurrences
from tkcore.patterns.pattern import (
    Feature,
    FlatFeature,
    QueryFeature,
)
from tkcore.patterns.queries import QueryMatches
from tkcore.reading.tables import with_metadata
from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import Nodes, parse_brackets, readable
from tkcore.trees.context import Context
from tkcore.trees.tree import Tree

COLUMNS = ["class", "document", "id", "part", "left", "match", "right", "marked", "file", "line"]
FIRST_ROOT = -1  # Stands for the root of a tree's first match, wherever that is.

# Finding a match, quoting it and reading its order each take the same tree's nodes.
nodes_of = lru_cache(maxsize=64)(Tree.nodes)


class Match(NamedTuple):
    """`nodes` are the tree's nodes that take part, and `focus` the words that they name.

    The keyword is the words from `start` up to `end`. It is empty for a match with no word, such as a trace.
    """

    position: int
    tree: Tree
    context: Context
    nodes: tuple[int, ...]
    focus: tuple[int, ...]
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Concordance:
    """Holds only where each match is rooted, and works out a line when it is asked for."""

    experiment: Experiment
    occurrences: Occurrences
    feature: Feature
    positions: np.ndarray
    roots: np.ndarray

    def __len__(self) -> int:
        return len(self.positions)

    def take(self, chosen: np.ndarray) -> "Concordance":
        return replace(self, positions=self.positions[chosen], roots=self.roots[chosen])

    def across_documents(self) -> "Concordance":
        """The first match of every document, then the second, and so on: a first page shows many texts."""
        groups = self.experiment.bank.groups
        keys = pd.Series(self.positions if groups is None else [groups[at] for at in self.positions.tolist()])
        turns = keys.groupby(keys.factorize()[0]).cumcount()
        return self.take(np.argsort(turns.to_numpy(), kind="stable"))

    def match(self, number: int) -> Match:
        return next(self.matches(number, number + 1))

    def matches(self, start: int = 0, stop: int | None = None) -> Iterator[Match]:
        last, found = -1, dict[int, Match]()
        for position, root in zip(
            self.positions[start:stop].tolist(), self.roots[start:stop].tolist(), strict=True
        ):
            if position != last:
                last, found = (
                    position,
                    matches_in(self.experiment.bank, self.occurrences, self.feature, position),
                )
            yield next(iter(found.values())) if root == FIRST_ROOT else found[root]

    def lines(self, start: int = 0, stop: int | None = None) -> pd.DataFrame:
        """`COLUMNS`, and then the metadata of each line's sentence."""
        bank, training = self.experiment.bank, np.zeros(len(self.experiment.bank), bool)
        training[self.experiment.shown.train] = True
        rows = []
        for position, _, context, _, _, first, end in self.matches(start, stop):
            words = context.words
            rows.append(
                (
                    bank.label_text(position),
                    bank.groups[position] if bank.groups else "",
                    bank.ids[position],
                    "training" if training[position] else "held out",
                    *map(running_text, (words[:first], words[first:end], words[end:])),
                    "; ".join(f"{s.label}: {running_text(words[s.start : s.end])}" for s in context.marks),
                    context.file,
                    context.line,
                )
            )
        return with_metadata(pd.DataFrame(rows, columns=COLUMNS), bank, self.positions[start:stop].tolist())


def matches_in(bank: Treebank, occurrences: Occurrences, feature: Feature, position: int) -> dict[int, Match]:
    """A feature's matches in one example that has it, by the node at which each is rooted."""
    if isinstance(feature, FlatFeature):
        context = bank.contexts[position]
        # A flat feature has no nodes. It describes the marked words, or else the sentence.
        first = min((span.start for span in context.marks), default=0)
        end = max((span.end for span in context.marks), default=len(context.words))
        return {0: Match(position, bank.trees[position], context, (), (), first, end)}
    if isinstance(feature, QueryFeature):
        return _query_matches(occurrences.queries.find(feature.text), position)
    kernel = occurrences.kernel(feature)
    tree, context = tree_in_context(bank, position, kernel.slot)
    nodes = nodes_of(tree)
    found = find_matches(parse_brackets(feature.text)[0], nodes, kernel.name)
    return {
        root: Match(position, tree, context, tuple(matched), *locate(matched, nodes, context))
        for root, matched in found.items()
    }


def _query_matches(found: QueryMatches, position: int) -> dict[int, Match]:
    """In the sentence as annotated, which is what a query sees."""
    first, last = np.searchsorted(found.positions, [position, position + 1])
    hits = {number: found.results.hit(number) for number in found.numbers[first:last].tolist()}
    tree, context = found.results.searchable.annotated(next(iter(hits.values())).row)
    # A Grew match is words, each of which has its node in the tree.
    node_at = context.word_nodes if context.heads is not None else None
    matches = {}
    for number, hit in hits.items():
        nodes = hit.places if node_at is None else tuple(node_at[word] for word in hit.places)
        focus = hit.focus if node_at is None else hit.places
        matches[number] = Match(position, tree, context, nodes, focus, hit.start, hit.end)
    return matches


def running_text(words: Iterable[str]) -> str:
    return readable(" ".join(words))


def tree_in_context(bank: Treebank, position: int, slot: int) -> tuple[Tree, Context]:
    """One of an example's trees. Only the first is tied to the sentence, so another speaks by its leaves."""
    context = bank.contexts[position]
    other = bank.other_trees[position][slot - 1] if slot and bank.other_trees else None
    if other is None:
        return bank.trees[position], context
    leaves = tuple(other.leaves())
    if len(leaves) == len(context.words):
        return other, context._replace(word_nodes=None, marked_nodes=(), heads=None, relations=None)
    return other, Context(context.file, context.line, leaves)


def locate(matched: Sequence[int], nodes: Nodes, context: Context) -> tuple[tuple[int, ...], int, int]:
    """The words that these nodes name, and the stretch of the sentence that they cover."""
    carriers = nodes.leaves() if context.word_nodes is None else context.word_nodes
    word_at = {int(node): word for word, node in enumerate(carriers) if node >= 0}
    if context.heads is not None:
        heads = head_words(nodes, word_at)
        covered = focus = sorted({heads[node] for node in matched} - {-1})
    else:
        chosen = set(matched)
        focus = [word for node, word in word_at.items() if node in chosen or nodes.parents[node] in chosen]
        under = chosen - {nodes.parents[node] for node in matched}
        for node in range(matched[0] + 1, len(nodes.parents)):
            if nodes.parents[node] in under:
                under.add(node)
        covered = [word for node, word in word_at.items() if node in under]
    if not covered:
        before = max((word + 1 for node, word in word_at.items() if node < matched[0]), default=0)
        return (), before, before
    return tuple(focus), min(covered), max(covered) + 1


def head_words(nodes: Nodes, word_at: dict[int, int]) -> list[int]:
    """The word that each node of a dependency tree is about: the nearest below it, or else its parent's."""
    none = (len(nodes.parents), -1)
    nearest = [(0, word_at[node]) if node in word_at else none for node in range(len(nodes.parents))]
    for node in range(len(nearest) - 1, 0, -1):
        distance, word = nearest[node]
        nearest[nodes.parents[node]] = min(nearest[nodes.parents[node]], (distance + 1, word))
    heads = [word for _, word in nearest]
    for node in range(1, len(heads)):
        if heads[node] < 0:
            heads[node] = heads[nodes.parents[node]]
    return heads
