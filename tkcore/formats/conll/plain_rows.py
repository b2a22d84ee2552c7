"""Read the words of all the plain sentences of a CoNLL file at once, as arrays. See `formats/arrays.py`.

A plain sentence stands between empty lines: its comments, and then rows of the file's width with tabs between
the cells. Its words are numbered from 1, and their heads make a tree.
"""

import re
from collections.abc import Iterable
from itertools import chain, count, repeat
from operator import methodcaller
from typing import NamedTuple

import numpy as np

from tkcore.common.progress import Progress
from tkcore.formats import arrays, limits
from tkcore.formats.arrays import Bytes, coded, interleaved, listed
from tkcore.formats.conll.layouts import Columns, Layout
from tkcore.trees.columns import Bools, Column, Ints, Lists

_TAB, _NEWLINE, _HASH = b"\t\n#"
_NO_WORD = re.compile(r"[0-9]+[-.][0-9]+")
_ZERO, _MOST_DIGITS, _NO_NUMBER = ord("0"), len(str(limits.MAX_WORDS)), -1


class PlainRows(NamedTuple):
    """The `words` of the plain sentences, in stretches, and the file's other `lines` with their numbers.

    Those keep the first row of each plain sentence, and `row_at` gives its row in `words` by that line.
    `is_whole` says that no other sentence has a row.
    """

    words: list[Lists]
    lines: Iterable[tuple[int, str]]
    row_at: dict[int, int]
    is_whole: bool


def can_scan(layout: Layout) -> bool:
    """Whether the rows start with their numbers, and have relations but no roles."""
    has_roles = layout.predicate is not None or layout.listed_roles is not None
    return layout.numbered and layout.number == 0 and bool(layout.head and layout.relation) and not has_roles


def scan(data: bytes, layout: Layout, width: int, progress: Progress) -> PlainRows:
    words, lines, first_rows, line, is_whole = [], [], [], 1, True
    for start, end in progress.track(arrays.stretches(data, b"\n\n")):
        stretch = data[start:] + b"\n" if end == len(data) else memoryview(data)[start:end]
        grid = _Grid(np.frombuffer(stretch, np.uint8), width)
        words.append(grid.words(layout))
        first_rows += (grid.first_rows() + line).tolist()
        others = grid.other_lines()
        lines.append(zip((others + line).tolist(), grid.texts(others), strict=True))
        line += len(grid.ends)
        is_whole &= bool(grid.is_plain[grid.paragraph[grid.is_row]].all())
    return PlainRows(words, chain.from_iterable(lines), dict(zip(first_rows, count())), is_whole)


class _Grid:
    """Whole lines, cut into paragraphs at the empty ones and into cells at the tabs."""

    def __init__(self, data: Bytes, width: int) -> None:
        self.data, self.width = data, width
        self.gaps = np.append(-1, np.flatnonzero(data - _TAB <= _NEWLINE - _TAB))
        last_gaps = np.flatnonzero(data.take(self.gaps[1:]) == _NEWLINE) + 1
        self.ends = self.gaps[last_gaps]
        self.starts = np.append(0, self.ends[:-1] + 1)
        is_empty, is_comment = self.starts == self.ends, data[self.starts] == _HASH
        self.is_row = ~(is_empty | is_comment)
        self.paragraph = np.cumsum(is_empty)
        is_full = self.is_row & (np.diff(last_gaps, prepend=0) == width)
        self.rows = np.flatnonzero(is_full)
        self.first_gaps = last_gaps[self.rows] - width
        self.is_plain = np.zeros(self.paragraph[-1] + 1, bool)
        self.is_plain[self.paragraph[self.rows]] = True
        self._rule_out(np.flatnonzero(self.is_row > is_full))
        self._rule_out(np.flatnonzero(self.is_row[:-1] & is_comment[1:]))

    def words(self, layout: Layout) -> Lists:
        """Those of the plain paragraphs. Looking at them is what settles which are plain."""
        numbers = self._keep_words()
        owners = self.paragraph[self.rows]
        sizes = np.bincount(owners, minlength=len(self.is_plain))
        firsts = (np.cumsum(sizes) - sizes)[owners]
        heads = self._numbers(layout.head[0])
        is_misfit = (numbers != np.arange(len(owners)) - firsts + 1) | (heads < 0) | (heads > sizes[owners])
        above = np.where(is_misfit | (heads == 0), len(heads), firsts + heads - 1)
        self._rule_out(self.rows[is_misfit | _in_cycles(above, int(sizes.max()))])

        forms, relations = self._values(layout.form, "_"), self._values(layout.relation)
        upos, xpos = self._values(layout.upos), self._values(layout.xpos)
        self._rule_out(self.rows[_are(upos, "SPACE") | _are(xpos, "_SP")])
        self.is_plain &= sizes <= limits.MAX_WORDS
        for is_missing in (_are(forms, "_"), _are(relations, "")):
            self.is_plain &= np.bincount(owners[is_missing], minlength=len(sizes)) < sizes
        words = Lists.of(
            sizes,
            forms=forms,
            lemmas=self._values(layout.lemma),
            upos=upos,
            xpos=xpos,
            features=self._values(layout.features),
            heads=heads,
            relations=relations,
            misc=self._values(layout.misc),
        )
        return words.take(np.flatnonzero(self.is_plain))

    def first_rows(self) -> Ints:
        """The line of each plain paragraph's first row."""
        return np.flatnonzero((self.is_row > _before(self.is_row)) & self.is_plain[self.paragraph])

    def other_lines(self) -> Ints:
        """All but the later rows of the plain paragraphs."""
        return np.flatnonzero(~(self.is_row & _before(self.is_row) & self.is_plain[self.paragraph]))

    def texts(self, lines: Ints) -> list[str]:
        return listed(self.data, interleaved(self.starts[lines], self.ends[lines]))

    def _keep_words(self) -> Ints:
        """Leave out the rows of multiword tokens and empty nodes. Returns the numbers of the others."""
        numbers = self._numbers(0)
        numbers[self.data.take(self.starts[self.rows]) == _ZERO] = _NO_NUMBER
        others = np.flatnonzero(numbers < 0)
        written = coded(self.data, self._edges(0, others))
        is_word = np.ones(len(numbers), bool)
        is_word[others] = ~written.passes(_NO_WORD.fullmatch)
        # Where the numbering starts again, so does a sentence.
        opens, may_precede = numbers == 1, np.zeros(len(numbers), bool)
        opens[others] = written.passes(methodcaller("startswith", "1-"))
        may_precede[others] = written.passes(methodcaller("startswith", ("1-", "0.", "0-")))
        self._rule_out(self.rows[opens & _before(self.is_row)[self.rows] & ~_before(may_precede)])
        self.rows, self.first_gaps = self.rows[is_word], self.first_gaps[is_word]
        return numbers[is_word]

    def _edges(self, column: int, rows: Ints | slice = slice(None)) -> Ints:
        before = self.first_gaps[rows] + column
        return interleaved(self.gaps.take(before) + 1, self.gaps.take(before + 1))

    def _numbers(self, column: int) -> Ints:
        """`_NO_NUMBER` for any cell but a short run of digits."""
        edges = self._edges(column)
        starts, lengths = edges[::2], edges[1::2] - edges[::2]
        is_number, numbers = (lengths > 0) & (lengths <= _MOST_DIGITS), np.zeros(len(starts), np.int32)
        for place in range(min(lengths.max(initial=0), _MOST_DIGITS)):
            digits, is_within = self.data.take(starts + place, mode="clip") - _ZERO, lengths > place
            is_number &= (digits < 10) >= is_within
            numbers = np.where(is_within, 10 * numbers + digits, numbers)
        return np.where(is_number, numbers, _NO_NUMBER)

    def _values(self, columns: Columns, missing: str = "") -> Column:
        if not columns or columns[0] >= self.width:
            return Column.filled(missing, len(self.rows))
        texts, codes = coded(self.data, self._edges(columns[0]))
        stripped = np.fromiter(map(str.strip, texts.tolist(), repeat(" ")), object, len(texts))
        stripped[(stripped == "_") | (stripped == "")] = missing
        return Column(stripped, codes)

    def _rule_out(self, lines: Ints) -> None:
        self.is_plain[self.paragraph[lines]] = False


def _in_cycles(above: Ints, longest: int) -> Bools:
    """Which words never lead to a root, above which is `len(above)`. Each round doubles the steps taken."""
    top = len(above)
    above = np.append(above, top)
    for _ in range(longest.bit_length()):
        above = above.take(above)
    return above[:-1] != top


def _are(column: Column, text: str) -> Bools:
    return (column.texts == text).take(column.codes)


def _before(flags: Bools) -> Bools:
    """For each entry, the flag of the one before it."""
    return np.append(False, flags)[:-1]
