"""FragTree and STKTree (thesis 4.6): fragments encoded as paths of a trie, and trees decoded through it.

The thesis spells a fragment level by level from its root. Here a path spells the root's label and then
each child as an already encoded piece. A node's matches then follow from its children's, so each
distinct subtree is decoded once, and a partial tree's many embeddings are summed, never listed.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from tkcore.common.jit import EMPTY, Ints, bucket
from tkcore.fragments.decoding import Paths, Rows, decode_productions, decode_subsequences, sum_by_tree
from tkcore.kernels.kernel import TreeKernel
from tkcore.kernels.kind import Shape
from tkcore.trees.example import Examples
from tkcore.trees.forest import Dag, Forest, Trie, share_subtrees
from tkcore.trees.tokenise import tokenise


def _paths(trie: Trie, piece_label: Ints) -> Paths:
    used = trie.steps.keys != EMPTY
    keys, target = trie.steps.keys[used], trie.steps.values[used]
    source, piece = keys >> 32, keys.astype(np.int32)
    label = piece_label[piece]
    by_label = bucket(label, 0)[0]
    by_source, starts = bucket(source[by_label], len(trie.subtree))
    order = by_label[by_source]
    label_bits = np.zeros(len(trie.subtree), np.int64)
    np.bitwise_or.at(label_bits, source, np.int64(1) << (label & 63))
    return Paths(trie, starts, label_bits, label[order], piece[order], target[order], len(piece_label))


class FragTree:
    """An index of partial-tree fragments. Making one is the thesis's ENCODE."""

    def __init__(self, fragments: Sequence[str], kernel: TreeKernel) -> None:
        self._kernel = kernel
        examples = Examples.of(fragments)
        nodes, labels = tokenise(examples.column(0), examples.names)
        dag, trie = share_subtrees(nodes, len(labels))
        self._label_numbers = {label: number for number, label in enumerate(labels)}
        self._fragment_piece = self._whole_pieces(dag)
        self._piece_column = np.full(2 * len(dag.label), EMPTY, np.int32)
        self._piece_column[self._fragment_piece] = np.arange(len(examples))
        self._has_repeats = np.count_nonzero(self._piece_column != EMPTY) < len(examples)
        self._paths = _paths(trie, dag.label)

    def __len__(self) -> int:
        return len(self._fragment_piece)

    def decode(self, forest: Forest) -> sparse.csr_matrix:
        """Trees by fragments: the decay-weighted sum over occurrences, not normalised."""
        return self._by_tree(forest, self._matches(forest))

    def count(self, forest: Forest) -> sparse.csr_matrix:
        """Trees by fragments: the number of nodes at which the fragment is rooted."""
        matches = self._matches(forest)
        matches.value[: matches.start[-1]] = 1.0
        return self._by_tree(forest, matches)

    def _whole_pieces(self, fragments: Dag) -> Ints:
        return fragments.subtree[fragments.tree_start[:-1]]

    def _matches(self, forest: Forest) -> Rows:
        return decode_subsequences(self._paths, forest.dag, self._first_states(forest), self._kernel.decay)

    def _first_states(self, forest: Forest) -> Ints:
        return np.array([self._label_numbers.get(label, EMPTY) for label in forest.labels], np.int32)

    def _by_tree(self, forest: Forest, matches: Rows) -> sparse.csr_matrix:
        start, column, value = sum_by_tree(forest.dag, matches, self._piece_column, len(self))
        end = start[-1]
        matrix = sparse.csr_matrix((value[:end], column[:end], start), shape=(len(forest), len(self)))
        return matrix[:, self._piece_column[self._fragment_piece]] if self._has_repeats else matrix


class STKTree(FragTree):
    """The simpler index for fragments that never break a production."""

    def _whole_pieces(self, fragments: Dag) -> Ints:
        is_lone_word = np.diff(fragments.tree_start) == 1
        return super()._whole_pieces(fragments) + is_lone_word * len(fragments.label)

    def _matches(self, forest: Forest) -> Rows:
        open_nodes = self._kernel.kind.shape == Shape.PRODUCTIONS
        first_states = self._first_states(forest)
        return decode_productions(self._paths, forest.dag, first_states, self._kernel.decay, open_nodes)


def build_index(fragments: Sequence[str], kernel: TreeKernel) -> FragTree:
    """The index that suits the kernel, with one column for each fragment."""
    return (FragTree if kernel.kind.skips_children else STKTree)(fragments, kernel)
