"""One match: the words that it covers in its sentence, and its nodes in its tree."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from tkcore.reading.treebank import Treebank
from tkcore.tasks.variants.pieces import PLACE
from tkcore.trees.brackets import Nodes
from tkcore.trees.context import Context, running_text
from tkcore.trees.tree import Tree
from tkcore.views.constituents import spoken_words

Role = Literal["word", "tag", "relation", "mark"]
# Finding a match, quoting it and reading its order each take the same tree's nodes.
nodes_of = lru_cache(maxsize=64)(Tree.nodes)


class InTree(NamedTuple):
    """A tree with its sentence, and those of its nodes that take part in a match."""

    tree: Tree
    context: Context
    nodes: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Match:
    """A match in the example at `position`. It spans its sentence's `words` from `start` up to `end`.

    That span is empty for a match with no word, such as a trace. `focus` holds the words that the pattern
    names, and `parts` those of each named node. A line needs no tree, so `locate` finds that on demand.
    """

    position: int
    words: Sequence[str]
    focus: tuple[int, ...]
    start: int
    end: int
    locate: Callable[[], InTree]
    parts: Mapping[str, Sequence[int]] = field(default_factory=dict)

    @cached_property
    def _in_tree(self) -> InTree:
        return self.locate()

    @property
    def tree(self) -> Tree:
        return self._in_tree.tree

    @property
    def context(self) -> Context:
        return self._in_tree.context

    @property
    def nodes(self) -> tuple[int, ...]:
        return self._in_tree.nodes

    def narrowed(self) -> "Match":
        """Only the stretch of the named nodes, which may stand far into a long clause."""
        named = [word for words in self.parts.values() for word in words]
        return replace(self, start=min(named), end=max(named) + 1) if named else self

    def texts(self) -> tuple[str, str, str]:
        """The words to its left, its own, and those to its right."""
        words, start, end = self.words, self.start, self.end
        return running_text(words[:start]), running_text(words[start:end]), running_text(words[end:])


def tree_in_context(bank: Treebank, position: int, slot: int) -> tuple[Tree, Context]:
    """One of an example's trees. Only the first is tied to the sentence, so another speaks by its leaves."""
    context = bank.contexts[position]
    other = bank.other_trees[position][slot - 1] if slot and bank.other_trees else None
    if other is None:
        return bank.trees[position], context
    leaves = spoken_words(other, bank.options.view)
    if len(leaves) == len(context.words):
        return other, context._replace(word_nodes=None, marked_nodes=(), heads=None, relations=None)
    return other, Context(context.file, context.line, leaves)


def locate(
    matched: Sequence[int], nodes: Nodes, context: Context, above: Sequence[Role]
) -> tuple[tuple[int, ...], int, int]:
    """The words that these nodes name, and the stretch of the sentence that they cover."""
    carriers = nodes.leaves() if context.word_nodes is None else context.word_nodes
    word_at = {int(node): word for word, node in enumerate(carriers) if node >= 0}
    if context.heads is not None:
        owners = owners_of(nodes, context, above)
        covered = focus = sorted({owners[node][0] for node in matched if node in owners})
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


def owners_of(nodes: Nodes, context: Context, above: Sequence[Role]) -> dict[int, tuple[int, Role]]:
    """The word that each node of a dependency tree belongs to, and what the node says of it.

    `above` are a word's own nodes from its carrier upwards, among which a task may have put marks. A node
    that only joins others, or stands for a word that was cut away, is left out.
    """
    children, owners = nodes.children(), dict[int, tuple[int, Role]]()
    carriers = {int(node): word for word, node in enumerate(context.word_nodes or ()) if node >= 0}
    for node, word in carriers.items():
        own = [child for child in children[node] if not children[child] and child not in carriers]
        if len(own) == 2:  # As in LCT.
            owners[own[0]], owners[own[1]] = (word, "tag"), (word, "relation")
        left = list(above)
        owners[node] = word, left.pop(0)
        while (node := nodes.parents[node]) >= 0 and (node, nodes.labels[node]) != (0, PLACE):
            is_mark = node in context.marked_nodes and len(children[node]) == 1
            if not is_mark and not left:
                break
            owners[node] = word, "mark" if is_mark else left.pop(0)
    return owners
