"""Running text, from a text file, a Word document or a PDF. Each file is one document."""

import re
from collections.abc import Iterator

from tkcore.common.errors import InputError
from tkcore.formats.reader import Format, InputFile, RawText
from tkcore.formats.text import office
from tkcore.formats.text.paragraphs import Line, passages_of
from tkcore.formats.text.prose import OFFER, is_mostly_words, looks_like_prose
from tkcore.trees.sentence import Sentence

_MARKUP = re.compile(r"\s*(?:\{\\rtf|<!doctype|<html|<\?xml)", re.IGNORECASE)
_TABLE_NAME = re.compile(r"\.[ct]sv(?:\.\w+)?$", re.IGNORECASE)
# A separator with no space after it, an entity's mark, or the start of a tree or a record.
_DATA = re.compile(r'\t|[,;|]"?[^\W\d]|[^\d\s][,;|]\d|(?i:</e1>)|^[({#<]|^\[\s*[{"]')
_SAMPLE_LINES, _SAMPLE_CHARACTERS = 100, 2000


def is_plainly_prose(file: InputFile) -> bool:
    """Such a file need not be shown to the other formats, and a table's would take its commas for its own."""
    if file.text_options is None or file.text_options.column or _TABLE_NAME.search(file.name):
        return False
    lines = [line.strip() for line in file.head.split("\n", _SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()]
    are_rows = sum(bool(_DATA.search(line)) for line in lines) > len(lines) / 4
    return not are_rows and not _DATA.search(lines[0]) and looks_like_prose(file.head[:_SAMPLE_CHARACTERS])


def _is_transcript(file: InputFile) -> bool:
    """With a tab after each name, it would pass for a table."""
    return file.text_options is not None and any(each.speaker for each in passages_of(_lines(file.head))[0])


def _lines(text: str) -> list[Line]:
    return [Line(*each) for each in enumerate(text.split("\n"), 1)]


def _read_text(file: InputFile) -> Iterator[Sentence]:
    if _MARKUP.match(file.head) or not is_mostly_words(file.head[:_SAMPLE_CHARACTERS]):
        raise InputError("this is not running text, but markup or data; save the text as .txt or .docx")
    return _found(file, _lines(file.text))


def _read_word(file: InputFile) -> Iterator[Sentence]:
    _check_wanted(file, "a Word document")
    return _found(file, office.word_lines(file), is_wrapped=False)


def _read_pdf(file: InputFile) -> Iterator[Sentence]:
    _check_wanted(file, "a PDF")
    return _found(file, office.pdf_lines(file), is_wrapped=True)


def _check_wanted(file: InputFile, kind: str) -> None:
    if file.text_options is None:
        raise InputError(f"this is {kind}, which holds no trees. {OFFER}", setting="parse")


def _found(file: InputFile, lines: list[Line], is_wrapped: bool | None = None) -> Iterator[Sentence]:
    passages, heading = passages_of(lines, is_wrapped=is_wrapped)
    if not passages:
        raise InputError("the file has no text")
    file.texts.append(RawText(Sentence(file.name, 1, metadata=heading), passages, is_whole_file=True))
    return iter(())


WORD = Format("docx", "a Word document", office.is_word, _read_word)
PDF = Format("pdf", "a PDF", office.is_pdf, _read_pdf)
TRANSCRIPT = Format("transcript", "a transcript", _is_transcript, _read_text)
FORMAT = Format("text", "plain text", lambda file: file.text_options is not None, _read_text)
