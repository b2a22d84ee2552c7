"""What is held constant in a comparison: sentence length, any metadata key, and any part's head word."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from tkcore.analysis.findings.counting.matrices import Groups
from tkcore.analysis.findings.heads import head_words
from tkcore.analysis.findings.population import Population
from tkcore.common.jit import Flags, Floats, Ints
from tkcore.labels.numbers import NumberColumn, are_numbers, written
from tkcore.reading.tables import crossed, values_of
from tkcore.reading.treebank import Treebank

LENGTH = "length"
DEFAULT = (LENGTH,)
LENGTH_BANDS = 25
NUMBER_BANDS = 6
_FEW_NUMBERS = 12


@dataclass(frozen=True)
class Controls:
    """What is held constant, as numbers that are the same for examples that are alike in it.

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

    @cached_property
    def cells(self) -> Ints:
        """Alike in everything."""
        return crossed(self.of_units, self.of_examples, self.length_bands)

    def adjusted(self, presence: sparse.csc_array, inside: Flags) -> tuple[Floats, Floats, Floats]:
        """Mantel and Haenszel's log ratio between like examples, and its rates `inside` and elsewhere."""
        share = (np.bincount(self.cells, inside) / np.bincount(self.cells).clip(1)).take(self.cells)
        other, own = Groups.of(inside.astype(int), np.where(inside, 1 - share, share), 2).sums(
            presence, np.float64
        )
        # Half a match stands in for none, as in the plain ratio.
        ratios = np.log2(np.maximum(own, 0.5 * (1 - inside.mean())) / np.maximum(other, 0.5 * inside.mean()))
        ratios = ratios.clip(np.where(other > 0, -np.inf, 0), np.where(own > 0, np.inf, 0))
        comparable = (1 - share[inside]).sum() or np.nan
        return np.where(own + other > 0, ratios, np.nan), own / comparable, other / comparable


def resolve_controls(bank: Treebank, control: str | Sequence[str] | None) -> tuple[str, ...]:
    """The keys as the files spell them, in one order."""
    asked = map(str, [control] if isinstance(control, str) else control or ())
    known = {LENGTH, *bank.part_lengths()}
    keys = {key if key in known else bank.resolve(key, "control for") for key in asked}
    return tuple(sorted(keys, key=lambda key: (key != LENGTH, key)))


def controls_of(bank: Treebank, population: Population, keys: tuple[str, ...]) -> Controls:
    nothing: Ints = np.zeros(len(population), np.int64)
    of_units, of_examples, banded = population.strata if population.shuffles_units else nothing, nothing, []
    for key in keys:
        if key == LENGTH:
            continue
        values = head_words(bank, key) if key in bank.part_lengths() else values_of(bank, key)
        codes, _, was_banded = grouped_values(values[population.positions])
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
