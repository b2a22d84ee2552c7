"""From the candidates that passed to a list in which each entry says something new."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from tkcore.analysis.findings.candidates import CandidateSet
from tkcore.analysis.findings.orders import sisters_of
from tkcore.analysis.findings.shapes import Shapes
from tkcore.common.jit import Floats, Ints

MOST_ENTRIES = 100
# A candidate goes under better ones when allowing for them takes this share of its difference away.
ACCOUNTED_FOR = 0.4
# An entry is shown by the largest candidate that shares this much of their trees with its best one.
SAME_TREES = 0.7
# Two candidates in much the same trees of the class say the same of it, wherever else they occur.
_SAME_ON_THE_SIDE = 0.6
_SAME_WORD = 0.7


class Place(NamedTuple):
    """A place in a list, by the numbers of the candidate that is `shown` and of those `under` it."""

    shown: int
    under: list[int]


class Order(NamedTuple):
    """A `candidate` that passed as one order of a `pair`, the first if `sign` is 1, against its `rival`."""

    candidate: int
    rival: int
    pair: int
    sign: int
    statistic: float
    p: float
    standing: float


class Response(NamedTuple):
    """What a list's candidates are regressed on: for each example its class or number, in `values`.

    `side` is 1 on the side that is listed and else 0. Each example has a weight, and a cell of controls.
    """

    side: Floats
    values: Floats
    weights: Floats
    cells: Ints

    def residual(self, values: Floats) -> Floats:
        """What is left when each cell's mean is taken away."""
        totals = np.bincount(self.cells, self.weights).clip(1e-12)
        means = np.bincount(self.cells, self.weights * values) / totals
        return values - means[self.cells]

    def product(self, first: Floats, second: Floats) -> float:
        return float((self.weights * first * second).sum())


def list_constructions(
    tested: CandidateSet,
    shapes: Shapes,
    passed: Mapping[int, float],
    orders: Sequence[list[Order]],
    response: Response,
) -> list[tuple[float, Place]]:
    """The best candidate left leads each entry, and is then allowed for. Entries come with their standing.

    `passed` are the candidates with their standing, best first. The first of each group of `orders` leads an
    entry in any case, and is allowed for before all else. It stands as high as the best that it accounts for.
    """
    standing = {**passed} | {
        first.candidate: max(first.standing, passed.get(first.candidate, -np.inf)) for first, *_ in orders
    }
    leading = [first.candidate for first, *_ in orders]
    candidates, presence = _by_trees(tested, dict.fromkeys([*leading, *passed]))
    entries = []
    for leader, rows in _folded(presence, presence, response, len(orders)).items():
        if leader < len(orders):
            shown, *others = (each.candidate for each in orders[leader])
            entry = Place(
                shown, list(dict.fromkeys([*others, *_one_for_each(candidates, rows, shown, shapes)]))
            )
        else:
            entry = _entry(leader, rows, presence, candidates, shapes, SAME_TREES)
        entries.append((max(standing[candidates[row][0]] for row in rows), entry))
    return entries


def fold_orders(
    orders: Sequence[Order], tested: CandidateSet, surplus: sparse.csc_array, response: Response
) -> list[list[Order]]:
    """An order goes under a better one that accounts for it, or that has the same sisters."""
    if not orders:
        return []
    orders = sorted(orders, key=lambda each: -each.standing)
    presence = sparse.csr_array(tested.presence[:, tested.columns[[each.candidate for each in orders]]].T)
    signs = sparse.diags_array(np.array([each.sign for each in orders], float))
    effects = sparse.csr_array(signs @ surplus[:, [each.pair for each in orders]].T)
    by_sisters: dict[tuple[str, ...], list[Order]] = defaultdict(list)
    for leader, rows in _folded(presence, effects, response).items():
        by_sisters[sisters_of(tested.patterns[orders[leader].candidate].text)] += [
            orders[row] for row in rows
        ]
    return list(by_sisters.values())


def _folded(
    presence: sparse.csr_array, effects: sparse.csr_array, response: Response, leading: int = 0
) -> dict[int, list[int]]:
    """Each leading row with all that go under it, itself too.

    `effects` are what was tested of each row. The first `leading` rows go under no other.
    """
    side = response.residual(response.values)
    whole = left = _differences(effects, side, response)
    must_lead = np.arange(len(whole)) < leading
    waiting = (whole > 0) | must_lead
    trees_on_side = presence @ response.side
    leaders: list[int] = []
    members: list[list[int]] = []
    allowed_for: list[Floats] = []
    # For each candidate, the most that one leader has taken of its difference, and which one that was.
    greatest_loss, nearest = np.full(len(whole), -np.inf), np.zeros(len(whole), int)
    while waiting.any() and len(leaders) < MOST_ENTRIES:
        leader = int(waiting.argmax())
        present = presence[[leader]].toarray()[0].astype(float)
        side = _allow_for(response.residual(effects[[leader]].toarray()[0]), allowed_for, side, response)
        before, left = left, _differences(effects, side, response)
        nearest[before - left > greatest_loss] = len(leaders)
        greatest_loss = np.maximum(greatest_loss, before - left)
        on_side = present * response.side
        is_same = _overlaps(presence, on_side, trees_on_side) >= _SAME_ON_THE_SIDE
        is_same |= _overlaps(presence, present) >= SAME_TREES
        nearest[is_same] = len(leaders)
        leaders.append(leader)
        members.append([])
        must_lead[leader] = False
        for row in np.flatnonzero(waiting & ~must_lead & (is_same | (left <= (1 - ACCOUNTED_FOR) * whole))):
            members[nearest[row]].append(row)
            waiting[row] = False
    return dict(zip(leaders, members, strict=True))


def list_words(tested: CandidateSet, shapes: Shapes, passed: Sequence[int]) -> list[Place]:
    """A word goes under a better one only if it has the same name or much the same trees."""
    candidates, presence = _by_trees(tested, passed)
    names = [set(map(shapes.name, same)) for same in candidates]
    waiting, entries = np.ones(len(candidates), bool), list[Place]()
    while waiting.any() and len(entries) < MOST_ENTRIES:
        leader = int(waiting.argmax())
        is_same = _overlaps(presence, presence[[leader]].toarray()[0]) >= _SAME_WORD
        is_same |= np.array([not names[leader].isdisjoint(each) for each in names])
        rows = np.flatnonzero(waiting & is_same).tolist()
        entries.append(_entry(leader, rows, presence, candidates, shapes, _SAME_WORD))
        waiting &= ~is_same
    return entries


def _by_trees(tested: CandidateSet, passed: Iterable[int]) -> tuple[list[list[int]], sparse.csr_array]:
    """The candidates in groups that match the very same trees, and a row of those trees for each group."""
    by_column = defaultdict(list)
    for candidate in passed:
        by_column[int(tested.columns[candidate])].append(candidate)
    return list(by_column.values()), sparse.csr_array(tested.presence[:, list(by_column)].T)


def _differences(presence: sparse.csr_array, side: Floats, response: Response) -> Floats:
    """Each candidate's rate on the side less its rate elsewhere, holding constant what `side` is free of."""
    variation = response.product(side, side)
    return (
        presence @ (response.weights * side) / variation if variation > 1e-9 else np.zeros(presence.shape[0])
    )


def _allow_for(new: Floats, earlier: list[Floats], side: Floats, response: Response) -> Floats:
    """One step of Gram and Schmidt's process: free `side` of `new`, and add that to the `earlier` ones."""
    for each in earlier:
        new = new - response.product(new, each) * each
    if (length := response.product(new, new) ** 0.5) < 1e-6:
        return side
    earlier.append(new / length)
    return side - response.product(side, earlier[-1]) * earlier[-1]


def _overlaps(presence: sparse.csr_array, present: Floats, trees: Floats | None = None) -> Floats:
    """Jaccard's: the trees with both, over the trees with either. `trees` counts each row's."""
    both = presence @ present
    return both / ((np.diff(presence.indptr) if trees is None else trees) + present.sum() - both)


def _entry(
    leader: int,
    rows: list[int],
    presence: sparse.csr_array,
    candidates: list[list[int]],
    shapes: Shapes,
    least: float,
) -> Place:
    rows = sorted(rows)
    overlaps = _overlaps(presence[rows], presence[[leader]].toarray()[0])
    alike = [
        each
        for row, overlap in zip(rows, overlaps, strict=True)
        if overlap >= least
        for each in candidates[row]
    ]
    shown = max(alike, key=shapes.size)
    return Place(shown, list(_one_for_each(candidates, rows, shown, shapes)))


def _one_for_each(candidates: list[list[int]], rows: list[int], shown: int, shapes: Shapes) -> Iterator[int]:
    """Of the candidates with the very same trees, the smallest stands for all."""
    for row in rows:
        if (smallest := min(candidates[row], key=shapes.size)) != shown:
            yield smallest
