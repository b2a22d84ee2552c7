"""Tables of examples that carry their metadata, for export."""

from collections.abc import Sequence

import pandas as pd

from tkcore.reading.treebank import Treebank
from tkcore.trees.brackets import readable


def with_metadata(table: pd.DataFrame, bank: Treebank, positions: Sequence[int]) -> pd.DataFrame:
    """Add the metadata of the examples at these positions, which the rows are about.

    A key that has the name of a column is left out if it is built in, and otherwise gets another name.
    """
    known = bank.sentence_metadata
    rows = [bank.sentence_rows[position] for position in positions]
    columns = {}
    for key in known.keys:
        if key not in table or key in known.own_keys:
            values = known.values(key)
            columns[f"{key} (metadata)" if key in table else key] = [values[row] or None for row in rows]
    return pd.concat([table, pd.DataFrame(columns, table.index)], axis=1)


def examples_table(bank: Treebank) -> pd.DataFrame:
    """A row for each example: its class, document, id, words and place, and then its metadata."""
    table = pd.DataFrame(
        {
            "class": bank.labels,
            "document": bank.groups,
            "id": bank.ids,
            "sentence": [readable(" ".join(context.words)) for context in bank.contexts],
            "file": [context.file for context in bank.contexts],
            "line": [context.line for context in bank.contexts],
        }
    )
    return with_metadata(table, bank, range(len(bank)))
