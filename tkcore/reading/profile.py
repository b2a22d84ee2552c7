"""How the classes differ in what else is known: their documents, their sentence length and the other keys."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tkcore.labels.numbers import NumberColumn, are_numbers, is_date, written
from tkcore.labels.outcomes import MAX_CLASSES
from tkcore.reading.tables import crossed, numbered, texts_at
from tkcore.reading.treebank import Treebank
from tkcore.trees.columns import Column

_VALUES_NAMED = 3
_FEW_VALUES = 12
_NEARLY_ALL = 0.9


@dataclass(frozen=True)
class KeyProfile:
    """How one key relates to the classes.

    `foretells` runs from 0 to 1: it is the share of the errors made in always guessing the largest class
    that knowing the key avoids (Goodman and Kruskal's lambda). Each document is guessed from the others
    alone, or a title would foretell everything.
    `dominant` holds the class, the value and its share wherever one value supplies most of a class and
    little of the others. A date or a count, such as that of speakers, is no source of texts.
    """

    key: str
    values: int
    foretells: float
    dominant: list[tuple[str, str, float]]


class Profile:
    """How the classes of a bank, or the halves of its numbers, differ in what else is known."""

    def __init__(self, bank: Treebank) -> None:
        self._bank = bank
        self._metadata = bank.sentence_metadata
        self._y, self._classes = pd.factorize(texts_at(Column.of(bank.classes()).derived(str)), sort=True)
        self._rows = bank.sentence_rows
        self._documents = self._rows if bank.groups is None else numbered(bank.groups)

    @cached_property
    def classes(self) -> pd.DataFrame:
        """By class: trees and words (the mean of a sentence); documents, the largest and its share."""
        examples = pd.DataFrame({"class": self._classes[self._y], "words": self._bank.lengths()})
        table = examples.groupby("class")["words"].agg(trees="size", words="mean")
        if self._bank.groups is None:
            return table
        sizes = examples.assign(document=self._bank.groups).value_counts(["class", "document"])
        by_class = sizes.reset_index(name="trees").groupby("class")
        largest = by_class.first()
        share = largest["trees"] / table["trees"]
        return table.assign(documents=by_class.size(), largest=largest["document"], largest_share=share)

    @cached_property
    def keys(self) -> list[KeyProfile]:
        """The keys that group the sentences otherwise than the class and each other do, the closest first."""
        profiles, partitions = [], set()
        spellings: list[np.ndarray] = []
        for key in self._metadata.keys:
            if not 2 <= len(self._metadata.column(key).texts) <= _NEARLY_ALL * len(self._metadata.sentences):
                continue
            codes, names = self._codes(key)
            partition = hash(codes.tobytes())
            if partition in partitions or self._spells_the_class(key):
                continue
            # An id often repeats a piece of the file's name, in capitals and with a few gaps.
            spelling = np.array([hash(name.casefold()) for name in names])[codes]
            is_filled = spelling != hash("")
            if any(np.mean(spelling[is_filled] == other[is_filled]) > _NEARLY_ALL for other in spellings):
                continue
            partitions.add(partition)
            spellings.append(spelling)
            profiles.append(self.key_profile(key))
        return sorted(profiles, key=lambda profile: -profile.foretells)

    def key_profile(self, key: str) -> KeyProfile:
        codes, names = self._codes(key)
        is_scale = len(names) <= _FEW_VALUES and all(name.isdecimal() for name in names if name)
        dominant = [] if is_scale else [each for each in self._dominant(codes, names) if not is_date(each[1])]
        return KeyProfile(key, len(names), self._foretells(codes), dominant)

    def describe(self, key: str) -> list[str]:
        """For each class, the key's median and range, or its commonest values."""
        codes, names = self._codes(key)
        overall = Counter(filter(None, names[codes]))
        describe = _range_of if len(overall) > _FEW_VALUES and are_numbers(overall) else _commonest_of
        return [describe(Counter(names[codes[self._y == number]])) for number in range(len(self._classes))]

    def _codes(self, key: str) -> tuple[np.ndarray, np.ndarray]:
        texts, own = self._metadata.column(key)
        codes, used = pd.factorize(own)
        return codes[self._rows], texts[used]

    def _spells_the_class(self, key: str) -> bool:
        """True of the label itself and of what it was cut from."""
        values, label = self._metadata.column(key), self._bank.options.label
        return _is_in(Column(self._classes, self._y), values.at(self._rows)) or (
            label is not None and _is_in(self._metadata.column(label), values)
        )

    def _foretells(self, codes: np.ndarray) -> float:
        """Leaves one document out at a time, on cells of one document, value and class."""
        count, sizes = len(self._classes), np.bincount(self._y)
        places = crossed(self._documents, codes)
        value_of = np.zeros(places.max() + 1, np.int64)
        value_of[places] = codes
        is_shared = (np.bincount(value_of) > 1)[codes]
        largest = int(sizes.argmax())
        right = int(np.count_nonzero(self._y[~is_shared] == largest))
        if is_shared.any():
            places, values = numbered(places[is_shared]), numbered(codes[is_shared])
            own, total = (_table(each, self._y[is_shared], count) for each in (places, values))
            value_of[places] = values
            guesses = (total[value_of[: len(own)]] - own).argmax(axis=1)
            right += int(own[np.arange(len(own)), guesses].sum())
        return max(0.0, (right - sizes[largest]) / max(1, len(self._y) - sizes[largest]))

    def _dominant(self, codes: np.ndarray, names: np.ndarray) -> list[tuple[str, str, float]]:
        found, totals = [], np.bincount(codes)
        for number, label in enumerate(self._classes):
            own = np.bincount(codes[self._y == number])
            top = int(own.argmax())
            share, elsewhere = own[top] / own.sum(), (totals[top] - own[top]) / max(1, len(codes) - own.sum())
            if names[top] and share > 0.5 and elsewhere < 0.1:
                found.append((label, names[top], float(share)))
        return found


def profile_of(bank: Treebank) -> Profile | None:
    """None if the bank has no classes that can be compared."""
    return Profile(bank) if 1 < len(set(bank.classes())) <= MAX_CLASSES else None


def _table(rows: np.ndarray, columns: np.ndarray, width: int) -> np.ndarray:
    cells = np.asarray(rows, np.int64) * width + columns
    return np.bincount(cells, minlength=(int(rows.max()) + 1) * width).astype(np.int32).reshape(-1, width)


def _is_in(parts: Column, wholes: Column) -> bool:
    """Whether each of the `wholes` has its part in it, as words of its own. Empty ones do not count."""
    filled = wholes.passes(bool)
    parts, wholes = parts.at(filled), wholes.at(filled)
    firsts = np.flatnonzero(~pd.Index(crossed(parts.codes, wholes.codes)).duplicated())
    pairs = zip(parts.at(firsts).tolist(), wholes.at(firsts).tolist(), strict=True)
    found = (re.search(rf"(?<![^\W_]){re.escape(part)}(?![^\W_])", whole, re.I) for part, whole in pairs)
    return len(parts.used()) > 1 and all(found)


def _range_of(counts: Counter[str]) -> str:
    column = NumberColumn(counts)
    numbers = [column.numbers[value] for value in counts.elements() if value in column.numbers]
    if not numbers:
        return "none"
    figures = (min(numbers), max(numbers), np.median(numbers))
    return "{} to {}, median {}".format(*(written(each, column.are_dates) for each in figures))


def _commonest_of(counts: Counter[str]) -> str:
    shares = (
        (value or "(none)", count / counts.total()) for value, count in counts.most_common(_VALUES_NAMED)
    )
    return ", ".join(f"{value[:40]} {share:.0%}" for value, share in shares)
