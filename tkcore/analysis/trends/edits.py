"""The fragments that are one small edit away from a given one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations

from tkcore.trees.brackets import guard_backslashes, parse_brackets


class Edits:
    """The edits of one fragment, whose nodes count in preorder. Words stay bare and open nodes bracketed."""

    def __init__(self, fragment: str) -> None:
        nodes, self.bare = parse_brackets(fragment)
        self.labels, self.parents = nodes
        self.children = nodes.children()
        self._spelt = [""] * len(self.labels)
        for node in reversed(range(len(self.labels))):
            self._spelt[node] = self._spell(node, self.labels[node], self._parts(node))

    def reordered(self, node: int) -> Iterator[str]:
        """With one of the node's children moved, or two exchanged."""
        parts = self._parts(node)
        for origin, target in permutations(range(len(parts)), 2):
            moved = list(parts)
            moved.insert(target, moved.pop(origin))
            yield self._with_children(node, moved)
        for first, second in combinations(range(len(parts)), 2):
            exchanged = list(parts)
            exchanged[first], exchanged[second] = parts[second], parts[first]
            yield self._with_children(node, exchanged)

    def relabelled(self, node: int, label: str) -> str:
        return self._with_node(node, self._spell(node, label, self._parts(node)))

    def without(self, node: int) -> str:
        sisters = self.children[self.parents[node]]
        return self._with_children(
            self.parents[node], [self._spelt[each] for each in sisters if each != node]
        )

    def with_child(self, node: int, label: str) -> Iterator[str]:
        """With an open node in each place among the node's children."""
        parts = self._parts(node)
        for place in range(len(parts) + 1):
            yield self._with_children(node, [*parts[:place], f"({label})", *parts[place:]])

    def _parts(self, node: int) -> list[str]:
        return [self._spelt[child] for child in self.children[node]]

    def _spell(self, node: int, label: str, parts: Iterable[str]) -> str:
        return label if self.bare[node] else f"({' '.join([label, *parts])})"

    def _with_children(self, node: int, parts: Sequence[str]) -> str:
        return self._with_node(node, self._spell(node, self.labels[node], parts))

    def _with_node(self, node: int, text: str) -> str:
        while (parent := self.parents[node]) >= 0:
            parts = [text if child == node else self._spelt[child] for child in self.children[parent]]
            node, text = parent, self._spell(parent, self.labels[parent], parts)
        return guard_backslashes(text)
