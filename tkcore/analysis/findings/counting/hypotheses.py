"""All that is tested in a corpus: chosen in a sample of it, and counted in the whole. Labels play no part."""

from collections.abc import Sequence
from dataclasses import replace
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
    """The counts of `candidates` and `choices` have the `sampled` ones of the population's examples."""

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
    # Choosing and counting take about three times as long for an example as counting alone.
    share = 3 * len(positions) / (2 * len(positions) + len(matcher.bank))
    choosing = runner.progress.part(0, share, "Choosing what to test")
    candidates = find_candidates(sample, few, definition, known, choosing.part(0, 0.7), scale)
    if matcher.is_large:
        sample.forget_trees()
    choices = find_choices(sample, few, least_in_sample(few, scale), choosing.part(0.7, 1))
    if matcher.is_large:
        sample.forget_places()
        sample.counted = Counts.of_corpus(
            sample, few.positions, candidates, choices, runner.part(share, share)
        )
    counting = runner.part(share, 1, "Counting in every document")
    matcher.counted = counts = Counts.of_corpus(matcher, population.positions, candidates, choices, counting)
    # Patterns that had the same trees in the sample alone are now parted.
    candidates = replace(candidates, columns=counts.columns)
    return Hypotheses(candidates, choices, counts, np.flatnonzero(np.isin(population.positions, positions)))
