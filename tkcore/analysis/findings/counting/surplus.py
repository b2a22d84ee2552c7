"""A choice's hits less those that each cell's share would give, added up by group.

Say that the short sentences have 10 hits in 40 trials, and the long ones 30 in 60. A document with 4 short
trials, 2 long ones and 3 hits has the surplus 3 − 4 × 10/40 − 2 × 30/60 = 1.
"""

from typing import NamedTuple

import numpy as np

from tkcore.analysis.findings.counting.matrices import Columns, Groups
from tkcore.analysis.findings.shares import Shares
from tkcore.common.jit import Floats, Ints, Runs, bucket, compiled, compiled_step, number_pairs

# So many choices go through the trials of their scope together.
_LANES = 8


class Crossing(NamedTuple):
    """The examples' `cells` and `groups`. Each has a `pair` of the two, which has one of the `members`."""

    cells: Groups
    groups: Groups
    pair: Ints
    members: Ints

    @classmethod
    def of(cls, cells: Ints, groups: Groups) -> "Crossing":
        pair = number_pairs(cells, groups.number)
        members = np.zeros(pair.max(initial=-1) + 1, np.uint32)
        members[pair] = np.arange(len(pair))
        return cls(Groups.of(cells), groups, pair.astype(np.uint32), members)

    def surplus(self, shares: Shares) -> Floats:
        """Groups by choices."""
        order, starts = bucket(shares.scope, shares.trials.shape[1])
        sums = np.empty((self.groups.size, shares.size), np.float32)
        _add_up(Columns.of(shares.hits), Columns.of(shares.trials), Runs(starts, order), self, sums)
        return sums


@compiled
def _add_up(hits: Columns, trials: Columns, choices: Runs, crossing: Crossing, sums: Floats) -> None:
    """`choices` are those of each scope."""
    cells, groups, _, members = crossing
    in_cells, in_groups, places = np.zeros(cells.size), np.zeros(groups.size), np.zeros(cells.size)
    shares, surplus = np.zeros((cells.size, _LANES)), np.zeros((groups.size, _LANES))
    met, weights = np.empty(len(members) + 1, np.uint32), np.zeros(len(members))
    latest = np.full(len(members), -1, np.int32)
    for scope in range(len(choices.starts) - 1):
        count = _add_trials(trials, scope, crossing, places, weights, latest, met)
        for first in range(choices.starts[scope], choices.starts[scope + 1], _LANES):
            own = choices.numbers[first : min(first + _LANES, choices.starts[scope + 1])]
            for lane, choice in enumerate(own):
                _add_hits(hits, choice, crossing, in_cells, in_groups)
                for cell in range(cells.size):
                    shares[cell, lane], in_cells[cell] = in_cells[cell] / max(places[cell], 1), 0
                for group in range(groups.size):
                    surplus[group, lane], in_groups[group] = in_groups[group], 0
            for pair in met[:count]:
                at_group, at_cell = groups.number[members[pair]], cells.number[members[pair]]
                weight = weights[pair]
                for lane in range(_LANES):
                    surplus[at_group, lane] -= weight * shares[at_cell, lane]
            for group in range(groups.size):
                for lane, choice in enumerate(own):
                    sums[group, choice] = surplus[group, lane]
        places[:] = 0
        for pair in met[:count]:
            weights[pair] = 0


@compiled_step
def _add_trials(
    trials: Columns, scope: int, crossing: Crossing, places: Floats, weights: Floats, latest: Ints, met: Ints
) -> int:
    """By cell and by pair. Returns how many pairs were `met`."""
    count = 0
    for at in range(np.uint32(trials.starts[scope]), np.uint32(trials.starts[scope + 1])):
        row = np.uint32(trials.rows[at])
        pair = crossing.pair[row]
        places[crossing.cells.number[row]] += trials.counts[at]
        weights[pair] += trials.counts[at] * crossing.groups.weight[row]
        met[np.uint32(count)] = pair
        count += latest[pair] != scope
        latest[pair] = scope
    return count


@compiled_step
def _add_hits(hits: Columns, choice: int, crossing: Crossing, in_cells: Floats, in_groups: Floats) -> None:
    for at in range(np.uint32(hits.starts[choice]), np.uint32(hits.starts[choice + 1])):
        row, count = np.uint32(hits.rows[at]), hits.counts[at]
        in_cells[crossing.cells.number[row]] += count
        in_groups[crossing.groups.number[row]] += count * crossing.groups.weight[row]
