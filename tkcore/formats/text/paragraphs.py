"""From the lines of a text to its paragraphs, each with its speaker if the text is a transcript."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from tkcore.formats.reader import Passage
from tkcore.formats.text.prose import SENTENCE_END, is_unspaced

_TIME = r"[\[(]?\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d+)?[\])]?"
_TURN = re.compile(
    rf"(?:{_TIME}\s*)?\*?([^\W\d_][\w.'’-]{{0,24}}(?: [\w.'’-]{{1,25}}){{0,2}})"
    rf"\s*(?:{_TIME})?\s*[:：](?!//|\d)\s*"
)
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff]")
_WRAPPED_WIDTHS = range(50, 121)
# A line of wrapped text that fills less of the width than this has ended its paragraph.
_FULL_LINE = 0.7
_SHARE_OF_TURNS = 0.25
_LONGEST_PASSAGE = 20_000


class Line(NamedTuple):
    number: int
    text: str


def passages_of(
    lines: Sequence[Line], *, is_wrapped: bool | None = None
) -> tuple[list[Passage], dict[str, str]]:
    """The paragraphs, and what a transcript says of itself above its first turn, such as `Date: 1998`."""
    lines = [Line(number, " ".join(_UNSEEN.sub("", text).split())) for number, text in lines]
    filled = [line for line in lines if line.text]
    if not filled:
        return [], {}
    names = _speakers(filled)
    paragraphs = filled
    if _looks_wrapped(filled) if is_wrapped is None else is_wrapped:
        paragraphs = list(_unwrapped(lines, names))
    if sum(_name(each) in names for each in paragraphs) < _SHARE_OF_TURNS * len(paragraphs):
        names = Counter()
    passages, heading, speaker = [], {}, ""
    for number, text in paragraphs:
        if (name := _name(Line(number, text))) in names:
            text = _TURN.sub("", text, count=1)
            is_remark = names[name] == 1 < max(names.values()) and text and not SENTENCE_END.search(text)
            if is_remark and not speaker:
                heading[name] = text
                continue
            speaker = name
        passages += [Passage(number, piece, speaker) for piece in _pieces(text)]
    return passages, heading


def _name(line: Line) -> str:
    return found[1] if (found := _TURN.match(line.text)) else ""


def _speakers(lines: Sequence[Line]) -> Counter[str]:
    """The names that begin turns, with their counts. There are none unless people take turns."""
    counts = Counter(filter(None, map(_name, lines)))
    names = Counter(
        {
            name: count
            for name, count in counts.items()
            if count > 2 or not any(word[0].islower() for word in name.split())
        }
    )
    is_all_turns = names.total() == len(lines) and any(SENTENCE_END.search(line.text) for line in lines)
    return names if len(names) > 1 and (max(names.values()) > 1 or is_all_turns) else Counter()


def _looks_wrapped(lines: Sequence[Line]) -> bool:
    """Whether lines were broken at a margin, and not after each sentence or paragraph."""
    width = _width(lines)
    full = [line.text for line in lines[:-1] if len(line.text) > 0.75 * width]
    run_on = sum(not SENTENCE_END.search(text) for text in full)
    return width in _WRAPPED_WIDTHS and run_on > 0.6 * len(full) and len(full) > 0.25 * len(lines)


def _width(lines: Sequence[Line]) -> int:
    """Of all but the very longest, since an address or a table may stick out."""
    lengths = sorted(len(line.text) for line in lines if line.text)
    return lengths[-1 - len(lengths) // 20]


def _unwrapped(lines: Sequence[Line], names: Counter[str]) -> Iterator[Line]:
    width, number, pieces = _width(lines), 0, list[str]()
    for line, following in pairwise([*lines, Line(0, "")]):
        if not line.text:
            continue
        number = number if pieces else line.number
        is_unbroken = is_unspaced(line.text[-1]) or re.search(r"\w-$", line.text)
        pieces.append(line.text if is_unbroken else line.text + " ")
        runs_on = len(line.text) > _FULL_LINE * width or following.text[:1].islower()
        if not (following.text and runs_on) or _name(following) in names:
            yield Line(number, "".join(pieces).strip())
            pieces = []


def _pieces(text: str) -> Iterator[str]:
    """A whole book on one line is cut at the ends of sentences, since a parse takes memory by its length."""
    start = 0
    for end in (
        re.finditer(r"(?<=[^\W\d_]{4}[.?!]) |(?<=[。？！])", text) if len(text) > _LONGEST_PASSAGE else ()
    ):
        if end.start() - start > _LONGEST_PASSAGE:
            yield text[start : end.start()]
            start = end.end()
    if start < len(text):
        yield text[start:]
