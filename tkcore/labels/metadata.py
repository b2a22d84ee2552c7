"""What is known of each sentence, by key.

A key is a column, comment or metadata node; one of `file`, `folder`, `id`, `document` and `root`; a piece
of a packed value, such as `AUTHOR.2`; or a pattern with one group, such as `AUTHOR:^([A-Z]+)`.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from tkcore.common.errors import InputError
from tkcore.common.plain import composed
from tkcore.formats.tables.label_table import file_stem
from tkcore.labels.pieces import MOST_PIECES, find_separators, split_value
from tkcore.labels.root import root_label
from tkcore.trees.sentence import Sentence
from tkcore.trees.tree_sources import spread

FILE, FOLDER, ID, DOCUMENT, ROOT = "file", "folder", "id", "document", "root"
_BUILT_IN = (FILE, FOLDER, ID, DOCUMENT, ROOT)
# What a pattern may be matched against besides the keys. Here a file's name has its extension.
_PLACES: dict[str, Callable[[Sentence], str]] = {
    "file": lambda sentence: sentence.file.rpartition("/")[2],
    "id": lambda sentence: sentence.id or "",
    "path": lambda sentence: sentence.file,
}
_PIECE = re.compile(r"(.+)\.([1-9]\d?)")
_SAMPLE = 500


class Metadata:
    """Columns of text with one value a sentence, "" where it has none.

    `separators` say how keys were cut into pieces in other files, so that these are cut alike. `source`
    names the trees whose top node is the key `root`.
    """

    def __init__(
        self, sentences: Sequence[Sentence], separators: Mapping[str, str] | None = None, source: str = ""
    ) -> None:
        self.sentences = sentences
        self.source = source
        self._separators = dict(separators or {})
        self._columns: dict[str, list[str]] = {}
        self._last_cut: tuple[str | None, list[list[str]]] = None, []

    @cached_property
    def files(self) -> list[str]:
        """Each sentence's file, with its folders."""
        return [sentence.file for sentence in self.sentences]

    @cached_property
    def ids(self) -> list[str]:
        """Each sentence's id as its file gives it, or ""."""
        return [sentence.id or "" for sentence in self.sentences]

    @cached_property
    def documents(self) -> list[str]:
        """Each sentence's document as its file gives it, or ""."""
        return [sentence.document or "" for sentence in self.sentences]

    @cached_property
    def own_keys(self) -> list[str]:
        """The keys that the files themselves name."""
        return list(dict.fromkeys(key for sentence in self.sentences for key in sentence.metadata))

    @cached_property
    def whole_keys(self) -> list[str]:
        """Those, and the built-in ones that add something."""
        keys = [*self.own_keys, FILE]
        if len(set(self.values(FOLDER))) > 1:
            keys.append(FOLDER)
        for key in (ID, DOCUMENT):
            values = self.values(key)
            if any(values) and all(self.values(other) != values for other in keys):
                keys.append(key)
        return list(dict.fromkeys(keys))

    @cached_property
    def keys(self) -> list[str]:
        """Every whole key, each followed by its pieces."""
        return list(dict.fromkeys(each for key in self.whole_keys for each in (key, *self._pieces(key))))

    def separators(self) -> dict[str, str]:
        """How each whole key is cut."""
        return {key: self._separators_of(key) for key in self.whole_keys}

    def whole_of(self, key: str) -> str | None:
        """The key that this one is a piece of, if it is one."""
        found = None if key in self.own_keys else _PIECE.fullmatch(key)
        return found[1] if found and found[1] in (*self.own_keys, *_BUILT_IN) else None

    def values(self, key: str) -> list[str]:
        """The column of a key that is spelt as `resolve` gives it. The list is shared: do not change it."""
        if key not in self._columns:
            self._columns[key] = self._column(key)
        return self._columns[key]

    def resolve(self, asked: str, purpose: str = "take the label from") -> str:
        """A key as the files spell it, or a pattern with what it is matched against."""
        asked = composed(asked)
        if key := self._find(asked):
            return key
        if "(" in asked:
            return self._aimed(asked)
        choices = ", ".join(dict.fromkeys([*self.keys[:40], FOLDER, FILE, ROOT]))
        raise InputError(
            f"there is no column or metadata key {asked!r} to {purpose}. "
            f"Choose one of {choices}, or a pattern such as GUM_([a-z]+)_"
        )

    def _find(self, asked: str) -> str | None:
        if key := find_key(self.own_keys, asked):
            return key
        if asked in _BUILT_IN:
            return asked
        if (piece := _PIECE.fullmatch(asked)) and (whole := self._find(piece[1])):
            key = f"{whole}.{piece[2]}"
            return key if any(self.values(key)) else None
        return None

    def _aimed(self, asked: str) -> str:
        """Without a target, a pattern takes the one where it finds several values in most sentences."""
        sample = [*spread(self.sentences, 5000), *{each.file: each for each in self.sentences}.values()]
        trial = Metadata(sample, self.separators(), self.source)

        def merit(candidate: str) -> tuple[bool, int]:
            found = list(filter(None, trial.values(candidate)))
            return len(set(found)) > 1, len(found)

        target, pattern = self._target_and_pattern(asked)
        for targets in [[target]] if target else [list(_PLACES), self.own_keys]:
            best = max((f"{each}:{pattern}" for each in targets), key=merit, default=None)
            if best is not None and merit(best)[1]:
                return best
        first = self.sentences[0]
        example = first.file + (f" or {first.id}" if first.id else "")
        raise InputError(
            f"the pattern {asked} matches no file name, sentence id or metadata value, such as {example}"
        )

    def _target_and_pattern(self, text: str) -> tuple[str | None, str]:
        """Both a key and a pattern may hold colons, so the longest start that is a key counts."""
        for colon in reversed([at for at, letter in enumerate(text[:-1]) if letter == ":"]):
            start = text[:colon]
            if target := start if start in _PLACES else self._find(start):
                return target, text[colon + 1 :]
        return None, text

    def _column(self, key: str) -> list[str]:
        if key in self.own_keys:
            return self._own_column(key)
        if key in _BUILT_IN:
            return self._built_in_column(key)
        if whole := self.whole_of(key):
            return self._piece_column(whole, int(key.rpartition(".")[2]))
        target, pattern = self._target_and_pattern(key)
        if target is None:
            return [""] * len(self.sentences)
        texts = list(map(_PLACES[target], self.sentences)) if target in _PLACES else self.values(target)
        return _mapped(group_finder(pattern), texts)

    def _piece_column(self, whole: str, number: int) -> list[str]:
        """A key's pieces are asked for one after another, so its values are cut only once."""
        cut_key, rows = self._last_cut
        if cut_key != whole:
            separators, values = self._separators_of(whole), self.values(whole)
            cut = {value: split_value(value, separators) for value in set(values)}
            rows = [cut[value] for value in values]
            self._last_cut = whole, rows
        return [row[number - 1] if number <= len(row) else "" for row in rows]

    def _own_column(self, key: str) -> list[str]:
        column = [sentence.metadata.get(key, "") for sentence in self.sentences]
        # Files joined in one corpus may differ in the case of their headers.
        for other in self.own_keys:
            if other != key and find_key([other], key):
                pairs = zip(column, self.sentences, strict=True)
                column = [value or sentence.metadata.get(other, "") for value, sentence in pairs]
        return column

    def _built_in_column(self, key: str) -> list[str]:
        if key == ROOT:
            return [root_label(sentence, self.source) for sentence in self.sentences]
        if key in (ID, DOCUMENT):
            return [(each.id if key == ID else each.document) or "" for each in self.sentences]
        return _mapped(file_stem if key == FILE else _folder, [each.file for each in self.sentences])

    def _separators_of(self, key: str) -> str:
        if key not in self._separators:
            self._separators[key] = find_separators(self._sample(key), file_names=key in (FILE, FOLDER))
        return self._separators[key]

    def _pieces(self, key: str) -> list[str]:
        if not (separators := self._separators_of(key)):
            return []
        rows = [split_value(value, separators)[:MOST_PIECES] for value in self._sample(key)]
        filled = {number for row in rows for number, piece in enumerate(row, 1) if piece}
        return [f"{key}.{number}" for number in sorted(filled)]

    def _sample(self, key: str) -> Sequence[str]:
        return spread(list(filter(None, dict.fromkeys(self.values(key)))), _SAMPLE)


def find_key(keys: Iterable[str], wanted: str) -> str | None:
    """`genre` also finds `Genre` and `meta::genre`."""
    alike = [key for key in keys if wanted.lower() in (key.lower(), key.lower().rpartition("::")[2])]
    return wanted if wanted in alike else next(iter(alike), None)


def group_finder(pattern: str) -> Callable[[str], str]:
    """A function from a value to what the pattern's group matches in it, or to ""."""
    try:
        compiled = re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise InputError(f"the label pattern {pattern} is not a regular expression: {error}") from None
    if compiled.groups != 1:
        raise InputError(f"the label pattern {pattern} needs exactly one group in round brackets")
    return lambda value: (found[1] or "") if (found := compiled.search(value)) else ""


def _mapped(function: Callable[[str], str], values: list[str]) -> list[str]:
    results = {value: function(value) for value in set(values)}
    return [results[value] for value in values]


def _folder(file: str) -> str:
    return file.rpartition("/")[0].rpartition("/")[2]
