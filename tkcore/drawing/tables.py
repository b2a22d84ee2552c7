"""Tables and file names that survive a spreadsheet and any operating system."""

import re
import unicodedata

import numpy as np
import pandas as pd

from tkcore.trees.brackets import readable
from tkcore.trees.tree import Tree

# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)
_LONGEST_NAME_IN_BYTES = 120


def to_csv(frame: pd.DataFrame) -> bytes:
    """CSV that Excel opens as UTF-8, with an apostrophe before any text that it would run as a formula.

    An index is written only if it holds names and not row numbers.
    """
    if any(frame.index.names) or (not pd.api.types.is_integer_dtype(frame.index) and len(frame)):
        frame = frame.reset_index(allow_duplicates=True)
    safe = frame.astype(object).map(_cell).set_axis([_cell(name) for name in frame.columns], axis="columns")
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig", errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, tuple | list):
        value = " ".join(map(str, value))
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def node_table(cells: np.ndarray, first: Tree, second: Tree) -> pd.DataFrame:
    """A matrix over two trees' nodes in preorder, each named by its number, label and words."""
    return pd.DataFrame(cells, _node_names(first), _node_names(second)).rename_axis("First tree")


def _node_names(tree: Tree) -> list[str]:
    nodes = tree.nodes()
    children = nodes.children()
    first, last = list(range(len(children))), list(range(len(children)))
    for node in reversed(range(len(children))):
        if children[node]:
            first[node], last[node] = first[children[node][0]], last[children[node][-1]]
    names = []
    for node, label in enumerate(nodes.labels):
        ends = dict.fromkeys((first[node], last[node])) if children[node] else ()
        words = " … ".join(readable(nodes.labels[leaf]) for leaf in ends)
        names.append(f"{node + 1} {label} ‹{words}›" if words else f"{node + 1} {label}")
    return names


def safe_file_name(text: str) -> str:
    """A name without its suffix: letters and digits of any script, with hyphens for everything else."""
    kept = "".join(c if unicodedata.category(c)[0] in "LMN" or c == "_" else "-" for c in text)
    name = re.sub("-+", "-", kept).strip("-")
    name = name.encode()[:_LONGEST_NAME_IN_BYTES].decode(errors="ignore").rstrip("-") or "untitled"
    return f"{name}_" if _RESERVED_ON_WINDOWS.match(name) else name
