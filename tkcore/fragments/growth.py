"""FRAG and EXPAND (thesis 4.4) as a depth-first branch and bound over occurrence lists.

Each fragment is generated once, by adding steps in preorder: below its last node, or to the right of
that node or of an ancestor. An occurrence therefore needs only its rightmost path, a chain of cells.
Occurrences with the same path are merged, which keeps partial trees on wide nodes polynomial.

In (S (NP a) (VP b)), partial trees grow from (S) to (S (NP)), then below to (S (NP a)) or to the right to
(S (NP) (VP)). Nothing grows leftwards, so (S (VP)) never leads to the latter again. A branch ends when
a bound shows that nothing grown from it could reach the threshold.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tkcore.common.jit import EMPTY, Floats, Ints, compiled
from tkcore.fragments.space import NO_STEP, Space
from tkcore.kernels.cohorts import count_below

Records = NDArray[Any]
DONE, STOPPED, TOO_MANY_FRAGMENTS, TOO_MANY_OCCURRENCES, TOO_MUCH_WORK = range(5)
UNLIMITED = 1 << 30
# Starting a branch costs about as much as examining this many occurrences, however few it has.
_WORK_OF_A_BRANCH = 16


def _record(integers: str, floats: str) -> np.dtype[Any]:
    fields = [(name, "f8") for name in floats.split()] + [(name, "i4") for name in integers.split()]
    return np.dtype(fields, align=True)


# `value` lacks the last leaf's factor. `any_right` and `some_right` bound what steps to the right of the
# path can multiply it by: if there need be none, and if there must be one.
CELL = _record("parent edge node root symbol", "value any_right some_right")
# A fragment, as its last step. `node` and `position` come from one occurrence, `width` counts the steps
# at the greatest depth allowed, and its occurrences are the cells from `first` to `stop`.
STEP = _record("parent depth size symbol position node frequency width guide kept first stop", "weight")
TALLY = _record("frequency last_root count cursor", "weight positive negative")
TIP = _record("cell", "value")


class Roots(NamedTuple):
    """The subtrees that occur in the model: how often, and the sum of their trees' coefficients."""

    node: Ints
    frequency: Ints
    coefficient: Floats


class Limits(NamedTuple):
    """What to keep. `max_width` limits the steps at one depth, `max_size` all, and `work` the occurrences."""

    threshold: float
    min_frequency: int
    max_depth: int
    max_width: int
    max_size: int
    work: int


class Guide(NamedTuple):
    """The only steps allowed above `max_depth`, unless it is empty: sorted `guide_key`s and their states."""

    keys: Ints
    states: Ints


class Arena(NamedTuple):
    """All the memory of one search. `used` counts the pending steps, the cells and the work done."""

    cells: Records
    candidates: Records
    tips: Records
    tallies: Records
    touched: Ints
    pending: Records
    found: Records
    used: Ints


PENDING, CELLS, WORK = range(3)


@compiled
def guide_key(state: Any, depth: Any, symbol: Any, max_depth: int, symbols: int) -> Any:
    return (state * (max_depth + 1) + depth) * symbols + symbol


@compiled
def grow(
    space: Space, roots: Roots, limits: Limits, guide: Guide, arena: Arena, stop: Ints
) -> tuple[int, int]:
    """Fill `arena.found` with the fragments kept and their prefixes. Returns a status and their number."""
    found, pending, used = arena.found, arena.pending, arena.used
    for root, node in enumerate(roots.node):
        cell = arena.candidates[root]
        cell.parent = EMPTY
        cell.edge = EMPTY
        cell.node = node
        cell.root = root
        cell.symbol = space.root_symbol[node]
        cell.value = space.root_value[node]
        cell.any_right = 1.0
        cell.some_right = 0.0
    # Not literals, for which Numba would compile `_branch` a second time.
    no_parent = np.int64(EMPTY)
    depth = np.int64(0)
    count = 0
    fits = _branch(space, roots, limits, guide, arena, len(roots.node), no_parent, depth)  # type: ignore[arg-type]
    while fits and used[PENDING] > 0:
        if stop[0] or used[WORK] > limits.work:
            return STOPPED if stop[0] else TOO_MUCH_WORK, count
        used[PENDING] -= 1
        # Finished branches that kept nothing give their room back.
        while count - 1 > pending[used[PENDING]].parent and not found[count - 1].kept:
            count -= 1
        if count == len(found):
            return TOO_MANY_FRAGMENTS, count
        found[count] = pending[used[PENDING]]
        count += 1
        if found[count - 1].stop > found[count - 1].first:
            used[CELLS] = found[count - 1].stop
            fits = _expand(space, roots, limits, guide, arena, count - 1)
    return DONE if fits else TOO_MANY_OCCURRENCES, count


@compiled
def _expand(space: Space, roots: Roots, limits: Limits, guide: Guide, arena: Arena, fragment: int) -> bool:
    """Try every next step, from below the last node up to beside the root's child."""
    step = arena.found[fragment]
    cells = arena.cells
    tips = arena.tips
    count = step.stop - step.first
    for place in range(count):
        tips[place].cell = step.first + place
        tips[place].value = cells[step.first + place].value
    for depth in range(step.depth + 1, 0, -1):
        below = depth > step.depth
        if depth <= limits.max_depth and _has_room_at(arena.found, fragment, depth, limits.max_width):
            made = _candidates(space, cells, tips[:count], below, arena.candidates)
            if made == EMPTY or not _branch(space, roots, limits, guide, arena, made, fragment, depth):
                return False
        if not below:
            count = _climb(cells, tips, count)
    return True


@compiled
def _has_room_at(found: Records, fragment: int, depth: int, max_width: int) -> bool:
    if max_width == UNLIMITED:
        return True
    width = 0
    while fragment != EMPTY:
        width += found[fragment].depth == depth
        fragment = found[fragment].parent
    return width < max_width


@compiled
def _climb(cells: Records, tips: Records, count: int) -> int:
    """Move each tip to its parent. Tips are in path order, so those that now coincide are adjacent."""
    merged = 0
    for place in range(count):
        parent, value = cells[tips[place].cell].parent, tips[place].value
        if merged > 0 and tips[merged - 1].cell == parent:
            tips[merged - 1].value += value
        else:
            tips[merged].cell = parent
            tips[merged].value = value
            merged += 1
    return merged


@compiled
def _candidates(space: Space, cells: Records, tips: Records, below: bool, out: Records) -> int:
    """One cell for each edge below the tips, or to their right. Returns how many, or EMPTY if too many."""
    decay = space.decay
    made = place = 0
    while place < len(tips):
        tip = tips[place]
        parent = tip.cell if below else cells[tip.cell].parent
        above = cells[parent]
        first = space.child_start[above.node] if below else cells[tip.cell].edge + 1
        stop = space.child_start[above.node + 1]
        if made + stop - first > len(out):
            return EMPTY
        value = tip.value if below else tip.value * decay.tip
        place += 1
        for edge in range(first, stop + 1):
            if not below and edge > first:
                value *= decay.gap
                # Tips under one parent join the running sum as the scan passes them.
                if place < len(tips):
                    joining = cells[tips[place].cell]
                    if joining.parent == parent and joining.edge == edge - 1:
                        value += tips[place].value * decay.tip
                        place += 1
            if edge < stop and space.edge_symbol[edge] != NO_STEP:
                cell = out[made]
                right = space.right[edge]
                cell.parent = parent
                cell.edge = edge
                cell.node = space.child[edge]
                cell.root = above.root
                cell.symbol = space.edge_symbol[edge]
                cell.value = value * decay.unit * decay.step
                cell.any_right = above.any_right * max(1.0, right)
                cell.some_right = max(above.some_right, above.any_right * right)
                made += 1
    return made


@compiled
def _tally(space: Space, roots: Roots, arena: Arena, made: int) -> int:
    """Sum the candidates by symbol: weight, frequency, and the bound on any further expansion."""
    symbols = 0
    for place in range(made):
        cell = arena.candidates[place]
        tally = arena.tallies[cell.symbol]
        if tally.count == 0:
            arena.touched[symbols] = place
            symbols += 1
            tally.frequency = 0
            tally.last_root = EMPTY
            tally.weight = tally.positive = tally.negative = 0.0
        tally.count += 1
        tally.frequency += roots.frequency[cell.root] * (tally.last_root != cell.root)
        tally.last_root = cell.root
        value = cell.value * roots.coefficient[cell.root]
        reach = value * max(space.down[cell.node] * cell.any_right, space.decay.tip * cell.some_right)
        tally.weight += value * space.decay.tip
        tally.positive += max(reach, 0.0)
        tally.negative += max(-reach, 0.0)
    return symbols


@compiled
def _branch(
    space: Space, roots: Roots, limits: Limits, guide: Guide, arena: Arena, made: int, parent: int, depth: int
) -> bool:
    """Push the steps that are relevant or may lead to something relevant. False if memory ran out."""
    used, cells = arena.used, arena.cells
    used[WORK] += made + _WORK_OF_A_BRANCH
    size = 1 + (arena.found[parent].size if parent != EMPTY else 0)
    symbols = _tally(space, roots, arena, made)
    if used[PENDING] + symbols > len(arena.pending) or used[CELLS] + made > len(cells):
        return False
    cells_before = used[CELLS]
    for place in arena.touched[:symbols]:
        witness = arena.candidates[place]
        tally = arena.tallies[witness.symbol]
        count = tally.count
        tally.count = 0
        tally.cursor = EMPTY
        relevant = abs(tally.weight) >= limits.threshold
        promising = max(tally.positive, tally.negative) >= limits.threshold
        if tally.frequency < limits.min_frequency or not (relevant or promising):
            continue
        state = arena.found[parent].guide if parent != EMPTY else 0
        if len(guide.keys) > 0 and depth < limits.max_depth:
            key = guide_key(state, depth, witness.symbol, limits.max_depth, space.symbols)
            at = count_below(guide.keys, 0, len(guide.keys), key)
            if at == len(guide.keys) or guide.keys[at] != key:
                continue
            state = guide.states[at]
        step = arena.pending[used[PENDING]]
        used[PENDING] += 1
        step.parent = parent
        step.depth = depth
        step.symbol = witness.symbol
        step.node = witness.node
        step.position = witness.edge - space.child_start[cells[witness.parent].node] if depth > 0 else 0
        step.weight = tally.weight
        step.frequency = tally.frequency
        step.kept = relevant
        step.guide = state
        step.width = (arena.found[parent].width if parent != EMPTY else 0) + (depth == limits.max_depth)
        step.size = size
        step.first = used[CELLS]
        if promising and limits.max_depth > 0 and size < limits.max_size:
            tally.cursor = used[CELLS]
            used[CELLS] += count
        step.stop = used[CELLS]
    for place in range(made if used[CELLS] > cells_before else 0):
        tally = arena.tallies[arena.candidates[place].symbol]
        if tally.cursor != EMPTY:
            cells[tally.cursor] = arena.candidates[place]
            tally.cursor += 1
    return True
