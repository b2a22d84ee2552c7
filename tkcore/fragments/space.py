"""A kernel's fragment space over some trees, as tables that the search reads.

A fragment is a sequence of steps in preorder. A step takes one edge of the DAG: it adds a child (with
subsequences) or expands one (with productions). Two occurrences are of the same fragment when their
steps have the same depths and symbols. docs/method.md derives the bounds `down` and `right`.

With productions, (NP (D a) (N)) is two steps: the root NP → D N at depth 0, and at depth 1 the symbol for
"child 0 expands as D → a". With subsequences it is four: NP, D, a and N, at the depths 0, 1, 2 and 1.
"""

from typing import NamedTuple

import numpy as np

from tkcore.common.jit import Floats, Ints, compiled, number_pairs, owners
from tkcore.kernels.cohorts import NO_COHORT
from tkcore.kernels.kernel import TreeKernel
from tkcore.kernels.kind import Decay, Shape
from tkcore.trees.forest import NO_PRODUCTION, Dag, Forest

NO_STEP = NO_COHORT


class Space(NamedTuple):
    """The steps that fragments can take in some trees, with bounds for the search.

    `down[node]` bounds the factor that any steps below a node bring to an occurrence's value, and
    `right[edge]` the factor that any steps on the edge's later siblings bring.
    """

    child_start: Ints
    child: Ints
    root_symbol: Ints
    root_value: Floats
    edge_symbol: Ints
    down: Floats
    right: Floats
    symbols: int
    decay: Decay


def fragment_space(kernel: TreeKernel, forest: Forest) -> Space:
    dag, decay, shape = forest.dag, kernel.decay, kernel.kind.shape
    root_symbol = kernel.kind.cohort(forest)
    root_value = np.full(len(dag.label), decay.unit)
    if shape == Shape.SUBSEQUENCES:
        edge_symbol = root_symbol[dag.child]
    else:
        edge_symbol = np.full(len(dag.child), NO_STEP, np.int32)
    if shape == Shape.PRODUCTIONS:
        position = np.arange(len(dag.child)) - dag.child_start[owners(dag.child_start)]
        production = forest.productions[dag.child]
        expands = production != NO_PRODUCTION
        edge_symbol[expands] = number_pairs(position[expands], production[expands])
    if shape == Shape.SUBTREES:
        _multiply_down(dag, root_value)
    symbols = int(max(root_symbol.max(initial=0), edge_symbol.max(initial=0))) + 1
    down, right = np.zeros(len(dag.label)), np.zeros(len(dag.child))
    space = Space(
        dag.child_start, dag.child, root_symbol, root_value, edge_symbol, down, right, symbols, decay
    )
    _fill_bounds(space, np.zeros(symbols), np.zeros(len(dag.child)))
    return space


@compiled
def _multiply_down(dag: Dag, value: Floats) -> None:
    for node in range(len(dag.label)):
        for child in dag.child[dag.child_start[node] : dag.child_start[node + 1]]:
            if dag.child_start[child] < dag.child_start[child + 1]:
                value[node] *= value[child]


@compiled
def _fill_bounds(space: Space, sums: Floats, gain: Floats) -> None:
    decay = space.decay
    for node in range(len(space.down)):
        first, stop = space.child_start[node], space.child_start[node + 1]
        for edge in range(stop - 1, first - 1, -1):
            if edge + 1 < stop:
                space.right[edge] = _best_symbol(space.edge_symbol, gain, edge + 1, stop, decay.gap, sums)
            below = max(decay.tip, space.down[space.child[edge]])
            gain[edge] = decay.unit * decay.step * below * max(1.0, space.right[edge])
        if first < stop:
            space.down[node] = _best_symbol(space.edge_symbol, gain, first, stop, 1.0, sums)


@compiled
def _best_symbol(symbols: Ints, gain: Floats, first: int, stop: int, gap: float, sums: Floats) -> float:
    """The next step has one symbol, but may take any of the edges that bear it."""
    best, factor = 0.0, 1.0
    for edge in range(first, stop):
        if symbols[edge] != NO_STEP:
            sums[symbols[edge]] += factor * gain[edge]
            best = max(best, sums[symbols[edge]])
        factor *= gap
    for edge in range(first, stop):
        sums[symbols[edge]] = 0.0
    return best
