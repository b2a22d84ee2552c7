"""Read all the plain trees of a bracket file at once, as arrays. See `formats/arrays.py`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tkcore.common.progress import Progress
from tkcore.formats import arrays
from tkcore.formats.brackets.historical import split_nodes
from tkcore.formats.brackets.one_tree import needs_mending
from tkcore.formats.brackets.segmenting import Piece
from tkcore.trees.columns import Bools, Column, Ints, Lists
from tkcore.trees.preorder import write_trees
from tkcore.trees.table import metadata_lists

SOURCE = "tree"
_OPEN, _NEWLINE = b"(\n"
_STARTS_OF_TREE_LINES = np.isin(np.arange(256), list(b"() \t\n"))


class Pieces(NamedTuple):
    """Stretches of a file that should each be a tree. The nth runs from `bounds[n]` to `bounds[n + 1]`.

    Each starts on a line of its own, whose number is in `lines`.
    """

    data: bytes
    bounds: Ints
    lines: Ints

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> "Pieces":
        written = [piece.text.encode() for piece in pieces]
        bounds = np.cumsum([0, *map(len, written)])
        return cls(b"".join(written), bounds, np.array([piece.line for piece in pieces], int))

    @classmethod
    def at_margin(cls, data: bytes) -> "Pieces | None":
        """One for each line that starts with an opening bracket. None if there is anything but brackets."""
        if not data.startswith(b"("):
            return None
        letters = np.frombuffer(data, np.uint8)
        bounds, lines, line = [np.zeros(1, int)], [np.ones(1, int)], 2
        for start, end in arrays.stretches(data, b"\n"):
            line_starts = np.flatnonzero(letters[start : min(end, len(data) - 1)] == _NEWLINE) + (start + 1)
            firsts = letters[line_starts]
            if not _STARTS_OF_TREE_LINES[firsts].all() or needs_mending(data[start:end]):
                return None
            opening = np.flatnonzero(firsts == _OPEN)
            bounds.append(line_starts[opening])
            lines.append(opening + line)
            line += len(line_starts)
        return cls(data, np.append(np.concatenate(bounds), len(data)), np.concatenate(lines))

    def first_lines(self, numbers: Ints) -> Ints:
        """Where these pieces' trees start, which may be below blank lines."""
        lines = self.lines[numbers]
        is_lower = np.frombuffer(self.data, np.uint8)[self.bounds[numbers]] != _OPEN
        lines[is_lower] = [self.at(number).first_line for number in numbers[is_lower]]
        return lines

    def at(self, number: int) -> Piece:
        return Piece(
            int(self.lines[number]), self.data[self.bounds[number] : self.bounds[number + 1]].decode()
        )


class PlainTrees(NamedTuple):
    """Which of some pieces are each just one tree, and which of those are plain, with their nodes."""

    is_one_tree: Bools
    is_plain: Bools
    nodes: Lists
    metadata: Lists


def scan(pieces: Pieces, progress: Progress) -> Iterator[PlainTrees]:
    """For each run of the pieces in turn."""
    from tkcore.formats.brackets.scanner import scan_pieces  # Other files are read without Numba.

    data, bounds = np.frombuffer(pieces.data, np.uint8), pieces.bounds
    firsts = np.flatnonzero(np.diff(bounds[:-1] // arrays.STRETCH_BYTES, prepend=-1)).tolist()
    follows_fault = False
    for first, last in progress.track(list(pairwise([*firsts, len(bounds) - 1]))):
        own = bounds[first : last + 1] - bounds[first]
        found, labels = scan_pieces(data[bounds[first] : bounds[last]], own, follows_fault)
        follows_fault, texts = not found.is_sound[-1], np.fromiter(labels, object, len(labels))
        nodes, aside = (_lists(texts, *each) for each in (found.nodes, found.aside))
        yield PlainTrees(found.is_one_tree, found.is_plain, nodes, _metadata(aside))


def _lists(texts: np.ndarray, codes: Ints, depth: Ints, ends: Ints) -> Lists:
    count, sizes = int(ends[-1]), ends - np.concatenate([[0], ends[:-1]])
    labels = Column(texts, codes[:count].astype(np.min_scalar_type(len(texts))))
    return Lists.of(sizes, source=Column.filled(SOURCE, count), label=labels, depth=depth[:count].copy())


def _metadata(aside: Lists) -> Lists:
    """Each piece's. Most have an ID and at most one CODE, which are taken as they stand."""
    labels, depth, count = aside.fields["label"], aside.fields["depth"], len(aside.size)
    if not len(depth):
        return Lists(aside.start, aside.size, {"key": labels, "value": labels})
    tops = np.flatnonzero(depth == 0)
    keys, owners = labels.at(tops).compact(), aside.owners()[tops]
    sizes = np.bincount(owners, minlength=count)
    is_intricate = sizes > 2
    is_intricate[owners[keys.passes("METADATA".__eq__)]] = True
    is_intricate[owners[1:][(np.diff(owners) == 0) & (keys.codes[1:] == keys.codes[:-1])]] = True
    simple = Lists.of(sizes, key=keys, value=labels.at(tops + 1).compact())
    if not is_intricate.any():
        return simple
    own, ends = is_intricate[owners], np.append(tops[1:], len(depth))
    intricate = metadata_lists(_intricate_metadata(labels, depth, tops[own], ends[own], owners[own]))
    rows = np.where(is_intricate, count + np.cumsum(is_intricate) - 1, np.arange(count))
    return Lists.chained([simple, intricate]).take(rows)


def _intricate_metadata(
    labels: Column, depth: Ints, tops: Ints, ends: Ints, owners: Ints
) -> list[dict[str, str]]:
    """Of the `owners`. All the sentences of a letter have the same METADATA, which is cut up only once."""
    headers: dict[bytes, dict[str, str]] = {}

    def header(top: int, end: int) -> dict[str, str]:
        written = labels.codes[top:end].tobytes() + depth[top:end].tobytes()
        if written not in headers:
            [tree] = write_trees(labels.at(slice(top, end)), depth[top:end])
            headers[written] = split_nodes(tree.nodes())[1]
        return headers[written]

    metadata: dict[int, dict[str, str]] = defaultdict(dict)
    columns = (owners, labels.at(tops), labels.at(tops + 1), tops, ends)
    for owner, key, value, top, end in zip(*(each.tolist() for each in columns), strict=True):
        own = metadata[owner]
        if key != "METADATA":
            own[key] = f"{own[key]} {value}" if key in own else value
        elif not own:
            own.update(header(top, end))
        else:
            own |= {key: f"{own[key]} {new}" if key in own else new for key, new in header(top, end).items()}
    return list(metadata.values())
