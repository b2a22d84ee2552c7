"""A fragment in brackets, which matches the examples' trees as the view shows them."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.common.progress import Progress
from tkcore.fragments.index import FragTree, build_index
from tkcore.fragments.locating import Locator
from tkcore.kernels.kernel import TreeKernel
from tkcore.kernels.kind import Shape
from tkcore.patterns.match import InTree, Match, Role, locate, nodes_of, tree_in_context
from tkcore.patterns.matches import Matches
from tkcore.patterns.matching import find_matches
from tkcore.patterns.pattern import Pattern
from tkcore.queries import Limits
from tkcore.queries.nearest import nearest_labels, nearest_sentence
from tkcore.reading.search.like import query_like
from tkcore.trees.brackets import labels_of, parse_brackets
from tkcore.trees.tree import Tree
from tkcore.trees.tree_sources import TreeSource

if TYPE_CHECKING:
    from tkcore.patterns.matcher import Matcher

KERNEL_OF = {
    Shape.SUBTREES: TreeKernel("st"),
    Shape.PRODUCTIONS: TreeKernel("sst"),
    Shape.SUBSEQUENCES: TreeKernel("pt"),
}
_WHAT_MATCHES = {
    Shape.SUBTREES: "With this study's kernel a fragment must be a complete subtree, down to its words.",
    Shape.PRODUCTIONS: "The top node needs all its children, in order, and any other needs all or none.",
    Shape.SUBSEQUENCES: "Children may be left out, but those that are given must be in the trees' order.",
}


class Layer(NamedTuple):
    """One of the trees that each example has: its position among them, and its kind."""

    slot: int = 0
    kind: Literal["constituency", "dependency"] = "constituency"

    @property
    def usual_shape(self) -> Shape:
        """A word has any number of dependents, so only there do fragments skip children unasked."""
        return Shape.SUBSEQUENCES if self.kind == "dependency" else Shape.PRODUCTIONS


@dataclass(frozen=True, slots=True)
class Fragment(Pattern):
    """Brackets that match one `layer` of trees. Their `shape` says which of a node's children they need."""

    layer: Layer = Layer()  # noqa: RUF009
    shape: Shape = Shape.PRODUCTIONS
    kind: Literal["fragment"] = "fragment"

    @property
    def skips_children(self) -> bool:
        return self.shape == Shape.SUBSEQUENCES

    @property
    def gapped(self) -> bool:
        """Whether it skips children where that is not usual, and so is written with dots in front."""
        return self.skips_children and self.layer.usual_shape != self.shape

    @property
    def spelling(self) -> str:
        return f"… {self.text}" if self.gapped else self.text

    @property
    def batch(self) -> Hashable:
        return self.layer, self.shape

    def index(self, texts: Sequence[str]) -> FragTree:
        """Of fragments that match as this one does."""
        return build_index(texts, KERNEL_OF[self.shape])

    def match(
        self, matcher: "Matcher", progress: Progress | None = None, limits: Limits | None = None
    ) -> Matches:
        locator, shards = Locator([self.text], self.shape), (progress or Progress()).track(matcher.shards())
        positions, roots = [], []
        for span, forest in zip(shards, matcher.forests(self.layer), strict=True):
            trees, nodes = locator.roots(forest)
            positions.append(span.start + trees)
            roots.append(nodes)
        found = np.concatenate(positions), np.concatenate(roots)
        return FragmentMatches(matcher.bank, self, *found, matcher.vocabulary.word_nodes)

    def presence(self, matcher: "Matcher", texts: Sequence[str]) -> sparse.csc_array:
        blocks = list(map(_locator(tuple(texts), self.shape).presence, matcher.forests(self.layer)))
        return blocks[0] if len(blocks) == 1 else sparse.vstack(blocks, "csc")

    def first_matches(self, matcher: "Matcher") -> Matches:
        """It takes no pass over the trees once `Matcher.trees_with` has been asked."""
        if self in matcher.rejected:
            return Pattern.first_matches(self, matcher)
        [positions] = matcher.trees_with([self])
        return _FirstMatches(
            matcher.bank, self, positions, np.zeros_like(positions), matcher.vocabulary.word_nodes
        )

    def words(self, matcher: "Matcher") -> tuple[str, ...]:
        if not len(found := self.first_matches(matcher)):
            return ()
        match = found[0]
        nodes = nodes_of(match.tree)
        bare = [nodes.labels[node] for node in match.nodes if node not in nodes.parents]
        return matcher.vocabulary.words(self.text, bare, self.layer.slot == 0)

    def why_unmatched(self, matcher: "Matcher") -> str:
        known = Counter[str]()
        for forest in matcher.forests(self.layer):
            known.update(dict(zip(forest.labels, np.bincount(forest.nodes.label).tolist(), strict=False)))
        by_lower_case = {label.lower(): label for label in sorted(known)}
        for label in labels_of(self.text):
            if label.lower() in by_lower_case and label not in known:
                return f"No tree has “{label}”, but some have “{by_lower_case[label.lower()]}”."
            if label not in known:
                nearest = nearest_sentence(nearest_labels(label, known))
                return f"No tree has “{label}”, or this study's view hides it.{nearest}"
        return f"No tree matches this fragment. {_WHAT_MATCHES[self.shape]}"

    def as_query(self, matcher: "Matcher", label: str) -> tuple[str, TreeSource] | None:
        matcher.searchable()  # Sentences that cannot be searched are refused here.
        return query_like(matcher.bank, label, self.text, self.layer.slot, self.skips_children)

    def source(self, matcher: "Matcher") -> str:
        names = matcher.bank.source_names
        return names[self.layer.slot] if len(names) > 1 else ""


@dataclass(frozen=True, eq=False)
class FragmentMatches(Matches):
    """A fragment's matches. Their `roots` are the nodes, in preorder, that its top node falls on."""

    pattern: Fragment
    word_nodes: Sequence[Role]

    def places(self, other: Matches) -> pd.MultiIndex | None:
        is_comparable = isinstance(other, FragmentMatches) and other.pattern.layer == self.pattern.layer
        return pd.MultiIndex.from_arrays([self.positions, self.roots]) if is_comparable else None

    def _match(self, position: int, root: int) -> Match:
        tree, context = tree_in_context(self.bank, position, self.pattern.layer.slot)
        nodes = self._choose(_embeddings(self.pattern, tree), root)
        focus, start, end = locate(nodes, nodes_of(tree), context, self.word_nodes)
        return Match(position, context.words, focus, start, end, partial(InTree, tree, context, tuple(nodes)))

    def _choose(self, embeddings: dict[int, list[int]], root: int) -> list[int]:
        return embeddings[root]


class _FirstMatches(FragmentMatches):
    """The first match in each of some trees, wherever it is rooted."""

    def _choose(self, embeddings: dict[int, list[int]], root: int) -> list[int]:
        return next(iter(embeddings.values()))


@lru_cache(maxsize=4)
def _locator(texts: tuple[str, ...], shape: Shape) -> Locator:
    """Each shard of a corpus asks for the same ones."""
    return Locator(texts, shape)


@lru_cache(maxsize=8)
def _embeddings(fragment: Fragment, tree: Tree) -> dict[int, list[int]]:
    return find_matches(parse_brackets(fragment.text)[0], nodes_of(tree), fragment.shape)


def as_ones(counts: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array((np.ones(counts.nnz, np.float32), counts.indices, counts.indptr), counts.shape)
