"""What to say above a list of findings: on length, the candidates, the variants, and why a list is empty."""

from collections.abc import Sequence

import numpy as np
import scipy

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.controlled_test import ControlledTest
from tkcore.analysis.findings.controls import NUMBER_BANDS, Controls
from tkcore.analysis.findings.definition import Definition
from tkcore.analysis.findings.population import Population
from tkcore.common.jit import Flags
from tkcore.formats.reader import some_of
from tkcore.reading.units.phrasing import Phrasing
from tkcore.trees.tree import Tree

_NOTABLE_RATIO = 1.1
_NOTABLE_P = 0.01
_FEW_DOCUMENTS = 6
_FEW_TREES = 30
_FEW_FOR_A_TREND = 12
_LESS_CONTROL = "Add some that do, or take the control away."
_FEW_MATCHES = "There are too few matches for any fragment to pass"


def length_note(population: Population, inside: Flags, where: str, controls: Controls) -> list[str]:
    """If the class's sentences differ in length by a tenth, and by more than its documents differ."""
    own, other = (population.lengths[side] for side in (inside, ~inside))
    if not len(own) or not len(other):
        return []
    if max(own.mean(), other.mean()) < _NOTABLE_RATIO * min(own.mean(), other.mean()):
        return []
    deviations = np.where(
        inside, (population.lengths - own.mean()) / len(own), (other.mean() - population.lengths) / len(other)
    )
    error = np.sqrt((np.bincount(population.unit, deviations) ** 2).sum())
    units = min(len(np.unique(population.unit[side])) for side in (inside, ~inside))
    if abs(own.mean() - other.mean()) <= error * scipy.special.stdtrit(max(units - 1, 1), 1 - _NOTABLE_P / 2):
        return []
    effect = (
        "The findings compare sentences of like length, so they are not due to that."
        if controls.has_length
        else "Length is not controlled for, so a finding may be due to that alone."
    )
    word = "longer" if own.mean() > other.mean() else "shorter"
    means = f"{own.mean():.1f} words against {other.mean():.1f} elsewhere"
    if population.lengths_omit_parts:
        means += ", not counting the variant's parts"
    return [f"The sentences {where} are {word}: {means}. {effect}"]


def candidate_notes(candidates: CandidateSet, controls: Controls, is_sampled: bool) -> list[str]:
    notes = [
        f"{key} is controlled for in up to {NUMBER_BANDS} ranges of its numbers." for key in controls.banded
    ]
    if is_sampled:
        notes.append(
            "What to test was chosen in a random sample, which finds the fragments that are in about "
            f"{candidates.least:,} trees or more. They were counted and tested in all the trees."
        )
    elif candidates.least > candidates.wanted_least:
        notes.append(
            "These trees have too many fragments to test them all, so only those in at least "
            f"{candidates.least:,} trees were tested, and not those in {candidates.wanted_least:,}."
        )
    return notes


def variant_notes(definition: Definition, is_verb_free: bool) -> list[str]:
    notes = []
    if pieces := some_of(list(definition.pieces)):
        notes.append(f"Given by the definition of the variants, and so not tested: {pieces}.")
    if is_verb_free:
        notes.append(
            "The variants share too few verbs to hold the verb constant. A finding may be due to it."
        )
    return notes


def why_empty(
    population: Population, inside: Flags, number: int, label: str, test: ControlledTest, phrasing: Phrasing
) -> str:
    """Why nothing passes, and what would help."""
    unit, keys = population.design.shuffled_plural, " and ".join(test.controls.metadata_keys)
    own, other = (len(np.unique(population.unit[side])) for side in (inside, ~inside))
    name, group, examples = phrasing.named(label), phrasing.group, phrasing.examples
    counts = f"{name} has {own:,} and the other {phrasing.groups} have {other:,}"
    if not test.permutations.can_tell(number):
        if keys:
            shared = f"too few {unit} of {name} share their {keys} with another {group}'s"
            return f"Nothing can pass: {shared}. {_LESS_CONTROL}"
        if population.shuffles_units:
            needed = f"It takes about {_FEW_DOCUMENTS} of each."
            return f"There are too few {unit} for any fragment to pass: {counts}. {needed}"
        alike = f"{name} has too few sentences that can be set against others like them"
        return f"{_FEW_MATCHES}: {alike}. Add {examples}, or merge small {phrasing.groups}."
    nothing = "No fragment differs in this direction by more than chance would explain."
    strata = test.controls.of_units
    comparable = len(np.unique(population.unit[inside & np.isin(strata, strata[~inside])]))
    if population.shuffles_units and keys and comparable < own:
        shared = f"share their {keys} with one of another {group}"
        return f"{nothing} Only {comparable:,} of the {own:,} {unit} of {name} {shared}. {_LESS_CONTROL}"
    if population.shuffles_units and min(own, other) < _FEW_DOCUMENTS:
        nothing += f" There are too few {unit} for any but the sharpest difference to pass: {counts}."
    elif (trees := min(inside.sum(), (~inside).sum())) < _FEW_TREES:
        nothing += f" With {trees} {examples} on one side, there are too few matches for most to pass."
    return f"{nothing} {_more(population)}"


def why_no_change(population: Population, test: ControlledTest, phrasing: Phrasing) -> str:
    """As `why_empty`, for a number."""
    unit, keys = population.design.shuffled_plural, " and ".join(test.controls.metadata_keys)
    if not test.permutations.can_tell(0):
        few = f"Nothing can pass: {phrasing.the_number} varies over too few {unit}"
        return f"{few} with the same {keys}. {_LESS_CONTROL}" if keys else f"{few}. {_more(population)}"
    nothing = "No fragment changes in this direction by more than chance would explain."
    if population.shuffles_units and population.units < _FEW_FOR_A_TREND:
        nothing += f" With {population.units} {unit}, only the sharpest change could pass."
    return f"{nothing} {_more(population)}"


def why_no_candidates(trees: Sequence[Tree], candidates: CandidateSet) -> str:
    if 2 * (copies := len(trees) - len(set(trees))) > len(trees):
        return (
            f"Nothing can pass: {copies:,} of the {len(trees):,} trees look the same as another. "
            "Check that the right trees were read, and that the view does not hide what differs."
        )
    return f"{_FEW_MATCHES}: none occurs in {candidates.least} different trees. Add trees, or hide the words."


def _more(population: Population) -> str:
    more = f"More {population.design.shuffled_plural} would help"
    return (
        f"{more} most, rather than more text from the same ones." if population.shuffles_units else f"{more}."
    )
