"""Dividing examples into training and test data, keeping documents and sentences whole."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.common.errors import InputError
from tkcore.common.jit import Floats, Ints
from tkcore.common.rules import BOOLEAN, SHARE, enforce, one_of, whole
from tkcore.labels.outcomes import Classes, Numbers, Outcome
from tkcore.reading.repeats import first_copies
from tkcore.reading.tables import crossed, numbered
from tkcore.reading.treebank import Treebank
from tkcore.reading.units.independence import SENTENCE, independent_units
from tkcore.reading.units.running_text import stretches

DEVELOPMENT_FOLDS = 3
# With this many development examples, more folds would add time but little precision.
ENOUGH_TO_JUDGE = 5000
_ALWAYS_TRAINED = -1
FEWEST_DOCUMENTS = 4
_MOST_RANGES, _UNITS_IN_A_RANGE = 8, 8


@dataclass(frozen=True)
class Evaluation:
    """How to test without a test file: on a held-out `share`, or by cross-validation in `folds`.

    `copies_together` keeps the copies of a sentence on one side where there are no documents. It is off
    beside a test file, and in studies of format 1.
    """

    method: str = "holdout"
    share: float = 0.25
    folds: int = 5
    by_document: bool = True
    copies_together: bool = True

    def __post_init__(self) -> None:
        enforce(self, method=one_of(("holdout", "cv")), share=SHARE, folds=whole(2), by_document=BOOLEAN)


class Fold(NamedTuple):
    train: Ints
    test: Ints


class KeptTogether(NamedTuple):
    """A number for each example; those that share one stay on the same side of every split."""

    numbers: Ints
    kind: str
    warnings: list[str]


def ranges_of(numbers: Floats, units: Ints) -> Ints:
    """Strata for a numeric outcome: ranges of the units' means, with about as many units each."""
    units = pd.factorize(units)[0]
    means = np.bincount(units, numbers) / np.bincount(units)
    count = np.clip(len(means) // _UNITS_IN_A_RANGE, 1, _MOST_RANGES)
    return (np.argsort(np.argsort(means, kind="stable")) * count // len(means))[units]


def keep_together(bank: Treebank, outcome: Outcome, evaluation: Evaluation) -> KeptTogether:
    """Keep each witness together. One that is alone in its main class is cut into a few long stretches."""
    y = outcome.encode(bank.labels or ()) if isinstance(outcome, Classes) else np.zeros(len(bank), np.int64)
    classes, units = outcome.names, independent_units(bank)
    smallest = np.arange(len(bank)) if bank.units is None else numbered(bank.units)
    small_kind = "tree" if bank.units is None else "sentence"
    if units.kind == SENTENCE and evaluation.copies_together:
        with_copies = _with_copies(bank, smallest)
        if len(np.unique(with_copies)) < len(np.unique(smallest)) and not hold_out(y, with_copies, 0.5, 0):
            leak = "There are so few different sentences that copies are on both sides of the split."
            return KeptTogether(smallest, small_kind, [f"{leak} The scores say nothing of new sentences."])
        smallest = with_copies
    if units.kind == SENTENCE or not evaluation.by_document:
        leak = "Trees of one document are on both sides of the split, which flatters the scores."
        return KeptTogether(smallest, small_kind, [leak] if units.kind != SENTENCE else [])
    witnesses, warnings = units.witnesses, []
    if isinstance(outcome, Numbers):
        broken = np.full(witnesses.max() + 1, witnesses.max() + 1 < FEWEST_DOCUMENTS)
        if broken.any():
            few = f"There are too few {units.plural} to hold any out, so they are split into long stretches."
            warnings.append(f"{few} The scores say nothing of new documents.")
    else:
        counts = pd.crosstab(witnesses, y).reindex(columns=range(len(classes)), fill_value=0).to_numpy()
        main = counts.argmax(axis=1)
        broken = np.count_nonzero(counts, axis=0)[main] < 2
        if alone := ", ".join(str(classes[number]) for number in sorted(set(main[broken]))):
            warnings.append(
                f"Only one {units.kind} for {alone}: it is split into long stretches, so the scores may "
                f"reflect that {units.kind} more than the class."
            )
    pieces = np.zeros(len(bank), np.int64)
    count = evaluation.folds if evaluation.method == "cv" else max(round(1 / evaluation.share), 2)
    for own in (np.flatnonzero(witnesses == each) for each in np.flatnonzero(broken)):
        _, first, sentence = np.unique(smallest[own], return_index=True, return_inverse=True)
        pieces[own] = stretches(bank, own, count)[first][sentence]  # A sentence is never parted.
    kind = "stretch of text" if broken.all() else units.kind
    if broken.any() and not broken.all():
        kind += f" (by stretch of text for classes with one {units.kind})"
    return KeptTogether(crossed(witnesses, pieces), kind, warnings)


def _with_copies(bank: Treebank, units: Ints) -> Ints:
    """Give each example the unit of its sentence's first copy."""
    rows = np.array(bank.sentence_rows)
    unit_of_row = np.empty(len(bank.sentences), np.int64)
    unit_of_row[rows] = units
    original = np.array(first_copies(bank))[rows]
    return np.where(original == rows, units, unit_of_row[original])


def _strata(y: Ints, units: Ints, seed: int) -> tuple[Ints, Ints, Ints, Ints]:
    """Shuffle the units (what is kept together) within strata: each example's unit, and each unit's place
    overall, its place in its stratum, and that stratum's size. A unit's stratum is the rarest class in it.
    """
    units = pd.factorize(units)[0]
    rarity = np.argsort(np.argsort(np.bincount(y), kind="stable"))
    stratum = np.full(units.max() + 1, len(rarity))
    np.minimum.at(stratum, units, rarity[y])
    place = np.argsort(np.lexsort((np.random.default_rng(seed).random(len(stratum)), stratum)))
    sizes = np.bincount(stratum)
    return units, place, place - (np.cumsum(sizes) - sizes)[stratum], sizes[stratum]


def hold_out(y: Ints, units: Ints, share: float, seed: int) -> list[Fold]:
    units, _, place, size = _strata(y, units, seed)
    held = place < np.minimum(np.maximum(np.round(share * size), 1), size - 1)
    return _folds(np.where(held, 0, _ALWAYS_TRAINED)[units])


def cross_validate(y: Ints, units: Ints, count: int, seed: int) -> list[Fold]:
    """A unit that is alone in its stratum is never held out, or its class could not be learnt."""
    units, place, _, size = _strata(y, units, seed)
    return _folds(np.where(size > 1, place % count, _ALWAYS_TRAINED)[units])


def _folds(assigned: Ints) -> list[Fold]:
    numbers = np.unique(assigned[assigned != _ALWAYS_TRAINED])
    return [Fold(np.flatnonzero(assigned != fold), np.flatnonzero(assigned == fold)) for fold in numbers]


def evaluation_folds(
    y: Ints, together: KeptTogether, evaluation: Evaluation, seed: int
) -> tuple[list[Fold], str]:
    """The folds, and a sentence that describes them."""
    if evaluation.method == "cv":
        folds = cross_validate(y, together.numbers, evaluation.folds, seed)
        description = f"{len(folds)}-fold cross-validation, split by {together.kind}"
    else:
        folds = hold_out(y, together.numbers, evaluation.share, seed)
        held = sum(len(fold.test) for fold in folds)
        description = f"{held:,} of {len(y):,} trees held out, split by {together.kind}"
    if not folds:
        raise InputError(
            "there are too few trees to hold any out for testing: add trees, or give a test file"
        )
    return folds, description


def development_folds(y: Ints, units: Ints, seed: int) -> list[Fold]:
    """Folds inside the training data, for choosing parameters. There are none if it is tiny."""
    folds = cross_validate(y, units, DEVELOPMENT_FOLDS, seed + 1)
    return folds[: int(np.searchsorted(np.cumsum([len(fold.test) for fold in folds]), ENOUGH_TO_JUDGE)) + 1]


def stratified_parts(y: Ints, count: int, seed: int) -> list[Ints]:
    """Split's parts: every example in one of them, and every class dealt round them evenly."""
    if count > max(1, len(y) // 2):
        raise InputError(f"{len(y):,} trees cannot be divided into {count:,} splits: lower splits")
    place = _strata(y, np.arange(len(y)), seed)[1]
    order = np.argsort(place)
    return [np.sort(order[part::count]) for part in range(count)]
