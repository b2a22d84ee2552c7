"""Constituency trees as arrays over their nodes in preorder.

For `(S (NP I) ran)`:    label  S  NP  I  ran
                         parent -1  0  1  0
                         end     4  3  3  4      the first node after the subtree
                         rank    1  1  1  2      which child of its parent it is
                         arity   2  1  0  0
"""

from functools import cached_property

import numpy as np

from tkcore.common.progress import Progress
from tkcore.queries.index.base import Index
from tkcore.trees.columns import Column, Ints, Lists
from tkcore.trees.heads import basic_category
from tkcore.trees.preorder import by_depth, subtree_ends
from tkcore.views.labels import is_coding
from tkcore.views.words import MAY_BE_EMPTY, WordRules

LABEL = "label"
CATEGORY = "category"


class ConstituentIndex(Index):
    kind = "constituency"

    def __init__(self, trees: Lists, rules: WordRules, progress: Progress) -> None:
        """`trees` has the `label` and the `depth` of each sentence's nodes."""
        super().__init__(trees.size)
        self._labels, depth = Column.joined([trees["label"]]), trees["depth"]
        shape = np.empty((4, len(depth)), np.int32)
        for block in progress.track(self.blocks()):
            shape[:, block.start : block.stop] = _shape_of(depth[block.start : block.stop], block.start)
        self.parent, self.end, self.rank, self.arity = shape
        is_leaf = self.arity == 0
        # Both have one more entry, so that the end of the last tree can be looked up.
        self.leaves: Ints = np.flatnonzero(np.append(is_leaf, True)).astype(np.int32)
        self.leaves_before: Ints = np.cumsum(np.append(False, is_leaf), dtype=np.int32)
        self.is_word = is_leaf.copy()
        doubtful, leaves = self._labels.passes(MAY_BE_EMPTY.search), self.leaves[:-1]
        leaves = leaves[doubtful[leaves] | doubtful[self.parent[leaves]]]
        pairs = zip(
            self._labels.at(self.parent[leaves]).tolist(), self._labels.at(leaves).tolist(), strict=True
        )
        self.is_word[leaves] = Column.of(pairs).passes(lambda pair: not rules.is_empty(*pair))

    def column(self, name: str) -> Column:
        return self._categories if name == CATEGORY else self._labels

    @cached_property
    def _categories(self) -> Column:
        return self._labels.derived(basic_category)

    def label(self, node: int) -> str:
        return self._labels.texts[self._labels.codes[node]] if node >= 0 else ""

    def place(self, node: int) -> int | None:
        return int(node - self.starts[self.sentence_of[node]]) if node >= 0 else None

    def positions(self, node: int, *, subtree: bool = True) -> list[int]:
        if node < 0:
            return []
        earlier = self.leaves_before[self.starts[self.sentence_of[node]]]
        return list(range(self.leaves_before[node] - earlier, self.leaves_before[self.end[node]] - earlier))

    def sentence_words(self, sentence: int) -> list[str]:
        first, last = self.leaves_before[self.starts[sentence : sentence + 2]]
        leaves = self.leaves[first:last]
        return np.where(self.is_word[leaves], self._labels.texts[self._labels.codes[leaves]], "").tolist()

    def codes(self, nodes: Ints) -> list[list[str]]:
        """For each node, the codes that CorpusSearch gave to it or else to the nearest phrase above it."""
        if not self.codings:
            return [[]] * len(nodes)

        def of(node: int) -> list[str]:
            while node >= 0 and node not in self.codings:
                node = self.parent[node]
            return self.codings.get(node, [])

        return list(map(of, nodes.tolist()))

    @cached_property
    def codings(self) -> dict[int, list[str]]:
        """Each coded clause's codes."""
        holders = np.flatnonzero(self._labels.passes(is_coding) & (self.arity == 1)).tolist()
        return {int(self.parent[node]): self.label(node + 1).split(":") for node in reversed(holders)}


def _shape_of(depth: Ints, first_node: int) -> tuple[Ints, Ints, Ints, Ints]:
    level_order, end = by_depth(depth), subtree_ends(depth)
    # Level by level, sisters are neighbours, and each run of them starts right after its parent.
    below_roots = level_order[np.count_nonzero(depth == 0) :]
    run_starts = np.flatnonzero(end[below_roots - 1] > below_roots)
    run_lengths = np.diff(run_starts, append=len(below_roots))
    mothers = below_roots[run_starts] - 1

    parent = np.full(len(depth), -1)
    parent[below_roots] = np.repeat(mothers + first_node, run_lengths)
    rank = np.ones(len(depth), np.int32)
    rank[below_roots] += np.arange(len(below_roots)) - np.repeat(run_starts, run_lengths)
    arity = np.zeros(len(depth), np.int32)
    arity[mothers] = run_lengths
    return parent, end + first_node, rank, arity
