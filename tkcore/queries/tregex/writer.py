"""Write Tregex for a label, and for nodes that were clicked in a tree."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from tkcore.queries.index.constituents import ConstituentIndex
from tkcore.queries.syntax import escaped

_LITERAL = re.compile(r"[^\W\d_][\w-]*")
_LETTERS = re.compile(r"[^\W\d_]+")


def description(label: str) -> str:
    """What matches exactly this label."""
    return label if _LITERAL.fullmatch(label) else f"/^{escaped(label)}$/"


def category_description(category: str) -> str:
    """What matches this category with any function tags."""
    return f"@{category}" if _LETTERS.fullmatch(category) else f"/^{escaped(category)}([-=]|$)/"


def with_conditions(node: str, conditions: Sequence[str]) -> str:
    """A node as it is written after a relation."""
    return f"({node} {' '.join(conditions)})" if conditions else node


def unbracketed(pattern: str) -> str:
    return pattern[1:-1] if pattern.startswith("(") else pattern


def tregex_for_nodes(trees: ConstituentIndex, clicked: Sequence[int], worded: Collection[int]) -> str:
    words = {leaf for node in worded for leaf in range(node, trees.end[node]) if not trees.arity[leaf]}
    nodes = sorted({*clicked, *words})
    names = _names(trees, nodes)
    # Each node goes under the nearest chosen node above it, or under None.
    under: dict[int | None, list[int]] = {node: [] for node in (None, *nodes)}
    for place, node in enumerate(nodes):
        above = [other for other in nodes[:place] if trees.end[other] > node]
        under[max(above, default=None)].append(node)

    def are_sisters(first: int, second: int) -> bool:
        return bool(trees.parent[first] == trees.parent[second])

    def written(node: int, before: Sequence[str] = (), after: Sequence[str] = ()) -> str:
        conditions = list(before)
        for previous, lower in zip([None, *under[node]], under[node], strict=False):
            order = []
            if previous is not None:
                order = [f"{'$--' if are_sisters(previous, lower) else ',,'} ={names[previous]}"]
            conditions.append(f"{'<' if trees.parent[lower] == node else '<<'} {written(lower, order)}")
        return with_conditions(f"{description(trees.label(node))}={names[node]}", [*conditions, *after])

    *earlier, following = under[None]
    text = written(following)
    for node in reversed(earlier):
        text = written(node, after=[f"{'$++' if are_sisters(node, following) else '..'} {text}"])
        following = node
    return unbracketed(text)


def _names(trees: ConstituentIndex, nodes: Sequence[int]) -> dict[int, str]:
    """`np`, `np2`, `word` and so on."""
    used: Counter[str] = Counter()
    names = {}
    for node in nodes:
        letters = _LETTERS.search(trees.label(node).lower())
        stem = "word" if not trees.arity[node] else letters[0] if letters else "node"
        used[stem] += 1
        names[node] = stem if used[stem] == 1 else f"{stem}{used[stem]}"
    return names
