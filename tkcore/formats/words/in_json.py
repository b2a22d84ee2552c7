"""JSON with a record for each word: Stanza's `to_dict`, spaCy's `Doc.to_json` and their like."""

import re
from collections.abc import Iterator
from typing import Any

from tkcore.common.errors import InputError
from tkcore.formats.brackets.one_tree import is_whole_tree
from tkcore.formats.reader import Format, InputFile
from tkcore.formats.tables import json_lines
from tkcore.formats.tables.records import column_names, described
from tkcore.formats.words.fields import find_fields
from tkcore.formats.words.sentences import Word, read_words
from tkcore.trees.sentence import Sentence

_NUMBERED_HEAD = re.compile(r'"head(?:_token_id|_id)?"\s*:\s*"?-?[0-9]')
_TREE = re.compile(r'"\([^\s()"]*+\s*+\([^\s()"]++[ (]')


def recognises(file: InputFile) -> bool:
    if not json_lines.recognises(file):
        return False
    return bool(_NUMBERED_HEAD.search(file.text)) and not _TREE.search(file.head) and _starts_with_words(file)


def _starts_with_words(file: InputFile) -> bool:
    # A reader of its own, so that broken records are listed only once.
    values = json_lines.objects(InputFile(file.name, file.data, file.encoding))
    for _, (line, value) in zip(range(10), values, strict=False):
        record = json_lines.flatten(line, value)
        if any(is_whole_tree(cell) for name, cell in record.cells.items() if name != "text"):
            return False
        fields = find_fields(list(record.cells))
        if json_lines.listed_words(value) or (fields and " " not in record.cells[fields.form]):
            return True
    return False


def read(file: InputFile) -> Iterator[Sentence]:
    values = list(json_lines.objects(file))
    if any(json_lines.listed_words(value) for _, value in values):
        return _read_texts(file, values)
    return _sentences(file, values)


def _sentences(file: InputFile, values: list[tuple[int, dict[str, Any]]]) -> Iterator[Sentence]:
    # Stanza gives a token of several words, such as French "du", a list for its id.
    records = [json_lines.flatten(line, value) for line, value in values if not _spans_words(value)]
    fields = find_fields(column_names(records))
    if fields is None:
        raise InputError("there are no records with a word and its head")
    return read_words(file, list(map(Word, records)), fields)


def _spans_words(value: dict[str, Any]) -> bool:
    return isinstance(value.get("id"), list) and len(value["id"]) > 1


def _read_texts(file: InputFile, values: list[tuple[int, dict[str, Any]]]) -> Iterator[Sentence]:
    """Each record is a text with a list of words. Texts of several sentences are documents."""
    records = [json_lines.flatten(line, value) for line, value in values]
    texts = []
    for whole, (line, value) in zip(described(file, records), values, strict=True):
        words = [(line, _with_form(word, value.get("text"))) for word in json_lines.listed_words(value)]
        try:
            texts.append((whole, list(_sentences(file, words))))
        except InputError:
            file.skip(line, InputError("the record has no list of words with their heads"))
    are_documents = len(texts) > 1 and any(len(sentences) > 1 for _, sentences in texts)
    for position, (whole, sentences) in enumerate(texts, 1):
        document = whole.document or (f"{file.name}, row {whole.id or position}" if are_documents else None)
        for number, sentence in enumerate(sentences, 1):
            sentence.id = f"{whole.id}.{number}" if whole.id and len(sentences) > 1 else whole.id
            sentence.document, sentence.metadata = document, whole.metadata
            yield sentence


def _with_form(word: dict[str, Any], text: object) -> dict[str, Any]:
    """spaCy gives only where a word starts and ends in the text."""
    start, end = word.get("start"), word.get("end")
    if isinstance(text, str) and isinstance(start, int) and isinstance(end, int):
        return {"text": text[start:end]} | word
    return word


FORMAT = Format("word-json", "JSON with a record a word", recognises, read)
