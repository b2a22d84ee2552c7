"""What is held constant in a comparison: sentence length, and any metadata key."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.population import Population
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.labels.numbers import NumberColumn, are_numbers, written
from tkcore.reading.tables import values_of
from tkcore.reading.treebank import Treebank

LENGTH = "length"
DEFAULT = (LENGTH,)
LENGTH_BANDS = 25
NUMBER_BANDS = 6
_FEW_NUMBERS = 12


@dataclass(frozen=True)
class Controls:
    """Numbers for the population's examples. Two are alike in some keys when they have the same number.

    `of_units` is for the keys that have one value in a whole document, and `of_examples` for the rest.
    `banded` names the keys whose numbers were cut into ranges.
    """

    keys: tuple[str, ...]
    of_units: Ints
    of_examples: Ints
    length_bands: Ints
    banded: tuple[str, ...]

    @property
    def has_length(self) -> bool:
        return LENGTH in self.keys

    @property
    def metadata_keys(self) -> list[str]:
        return [key for key in self.keys if key != LENGTH]

    def cells(self) -> Ints:
        """Alike in everything."""
        return crossed(self.of_units, self.of_examples, self.length_bands)

    def log_ratios(self, presence: sparse.csc_array, inside: Flags) -> Floats:
        """Mantel and Haenszel's ratio of the rate `inside` to the rate elsewhere, between like examples."""
        cells = self.cells()
        share = np.bincount(cells, inside)[cells] / np.bincount(cells)[cells]
        own, other = presence.T @ (inside * (1 - share)), presence.T @ (~inside * share)
        # Half a match stands in for none, as in the plain ratio.
        ratios = np.log2(np.maximum(own, 0.5 * (1 - inside.mean())) / np.maximum(other, 0.5 * inside.mean()))
        ratios = ratios.clip(np.where(other > 0, -np.inf, 0), np.where(own > 0, np.inf, 0))
        return np.where(own + other > 0, ratios, np.nan)


def resolve_controls(bank: Treebank, control: str | Sequence[str] | None) -> tuple[str, ...]:
    """The keys as the files spell them, in one order."""
    asked = map(str, [control] if isinstance(control, str) else control or ())
    keys = {key if key == LENGTH else bank.sentence_metadata.resolve(key, "control for") for key in asked}
    return tuple(sorted(keys, key=lambda key: (key != LENGTH, key)))


def controls_of(bank: Treebank, population: Population, keys: tuple[str, ...]) -> Controls:
    nothing: Ints = np.zeros(len(population), np.int64)
    of_units, of_examples, banded = nothing, nothing, []
    for key in keys:
        if key == LENGTH:
            continue
        codes, _, was_banded = grouped_values(values_of(bank, key)[population.positions])
        if was_banded:
            banded.append(key)
        if crossed(population.unit, codes).max() < population.units:
            of_units = crossed(of_units, codes)
        else:
            of_examples = crossed(of_examples, codes)
    lengths = bands(population.lengths, LENGTH_BANDS) if LENGTH in keys else nothing
    return Controls(keys, of_units, of_examples, lengths, tuple(banded))


def grouped_values(values: np.ndarray) -> tuple[Ints, list[str], bool]:
    """A number for each value, their names, and whether they are ranges. No value is a group of its own."""
    codes, names = pd.factorize(values, sort=True)
    if len(names) <= _FEW_NUMBERS or not are_numbers(Counter(filter(None, values))):
        return codes, list(names), False
    column = NumberColumn(names)
    numbers = np.array([column.numbers.get(name) for name in names], float)[codes]
    known = ~np.isnan(numbers)
    codes = np.full(len(values), NUMBER_BANDS)
    codes[known] = bands(numbers[known], NUMBER_BANDS)
    ranges = (numbers[codes == band] for band in range(NUMBER_BANDS))
    ends = ([written(end(each), column.are_dates) for end in (min, max) if len(each)] for each in ranges)
    return codes, [*map(" to ".join, ends), ""], True


def bands(numbers: np.ndarray, count: int) -> Ints:
    """At most so many ranges with about as many of the numbers each. Equal numbers stay together."""
    return np.searchsorted(np.unique(np.quantile(numbers, np.arange(1, count) / count)), numbers)


def crossed(*codes: Ints) -> Ints:
    """A number from 0 for each combination that occurs."""
    combined = np.zeros(len(codes[0]), np.int64)
    for each in codes:
        combined = pd.factorize(combined * (int(each.max(initial=0)) + 1) + each)[0]
    return combined
