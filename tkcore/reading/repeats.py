"""Trees that recur as the kernel sees them, and sentences that recur as they were annotated."""

import random
from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from tkcore.labels.root import hide_labels
from tkcore.reading.treebank import Treebank
from tkcore.trees.columns import Lists
from tkcore.trees.table import read_rare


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
    """For each of the bank's sentences, the row of the first that is the same as annotated."""
    table = hide_labels(bank.sentences, bank.options.labelled_nodes)
    relations, vectors = (table.entries[name] for name in ("relation", "vector"))
    trees = _as_bytes(table.nodes, ["label", "depth"])
    for position in np.flatnonzero((table.nodes.size + table.words.size)[bank.sentence_rows] == 0).tolist():
        trees[bank.sentence_rows[position]] = bank.contexts[position].words  # All that is known of it.
    keys = zip(
        trees,
        _as_bytes(table.words, [name for name in table.words.fields if name != "misc"]),
        relations.derived(lambda text: text and read_rare("relation", text)[1:]).tolist(),
        vectors.derived(lambda text: frozenset(read_rare("vector", text or "{}").items())).tolist(),
        strict=True,
    )
    first: dict[Hashable, int] = {}
    return [first.setdefault(key, row) for row, key in enumerate(keys)]


def _as_bytes(lists: Lists, names: list[str]) -> list[Hashable]:
    numbers = np.stack([getattr(field, "codes", field) for field in map(lists.__getitem__, names)], axis=1)
    return [rows.tobytes() for rows in lists.split(numbers)]


def one_copy_each(bank: Treebank, positions: Sequence[int]) -> list[int]:
    """Those of the positions that are from one copy of each sentence.

    It is a random one: files are often sorted by class, so the first would favour the first class.
    """
    original = first_copies(bank)
    rows = list(dict.fromkeys(bank.sentence_rows[position] for position in positions))
    random.Random(0).shuffle(rows)
    chosen = set({original[row]: row for row in rows}.values())
    return [position for position in positions if bank.sentence_rows[position] in chosen]
