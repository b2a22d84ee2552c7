"""The examples that findings are counted on, and the units that they come in. Labels play no part."""

from dataclasses import dataclass

import numpy as np

from tkcore.common.jit import Ints
from tkcore.reading.repeats import one_copy_each
from tkcore.reading.tables import numbered
from tkcore.reading.treebank import Treebank


@dataclass(frozen=True)
class Population:
    """`positions` are in the bank; the other arrays have an entry for each of them.

    A `unit` is a document or, in a corpus without documents, a distinct sentence. Units count from 0.
    """

    positions: Ints
    unit: Ints
    lengths: Ints
    has_documents: bool
    lengths_omit_parts: bool = False

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def units(self) -> int:
        return int(self.unit.max(initial=-1)) + 1


def population_of(bank: Treebank, labelled: Ints) -> Population:
    """Of the `labelled` positions. Without documents, copies of a sentence count once."""
    rows = np.array(bank.sentence_rows)
    if bank.groups is not None:
        positions, names = labelled, np.array(bank.groups, object)[labelled]
    else:
        positions = np.array(one_copy_each(bank, labelled.tolist()), np.int64)
        names = rows[positions]
    # A variant's parts are left out of the length, or holding it constant would hide their own lengths.
    parts = np.sum(list(bank.part_lengths().values()), axis=0, dtype=np.int64)
    lengths = (np.array(bank.lengths(), np.int64) - parts).clip(0)[positions]
    return Population(positions, numbered(names), lengths, bank.groups is not None, bool(parts.any()))
