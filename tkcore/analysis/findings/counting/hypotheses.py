"""All that is tested in a corpus: chosen in a sample of it, and counted in the whole. Labels play no part."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tkcore.analysis.findings.candidates import CandidateSet, find_candidates, least_in_sample
from tkcore.analysis.findings.choices import ChoiceSet, find_choices
from tkcore.analysis.findings.counting.counts import Counts
from tkcore.analysis.findings.definition import Definition
from tkcore.analysis.findings.population import Population
from tkcore.common.jit import Ints
from tkcore.common.runner import Runner
from tkcore.patterns.matcher import Matcher
from tkcore.patterns.query import Query


class Hypotheses(NamedTuple):
    """The matrices of `candidates` and `choices` have the `sampled` ones of the population's examples."""

    candidates: CandidateSet
    choices: ChoiceSet
    counts: Counts
    sampled: Ints


def find_hypotheses(
    matcher: Matcher, population: Population, definition: Definition, known: Sequence[Query], runner: Runner
) -> Hypotheses:
    """The matcher is told the counts, so that no card needs another pass over the trees."""
    sample, positions = matcher.sample, matcher.sample_positions
    few = population.within(positions)
    scale = len(population) / max(len(few), 1) if matcher.is_large else 1
    # Choosing takes about three times as long for an example as counting does.
    share = 3 * len(positions) / (3 * len(positions) + len(matcher.bank) * matcher.is_large)
    choosing = runner.progress.part(0, share, "Choosing what to test")
    candidates = find_candidates(sample, few, definition, known, choosing.part(0, 0.7), scale)
    choices = find_choices(sample, few, least_in_sample(few, scale), choosing.part(0.7, 1))
    counts = None
    if matcher.is_large:
        sample.forget()
    if len(few) == len(sample.bank):
        found = candidates.patterns, candidates.presence, candidates.columns
        sample.counted = counts = Counts.of_matrices(*found, choices.terms, choices.counted)
    if counts is None or matcher.is_large:
        counting = runner.part(share, 1, "Counting in every document")
        counts = Counts.of_corpus(matcher, population.positions, candidates.patterns, choices.terms, counting)
        matcher.counted, candidates = counts, candidates.told_apart(counts.columns)
    return Hypotheses(candidates, choices, counts, np.flatnonzero(np.isin(population.positions, positions)))
