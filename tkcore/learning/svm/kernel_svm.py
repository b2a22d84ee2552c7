"""Kernel space learning (the thesis's KSL): SVMs for classes or a number, on one source of kernel rows."""

from typing import NamedTuple

import numpy as np

from tkcore.common.jit import Flags, Floats, Ints
from tkcore.common.runner import Runner
from tkcore.kernels.blocks import Blocks
from tkcore.kernels.gram import gram_product
from tkcore.kernels.kernel import KernelSum
from tkcore.kernels.rows import KernelRows
from tkcore.labels.outcomes import Numbers
from tkcore.learning.labelled import Labelled
from tkcore.learning.svm.plan import row_capacity
from tkcore.learning.svm.rounds import Solution, solve
from tkcore.trees.example import Examples


class KernelModel(NamedTuple):
    """One SVM a class. `coefficients[c, s]` is α y for example `support[s]`.

    `norm` is ‖w‖, and 0 for a class with no SVM. The margins are of y f(x) over the training examples.
    """

    support: Ints
    coefficients: Floats
    bias: Floats
    norm: Floats
    least_margin: Floats
    median_margin: Floats

    def decide(self, kernel: KernelSum, known: Examples, new: Examples, runner: Runner) -> Floats:
        """Decision values of new examples by class. `support` refers to the known ones."""
        return gram_product(kernel, new, known.take(self.support), self.coefficients, runner) + self.bias


def are_mirror_images(C: Floats, j: Floats) -> bool:
    """Whether there are two classes with the same costs, so that one SVM serves for both."""
    return bool(len(C) == 2 and C[0] == C[1] and (j == 1).all())


class Trainer:
    """A trainer of any number of models on subsets of some examples, which computes the kernel once.

    If the whole matrix does not fit, copies of an example become one variable with their bounds added.
    That is the same problem, with fewer and shorter rows to keep.
    """

    def __init__(self, blocks: Blocks, data: Labelled, epsilon: float, memory: int, runner: Runner) -> None:
        self._targets = data.outcome.targets(data.y)
        self._is_regression = isinstance(data.outcome, Numbers)
        self._epsilon = epsilon if self._is_regression else 0.0
        self._variable: Ints = np.arange(blocks.size)
        self._first = self._variable
        if row_capacity(blocks.size, memory) < blocks.size:
            self._variable = _number_copies(blocks.examples, data.y)
            self._first = np.unique(self._variable, return_index=True)[1]
            blocks = Blocks(blocks.kernel, blocks.examples.take(self._first))
        self.rows = KernelRows(blocks, row_capacity(blocks.size, memory), runner)

    def train(self, included: Flags, C: Floats, j: Floats, runner: Runner) -> tuple[KernelModel, Floats]:
        """The model, and the decision values of all the examples by class, included or not."""
        targets = self._targets.astype(np.float64)
        copies = np.bincount(self._variable, included)
        share = included / np.maximum(copies, 1)[self._variable]

        def train_class(number: int, runner: Runner) -> Solution:
            sides, own = np.unique(targets[number, included]), targets[number, self._first]
            if len(sides) < 2:
                return Solution(np.zeros(len(included)), sides.sum(), np.full(len(included), sides.sum()))
            lower = -C[number] * copies * (self._is_regression | (own < 0))
            upper = C[number] * j[number] * copies * (self._is_regression | (own > 0))
            coefficients, bias, scores = solve(self.rows, own, lower, upper, self._epsilon, runner)
            return Solution(coefficients[self._variable] * share, bias, scores[self._variable])

        if are_mirror_images(C, j):
            second = train_class(1, runner)
            solutions = [Solution(-second.coefficients, -second.bias, -second.scores), second]
        elif self.rows.is_whole:
            solutions = runner.map(lambda number: train_class(number, runner.alone()), range(len(C)))
        else:
            # Classes take turns, so that each finds the rows that those before it left in the cache.
            solutions = [train_class(number, part) for number, part in enumerate(runner.equal_parts(len(C)))]
        coefficients, bias, scores = (np.array(column) for column in zip(*solutions, strict=True))
        support = np.flatnonzero(coefficients.any(axis=0))
        norm = np.sqrt(np.maximum((coefficients * (scores - bias[:, None])).sum(axis=1), 0))
        margins = (targets * scores)[:, included]
        own = np.ascontiguousarray(coefficients[:, support])
        return KernelModel(
            support, own, bias, norm, margins.min(axis=1), np.median(margins, axis=1)
        ), scores.T


def _number_copies(examples: Examples, y: Ints) -> Ints:
    numbers: dict[object, int] = {}
    vectors = (frozenset(vector.items()) for vector in examples.features())
    keys = zip(y.tolist(), vectors, *examples.trees, strict=True)
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
