"""Trees that recur as the kernel sees them, and sentences that recur as they were annotated."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence

from tkcore.labels.root import hide_label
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


def first_copies(bank: Treebank) -> list[int]:
    """For each of the bank's sentences, the row of the first that is the same as annotated.

    A study of format 1 kept no annotation, so there the words and the tree stand in for it.
    """
    example_of = dict(zip(bank.sentence_rows, range(len(bank)), strict=True))
    first: dict[Hashable, int] = {}
    keys = (_as_annotated(bank, row, example_of[row]) for row in range(len(bank.sentences)))
    return [first.setdefault(key, row) for row, key in enumerate(keys)]


def _as_annotated(bank: Treebank, row: int, example: int) -> Hashable:
    sentence = hide_label(bank.sentences[row], bank.options.labelled_nodes)
    if not sentence.trees and not sentence.dependencies:
        return bank.contexts[example].words, bank.trees[example]
    entities = sentence.relation and (sentence.relation.first, sentence.relation.second)
    return (
        *sentence.trees.values(),
        sentence.dependencies and sentence.dependencies._replace(misc=()),
        entities,
        frozenset((sentence.vector or {}).items()),
    )


def one_copy_each(bank: Treebank, positions: Sequence[int]) -> list[int]:
    """Those of the positions that are from one copy of each sentence.

    It is a random one: files are often sorted by class, so the first would favour the first class.
    """
    original = first_copies(bank)
    rows = list(dict.fromkeys(bank.sentence_rows[position] for position in positions))
    random.Random(0).shuffle(rows)
    chosen = set({original[row]: row for row in rows}.values())
    return [position for position in positions if bank.sentence_rows[position] in chosen]
