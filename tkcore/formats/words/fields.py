"""What parsers and their wrappers call the fields of a word."""

from collections.abc import Sequence
from typing import NamedTuple

from tkcore.formats.tables.records import DOCUMENT_NAMES, find_column, plain_name

_NAMES = {
    "form": ("token", "form", "word", "wordform", "orth", "tokentext", "text"),
    "head": (
        *("headtokenid", "headid", "headi", "headidx", "headindex", "tidsource"),
        *("head", "governor", "gov", "parent"),
    ),
    "relation": ("deprel", "dep", "relation", "dependency", "dependencyrelation", "rel"),
    "number": (
        *("tokenid", "wordid", "tid", "tokeni", "tokenindex", "wordindex"),
        *("i", "id", "index", "position"),
    ),
    "lemma": ("lemma",),
    "upos": ("upos", "upostag", "cpostag", "pos"),
    "xpos": ("xpos", "xpostag", "postag", "tag", "pos"),
    "features": ("feats", "morph", "features"),
    "sentence": ("sentenceid", "sentid", "sid", "sentencenumber", "sentenceindex", "sent", "sentence"),
    "paragraph": ("paragraphid", "parid"),
    "document": DOCUMENT_NAMES,
}


class Fields(NamedTuple):
    """The name of each field in one file, or "" if the file lacks it."""

    form: str
    head: str
    relation: str
    number: str
    lemma: str
    upos: str
    xpos: str
    features: str
    sentence: str
    paragraph: str
    document: str

    def of_words(self) -> set[str]:
        return set(self) - {self.sentence, self.paragraph, self.document}


def find_fields(names: Sequence[str]) -> Fields | None:
    """None unless there is a word and a head."""
    names = [name for name in names if plain_name(name)]
    fields = Fields(**{field: find_column(names, wanted) or "" for field, wanted in _NAMES.items()})
    return fields if fields.form and fields.head else None
