"""Running text, cut into sentences and parsed by spaCy."""

from collections.abc import Iterator
from itertools import groupby

from tkcore.formats.reader import Format, InputFile
from tkcore.formats.text.parsing import RawText, parse_texts
from tkcore.trees.sentence import Sentence

_SENTENCE_ENDS = tuple(".?!…\"'”’»)。？！؟।")
_WRAPPED_WIDTHS = range(50, 121)


def recognises(file: InputFile) -> bool:
    return file.text_options is not None


def read(file: InputFile) -> Iterator[Sentence]:
    lines = [(number, line.strip()) for number, line in enumerate(file.text.split("\n"), 1)]
    if _is_wrapped([line for _, line in lines if line]):
        groups = [list(group) for filled, group in groupby(lines, key=lambda pair: bool(pair[1])) if filled]
        lines = [(group[0][0], " ".join(line for _, line in group)) for group in groups]
    return parse_texts(file, [RawText(Sentence(file.name, number), line) for number, line in lines if line])


def _is_wrapped(lines: list[str]) -> bool:
    """Whether lines were broken at a margin, and not after each sentence or paragraph."""
    width = max(map(len, lines))
    run_on = sum(len(line) > 0.75 * width and not line.endswith(_SENTENCE_ENDS) for line in lines)
    return width in _WRAPPED_WIDTHS and run_on > 0.4 * len(lines)


FORMAT = Format("text", "raw text", recognises, read)
