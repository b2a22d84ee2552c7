"""Short texts that are a table's cells or a file's lines, perhaps with two entities marked in each."""

import re
from collections.abc import Sequence

from tkcore.common.errors import InputError
from tkcore.formats.reader import InputFile, Passage, RawText
from tkcore.formats.text.paragraphs import Line, passages_of
from tkcore.trees.sentence import Relation, Sentence, Span

_MARK = re.compile(r"<(/?e[12])>", re.IGNORECASE)


def add_texts(file: InputFile, texts: Sequence[tuple[Sentence, str, str]]) -> None:
    """Each comes with a sentence that has all but its syntax, and its place in a table."""
    are_marked = any(_MARK.search(text) for _, text, _ in texts)
    for sentence, text, place in texts:
        with file.skipping(sentence.line, place):
            if are_marked:
                file.texts.append(_marked(sentence, text, place))
            else:
                lines = [Line(sentence.line, each) for each in text.split("\n")]
                passages, heading = passages_of(lines)
                sentence.metadata = heading | dict(sentence.metadata)
                file.texts.append(RawText(sentence, passages, place))


def _marked(sentence: Sentence, text: str, place: str) -> RawText:
    """It stays one sentence, and its marks fall between words."""
    words: list[str] = []
    places: dict[str, list[int]] = {"e1": [], "/e1": [], "e2": [], "/e2": []}
    for at, piece in enumerate(_MARK.split(text)):
        if at % 2:
            places[piece.lower()].append(sum(map(len, words)))
        else:
            words += piece.split()
    spans = []
    for name in ("e1", "e2"):
        starts, ends = places[name], places[f"/{name}"]
        if len(starts) != 1 or len(ends) != 1 or starts[0] >= ends[0]:
            raise InputError(f"the text needs one <{name}> and one </{name}>, with words between them")
        spans.append(Span("", starts[0], ends[0]))
    metadata = {key.lower(): value for key, value in sentence.metadata.items()}
    marked = Relation(metadata.get("relation") or metadata.get("label", ""), *spans)
    return RawText(sentence, [Passage(sentence.line, " ".join(words))], place, "sentence", marked)
