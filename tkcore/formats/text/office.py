"""The running text of Word documents and PDF files, as numbered lines."""

import io
import re
import threading
from collections import Counter

from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.formats.files.archives import DAMAGE
from tkcore.formats.reader import InputFile, some_of
from tkcore.formats.text.paragraphs import Line

# Word keeps two copies of a text box, and of text that was moved while changes were tracked.
_IN_THE_TEXT = "[not(ancestor::w:txbxContent or ancestor::w:moveFrom or ancestor::w:del)]"
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
# What PDFium puts for a hyphen that parts a word at the end of a line.
_PARTED_WORD = re.compile(r"[\x02\ufffe](?:\r\n)?(\S*) ?")
_MARGIN_LINES = 2
_PDFIUM_IS_NOT_THREAD_SAFE = threading.Lock()


def is_word(file: InputFile) -> bool:
    return file.data.startswith(b"PK") and b"word/document" in file.data


def is_pdf(file: InputFile) -> bool:
    return file.data.startswith(b"%PDF-")


def word_lines(file: InputFile) -> list[Line]:
    """A paragraph's number stands for its line. Tracked changes are taken as accepted."""
    import docx

    try:
        body = docx.Document(io.BytesIO(file.data)).element.body
    except (KeyError, SyntaxError, *DAMAGE):
        raise InputError("the Word document is damaged; open it and save it again") from None
    texts = (
        "".join(run.text for run in paragraph.xpath(f".//w:r{_IN_THE_TEXT}"))
        for paragraph in body.xpath(f".//w:p{_IN_THE_TEXT}")
    )
    lines = []
    for number, text in enumerate(texts, 1):
        lines += [Line(number, each) for each in composed(text).split("\n")]
    return lines


def pdf_lines(file: InputFile) -> list[Line]:
    """A page's number stands for the line. Running heads and page numbers are left out."""
    import pypdfium2

    try:
        with _PDFIUM_IS_NOT_THREAD_SAFE, pypdfium2.PdfDocument(file.data) as document:
            texts = [page.get_textpage().get_text_range() for page in document]
    except pypdfium2.PdfiumError as error:
        cause = "has a password" if "password" in str(error).lower() else "is damaged"
        raise InputError(f"the PDF {cause}; open it and save it again") from None
    pages = [
        composed(_PARTED_WORD.sub("\\1\n", text).translate(_LIGATURES)).strip().splitlines() for text in texts
    ]
    if not any(pages):
        raise InputError(
            "the PDF has no text layer, so it is probably a scan; run text recognition (OCR) on it"
        )
    if blank := [number for number, page in enumerate(pages, 1) if not page]:
        file.warn(f"these pages have no text, and may be scans: {some_of(blank)}.")
    return [Line(number, text) for number, page in enumerate(_without_margins(pages), 1) for text in page]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """What recurs at the top or foot of a third of the pages, whatever its numbers, is not the text."""

    def margins(page: list[str]) -> dict[int, str]:
        places = [*range(len(page))[:_MARGIN_LINES], *range(len(page))[-_MARGIN_LINES:]]
        return {at: re.sub(r"[\d\s]+", "", page[at]) for at in places if page[at].strip()}

    counts = Counter(text for page in pages for text in set(margins(page).values()))
    running = {"", *(text for text, count in counts.items() if count >= max(2, len(pages) / 3))}
    dropped = [{at for at, text in margins(page).items() if text in running} for page in pages]
    return [
        [text for at, text in enumerate(page) if at not in own]
        for page, own in zip(pages, dropped, strict=True)
    ]
