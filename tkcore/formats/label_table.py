"""Labels kept in a table of their own, joined to the sentences by id."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from tkcore.trees.sentence import Sentence

_EXTENSIONS = re.compile(r"(?<=.)(\.(?!gz$)[A-Za-z]\w{0,9})?(\.gz)?$", re.IGNORECASE)


def file_stem(file: str) -> str:
    """A file's name without its folders and its extension."""
    return _EXTENSIONS.sub("", file.rpartition("/")[2], count=1)


@dataclass(frozen=True)
class LabelTable:
    """For each column, the value of each id."""

    name: str
    columns: Mapping[str, Mapping[str, str]]

    def look_up(self, sentence: Sentence, column: str) -> str:
        """By the sentence's id, or else by its document's id or its file's name."""
        values = self.columns[column]
        for key in (sentence.id, sentence.document, sentence.file, sentence.file.rpartition("/")[2]):
            if key in values:
                return values[key]
        return values.get(file_stem(sentence.file), "")
