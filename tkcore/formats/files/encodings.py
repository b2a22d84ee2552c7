"""From bytes to text with plain line ends."""

import codecs
import re

from tkcore.common.errors import InputError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_SAMPLE = 8192
_XML_ENCODING = re.compile(rb"\s*<\?xml[^>]{0,100}encoding=[\"']([\w.-]+)[\"']")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}[mK]")
# Editors put these unseen around the brackets of Arabic and Hebrew trees, where they would pass for words.
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
_MARKS_BY_BRACKET = re.compile(
    rf"(?<=[()])[{_DIRECTION_MARKS}]++|(?<![{_DIRECTION_MARKS}])[{_DIRECTION_MARKS}]++(?= *+\()"
)
_BINARY_STARTS = (b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BINARY = "this is a binary file, not text; save the trees as plain text, CSV or an .xlsx workbook"
_UNDECODED = re.compile("[\udc80-\udcff]")
# The five bytes that Windows-1252 leaves undefined keep their Latin-1 meaning, as in browsers.
_WINDOWS_1252 = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)
}
_OTHER_ENCODING = "If letters look wrong, name the encoding, such as cp1251 or gb18030."


def check_encoding(encoding: str) -> None:
    try:
        b"text".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise InputError(
            f"{encoding!r} is not a known encoding; try utf-8, cp1252, iso-8859-2, cp1251 or gb18030"
        ) from None


def decode(data: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """The text, and a warning if its encoding had to be assumed. A byte-order mark overrides `encoding`."""
    if data.startswith(_BINARY_STARTS):
        raise InputError(_BINARY)
    marked = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    known = marked or encoding or _unmarked_utf16(data) or _declared_in_xml(data)
    if known is None or (known == "utf-8" and encoding is None):
        text, warning = _decode_unknown(data)
    else:
        text, warning = _decode_as(data, known), _doubt(data, known)
    text = text.rstrip("\x00\x1a")
    if "\x1b[" in text:
        text = _COLOUR_CODE.sub("", text)
    if len(_CONTROL.findall(text, 0, _SAMPLE)) > min(len(text), _SAMPLE) / 100:
        raise InputError(_BINARY)
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\x00", "")
    if any(mark in text for mark in _DIRECTION_MARKS):
        text = _MARKS_BY_BRACKET.sub("", text)
    # Files joined with `cat` carry a mark at the start of each part.
    return text.lstrip("\ufeff").replace("\n\ufeff", "\n"), warning


def _unmarked_utf16(data: bytes) -> str | None:
    sample = data[:_SAMPLE]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(len(sample) / 8, 10 * min(even, odd)):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _declared_in_xml(data: bytes) -> str | None:
    """Editors save as UTF-8 and leave the declaration as it was, so valid UTF-8 overrides it."""
    declared = _XML_ENCODING.match(data)
    if not declared or not _UNDECODED.search(data.decode("utf-8", "surrogateescape")):
        return None
    name = declared[1].decode().lower()
    check_encoding(name)
    return None if name.startswith("utf") else name


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except UnicodeError as error:
        line = data[: getattr(error, "start", 0)].count(b"\n") + 1
        raise InputError(
            f"the text is not {encoding}; name its encoding", line=line, setting="encoding"
        ) from None


def _doubt(data: bytes, encoding: str) -> str | None:
    """Other encodings seldom make valid UTF-8 by chance. A study passes its encoding on to new files."""
    if data.isascii() or codecs.lookup(encoding).name.startswith("utf"):
        return None
    if _UNDECODED.search(data.decode("utf-8", "surrogateescape")):
        return None
    return f"read as {encoding}, but it looks like UTF-8. If letters look wrong, name the encoding utf-8."


def _decode_unknown(data: bytes) -> tuple[str, str | None]:
    try:
        return data.decode("utf-8"), None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
    text = data.decode("utf-8", "surrogateescape")
    stray = len(text) - len(text.encode("utf-8", "ignore").decode())
    sound = len(text) - len(text.encode("ascii", "ignore")) - stray
    if sound >= stray:
        warning = f"UTF-8 with stray bytes, first on line {line}, which were read as Windows-1252."
    else:
        text = data.decode("ascii", "surrogateescape")
        warning = "not Unicode, so read as Windows-1252."
    return text.translate(_WINDOWS_1252), f"{warning} {_OTHER_ENCODING}"
