"""Tables and file names that survive a spreadsheet and any operating system."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from tkcore.labels.numbers import written
from tkcore.trees.brackets import readable
from tkcore.trees.tree import Tree

# A spreadsheet runs a cell that starts with one of these as a formula.
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
# A sign before words, as in +wh, with nothing that would call a function or reach another program or file.
_SIGNED_WORDS = re.compile(r"[-+@](?=.*[^\W\d])[^(|!\[=]*")
_NUMBER = re.compile(r" *[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)? *")
# The manual's line of R takes the apostrophe off whatever starts like this.
_UNDONE_IN_R = re.compile(r"'([^A-Za-z]|[TF]\Z)")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)$", re.IGNORECASE)
_LONGEST_NAME_IN_BYTES = 120


def to_csv(frame: pd.DataFrame) -> bytes:
    """CSV that Excel opens as UTF-8, with an apostrophe before any text that it would run as a formula.

    An index is written only if it holds names and not row numbers.
    """
    return _guarded_csv(frame, lambda texts: set(filter(_is_formula, texts))).encode("utf-8-sig", "replace")


def to_r_csv(frame: pd.DataFrame) -> bytes:
    """CSV for `read.csv`, which would take the mark that Excel needs for part of the first column's name."""
    return _guarded_csv(frame, _unsafe_in_r).encode("utf-8", "replace")


def _guarded_csv(frame: pd.DataFrame, unsafe: Callable[[set[str]], set[str]]) -> str:
    """`unsafe` picks, from the texts of one column, those that get an apostrophe."""

    def guarded(column: Iterable[object]) -> pd.Series:
        cells = [" ".join(map(str, cell)) if isinstance(cell, tuple | list) else cell for cell in column]
        picked = unsafe({cell for cell in cells if isinstance(cell, str)})
        return pd.Series(
            [f"'{cell}" if isinstance(cell, str) and cell in picked else cell for cell in cells], dtype=object
        )

    if any(frame.index.names) or (not pd.api.types.is_integer_dtype(frame.index) and len(frame)):
        frame = frame.reset_index(allow_duplicates=True)
    safe = pd.DataFrame({at: guarded(column) for at, (_, column) in enumerate(frame.items())})
    return safe.to_csv(header=list(guarded(frame.columns)), index=False, lineterminator="\r\n")


def _is_formula(text: str) -> bool:
    return bool(_FORMULA.match(text)) and not _NUMBER.fullmatch(text)


def _unsafe_in_r(texts: set[str]) -> set[str]:
    """Formulas, and text that R would change: it reads a whole column as numbers or truths if it can."""
    texts = texts - {""}
    if texts <= {"T", "F"}:
        return texts
    if all(map(_NUMBER.fullmatch, texts)):
        return {text for text in texts if written(float(text)) != text}
    formulas = {text for text in texts if _is_formula(text) and not _SIGNED_WORDS.fullmatch(text)}
    return formulas | set(filter(_UNDONE_IN_R.match, texts))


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
