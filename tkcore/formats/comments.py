"""Comments of the form `# key = value`, and how far down the file each one holds."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_KEY_AND_VALUE = re.compile(r"#+\s*+(?:([^=]{1,60}?)\s*=|([\w.-]{1,60}):\s)\s*+(.*)")
_KEY_AND_WORD = re.compile(r"#+\s*+(sent_id|newdoc id|newdoc|newpar)(?:\s++(\S++))?\s*")
_DOCUMENT_KEYS = ("newdoc id", "newdoc_id", "newdoc", "doc_id", "document_id", "docid", "doc id")
_ID_KEYS = ("sent_id", "sentence_id", "sentid", "id")
_SENTENCE_KEYS = (*_ID_KEYS, "text", "newpar", "newpar id")


class Heading(NamedTuple):
    """What the comments say of one sentence."""

    id: str | None
    document: str | None
    metadata: dict[str, str]


def parse_comment(line: str) -> tuple[str, str] | None:
    line = line.strip()
    if found := _KEY_AND_VALUE.fullmatch(line):
        return found[1] or found[2], found[3]
    if found := _KEY_AND_WORD.fullmatch(line):
        return found[1], found[2] or ""
    return None


def headings(file_name: str, comments: Sequence[dict[str, str]]) -> Iterator[Heading]:
    """Give each sentence its own comments, and those that head its document."""
    shared_keys = _document_wide_keys(comments)
    document, count = None, 0
    inherited: dict[str, str] = {}
    for own in comments:
        name = _first(own, _DOCUMENT_KEYS)
        if name is not None and name != document:
            count += 1
            document, inherited = name or f"{file_name}, document {count}", {}
        inherited.update((key, value) for key, value in own.items() if key in shared_keys)
        metadata = {key: value for key, value in (inherited | own).items() if value}
        yield Heading(_first(own, _ID_KEYS) or None, document, metadata)


def _first(comments: dict[str, str], keys: tuple[str, ...]) -> str | None:
    for key in keys:
        if key in comments:
            return comments[key]
    return None


def _document_wide_keys(comments: Sequence[dict[str, str]]) -> set[str]:
    """Keys met only where a document starts: before the sentence's own, or at every start."""
    starts = []
    elsewhere: set[str] = set()
    for position, own in enumerate(comments):
        if position == 0 or _first(own, _DOCUMENT_KEYS) is not None:
            starts.append(own)
        else:
            elsewhere.update(own)
    keys = set(starts[0]).intersection(*starts) if len(starts) > 1 else set()
    for own in starts:
        names = list(own)
        own_start = next((at for at, key in enumerate(names) if key in _SENTENCE_KEYS), len(names))
        keys.update(names[:own_start])
    marked = {key for own in comments for key in own if key.startswith(("meta::", "newdoc "))}
    return (keys - elsewhere - set(_SENTENCE_KEYS)) | marked
