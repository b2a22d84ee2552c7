"""Constituency trees as arrays over their nodes in preorder.

For `(S (NP I) ran)`:    label  S  NP  I  ran
                         parent -1  0  1  0
                         end     4  3  3  4      the first node after the subtree
                         rank    1  1  1  2      which child of its parent it is
                         arity   2  1  0  0
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from tkcore.common.progress import Progress
from tkcore.queries.index.base import Index
from tkcore.trees.columns import Bools, Column, Ints, Lists
from tkcore.trees.heads import basic_category
from tkcore.trees.preorder import by_depth, subtree_ends
from tkcore.trees.table import Arrays, Keeper
from tkcore.views.labels import is_coding
from tkcore.views.words import MAY_BE_EMPTY, WordRules

LABEL = "label"
CATEGORY = "category"
_SHAPE = ("parent", "end", "rank", "arity")


class ConstituentIndex(Index):
    kind = "constituency"

    def __init__(
        self, trees: Lists, rules: Callable[[], WordRules], keeper: Keeper, progress: Progress
    ) -> None:
        """`trees` has the `label` and the `depth` of each sentence's nodes."""
        super().__init__(trees.size)
        self._labels: Column = trees["label"].compact()
        kept = keeper("nodes", lambda: self._built(trees["depth"], progress))
        self.parent, self.end, self.rank, self.arity = (kept[name] for name in _SHAPE)
        self.sentence_of, self._rules, self._keeper = kept["sentence_of"], rules, keeper
        # Both have one more entry, so that the end of the last tree can be looked up.
        self.leaves: Ints = kept["leaves"]
        self.leaves_before: Ints = kept["leaves_before"]

    def _built(self, depth: Ints, progress: Progress) -> Arrays:
        shape = np.empty((len(_SHAPE), len(depth)), np.int32)
        for block in progress.track(self.blocks()):
            shape[:, block.start : block.stop] = _shape_of(depth[block.start : block.stop], block.start)
        is_leaf = shape[-1] == 0
        leaves = np.flatnonzero(np.append(is_leaf, True)).astype(np.int32)
        return dict(zip(_SHAPE, shape, strict=True)) | {
            "sentence_of": self._sentences_of_nodes(),
            "leaves": leaves,
            "leaves_before": np.cumsum(np.append(False, is_leaf), dtype=np.int32),
        }

    @cached_property
    def is_word(self) -> Bools:
        return self._keeper("words", lambda: {"is_word": self._are_words(self._rules())})["is_word"]

    def _are_words(self, rules: WordRules) -> Bools:
        """Each pair of a tag and a leaf that may be an empty element is judged once."""
        (texts, codes), leaves, parent = self._labels, self.leaves[:-1], self.parent
        doubtful = self._labels.passes(MAY_BE_EMPTY.search)
        leaves = leaves[doubtful[leaves] | doubtful[parent[leaves]]]
        pairs, back = np.unique(
            codes[parent[leaves]].astype(np.int64) * len(texts) + codes[leaves], return_inverse=True
        )
        tags, words = (texts[each] for each in np.divmod(pairs, len(texts)))
        is_word = self.arity == 0
        is_word[leaves] = ~np.fromiter(map(rules.is_empty, tags, words), bool)[back]
        return is_word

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
