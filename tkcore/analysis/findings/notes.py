"""What to say above a list of findings: on sentence length, on the family, and on why a list is empty."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.comparison import Comparison
from tkcore.analysis.findings.controls import NUMBER_BANDS, Controls
from tkcore.analysis.findings.population import Population
from tkcore.common.jit import Flags
from tkcore.trees.tree import Tree

_NOTABLE_RATIO = 1.1
_NOTABLE_P = 0.01
_FEW_DOCUMENTS = 6
_FEW_TREES = 30
_FEW_FOR_A_TREND = 12
_FEW_MATCHES = "There are too few matches for any fragment to pass"


def length_note(population: Population, inside: Flags, name: str, controls: Controls) -> list[str]:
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
    if abs(own.mean() - other.mean()) <= error * special.stdtrit(max(units - 1, 1), 1 - _NOTABLE_P / 2):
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
    return [f"The sentences of {name} are {word}: {means}. {effect}"]


def family_notes(family: CandidateSet, controls: Controls) -> list[str]:
    notes = [
        f"{key} is controlled for in up to {NUMBER_BANDS} ranges of its numbers." for key in controls.banded
    ]
    if family.least > family.wanted_least:
        notes.append(
            "These trees have too many fragments to test them all, so only those in at least "
            f"{family.least:,} trees were tested, and not those in {family.wanted_least:,}."
        )
    return notes


def why_empty(
    population: Population,
    inside: Flags,
    number: int,
    name: str,
    comparison: Comparison,
) -> str:
    by_document = comparison.shuffling.unit == "documents"
    own, other = (len(np.unique(population.unit[side])) for side in (inside, ~inside))
    documents = f"{name} has {own:,} and the other classes have {other:,}"
    keys = " and ".join(comparison.controls.metadata_keys)
    few_documents = "There are too few documents for any"
    if not comparison.shuffling.can_tell(number):
        if keys:
            unit = "documents" if by_document else "sentences"
            return f"Nothing can pass: too few {unit} of {name} share their {keys} with another class's."
        if by_document:
            return f"{few_documents} fragment to pass: {documents}. It takes about {_FEW_DOCUMENTS} of each."
        return f"{_FEW_MATCHES}: {name} has too few sentences that can be set against others like them."
    nothing = "No fragment differs in this direction by more than chance would explain."
    strata = comparison.controls.of_units
    comparable = len(np.unique(population.unit[inside & np.isin(strata, strata[~inside])]))
    if by_document and comparable < own:
        shared = f"share their {keys} with a document of another class"
        return f"{nothing} Only {comparable:,} of the {own:,} documents of {name} {shared}."
    if by_document and min(own, other) < _FEW_DOCUMENTS:
        return f"{nothing} {few_documents} but the sharpest difference to pass: {documents}."
    if (trees := min(inside.sum(), (~inside).sum())) < _FEW_TREES:
        return f"{nothing} With {trees} trees on one side, there are too few matches for most to pass."
    return nothing


def why_no_change(population: Population, comparison: Comparison) -> str:
    """As `why_empty`, for a number."""
    unit = "documents" if comparison.shuffling.unit == "documents" else "sentences"
    keys = " and ".join(comparison.controls.metadata_keys)
    if not comparison.shuffling.can_tell(0):
        alike = f" with the same {keys}" if keys else ""
        return f"Nothing can pass: the number varies over too few {unit}{alike}."
    nothing = "No fragment changes in this direction by more than chance would explain."
    if unit == "documents" and population.units < _FEW_FOR_A_TREND:
        return f"{nothing} With {population.units} documents, only the sharpest change could pass."
    return nothing


def why_no_candidates(trees: Sequence[Tree], family: CandidateSet) -> str:
    if 2 * (copies := len(trees) - len(set(trees))) > len(trees):
        return (
            f"Nothing can pass: {copies:,} of the {len(trees):,} trees look the same as another. "
            "Check that the right trees were read, and that the view does not hide what differs."
        )
    return f"{_FEW_MATCHES}: none occurs in {family.least} different trees. Add trees, or hide the words."
