"""Trees that occur more than once, as the kernel sees them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from tkcore.reading.treebank import Treebank


def _keys(bank: Treebank) -> Sequence[Hashable]:
    lines = list(map(str, bank.trees))
    return list(zip(lines, bank.other_trees, strict=True)) if bank.other_trees else lines


def repeated_trees(bank: Treebank) -> list[list[int]]:
    """The positions of each tree that occurs more than once, the commonest first."""
    positions = defaultdict(list)
    for position, key in enumerate(_keys(bank)):
        positions[key].append(position)
    return sorted((found for found in positions.values() if len(found) > 1), key=len, reverse=True)


def shared_trees(bank: Treebank, test: Treebank) -> int:
    """How many of the test trees are in the training data too."""
    seen = set(_keys(bank))
    return sum(key in seen for key in _keys(test))
