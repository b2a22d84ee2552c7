"""Training kernel SVMs and mining them, over all the data or in the parts of Split (thesis 4.1.3)."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tkcore.common.jit import Floats, Ints
from tkcore.common.progress import Progress
from tkcore.common.resources import run_parallel
from tkcore.common.runner import Workers
from tkcore.fragments.miners import Goal
from tkcore.fragments.mining import Mine
from tkcore.kernels.blocks import Blocks
from tkcore.learning.folds import stratified_parts
from tkcore.learning.settings import Settings
from tkcore.learning.svm.kernel_svm import KernelModel, Trainer
from tkcore.learning.svm.plan import kernel_memory
from tkcore.trees.example import Examples


class Data(NamedTuple):
    """Labelled examples. `y` numbers the `classes`; examples in one of `bundles` are never parted."""

    examples: Examples
    y: Ints
    classes: Sequence[Any]
    bundles: Ints

    def take(self, positions: Ints) -> "Data":
        return Data(self.examples.take(positions), self.y[positions], self.classes, self.bundles[positions])


class Part(NamedTuple):
    """A kernel model, its mined features with a `class` number each, and each class's H."""

    svm: KernelModel
    mined: pd.DataFrame | None
    heaviest: Floats


def train_parts(
    data: Data, trainings: Sequence[Ints], settings: Settings, workers: Workers, progress: Progress
) -> list[list[Part]]:
    """For each set of training examples, its parts: one, unless `settings.splits` is more."""
    if settings.splits == 1:
        pool = np.unique(np.concatenate(trainings))
        subsets = [np.searchsorted(pool, training) for training in trainings]
        parts = _train_together(data.take(pool), subsets, settings, kernel_memory(), workers.n_jobs, progress)
        return [[_renumbered(part, pool)] for part in parts]
    members = [
        training[part]
        for training in trainings
        for part in stratified_parts(data.y[training], settings.splits, settings.seed)
    ]
    at_once = min(workers.threads, len(members))
    train = partial(_train_alone, settings=settings, at_once=at_once, progress=progress.muted())
    stage = progress.part(0, 1, "Training and mining the parts")
    parts = list(map(_renumbered, workers.map(train, [data.take(part) for part in members], stage), members))
    return [parts[start : start + settings.splits] for start in range(0, len(parts), settings.splits)]


def _renumbered(part: Part, members: Ints) -> Part:
    return part._replace(svm=part.svm._replace(support=members[part.svm.support]))


def _train_alone(data: Data, settings: Settings, at_once: int, progress: Progress) -> Part:
    return _train_together(data, [np.arange(len(data.y))], settings, kernel_memory(at_once), 1, progress)[0]


def _train_together(
    data: Data,
    subsets: Sequence[Ints],
    settings: Settings,
    memory: int,
    n_jobs: int | None,
    progress: Progress,
) -> list[Part]:
    comparing = progress.part(0, 0.45, "Comparing the trees")
    blocks = Blocks(settings.kernel_sum, data.examples, n_jobs)
    trainer = Trainer(blocks, data.y, memory, n_jobs, comparing)
    C, j = (settings.for_classes(name, data.classes) for name in ("C", "j"))
    training = progress.part(0.45 if trainer.rows.is_whole else 0, 0.8, "Training the kernel SVMs")
    svms = [
        trainer.train(np.isin(np.arange(blocks.size), subset), C, j, stage)[0]
        for subset, stage in zip(subsets, training.equal_parts(len(subsets)), strict=True)
    ]
    del trainer  # The kernel values are the largest thing held, and mining does not need them.
    stages = progress.part(0.8, 1, "Mining fragments").equal_parts(len(svms))
    return [
        mine_model(blocks, svm, data.classes, settings, n_jobs, stage)
        for svm, stage in zip(svms, stages, strict=True)
    ]


def mine_model(
    blocks: Blocks,
    svm: KernelModel,
    classes: Sequence[Any],
    settings: Settings,
    n_jobs: int | None,
    progress: Progress,
) -> Part:
    """Mine each class of a model whose support vectors are among the blocks' examples."""
    if not blocks.kernel.linearisable:
        return Part(svm, None, np.zeros(len(classes)))
    mine, L = Mine(blocks), settings.for_classes("L", classes)

    def mine_class(number: int) -> tuple[pd.DataFrame, float]:
        coefficients = np.zeros(blocks.size)
        coefficients[svm.support] = svm.coefficients[number]
        goal = Goal(L[number], settings.min_frequency, settings.top_k, settings.max_depth, settings.max_width)
        return mine.features(coefficients, settings.miner, goal, progress)

    tables, heaviest = zip(*run_parallel(mine_class, range(len(classes)), n_jobs, progress), strict=True)
    mined = pd.concat(tables, ignore_index=True)
    mined["class"] = np.repeat(np.arange(len(classes)), [len(table) for table in tables])
    return Part(svm, mined, np.array(heaviest))


def mine_again(
    data: Data, svms: Sequence[KernelModel], settings: Settings, n_jobs: int | None, progress: Progress
) -> list[Part]:
    """Mine trained models under other settings, from their support vectors alone."""

    def mine(svm: KernelModel, n_jobs: int | None, progress: Progress) -> Part:
        blocks = Blocks(settings.kernel_sum, data.examples.take(svm.support))
        local = svm._replace(support=np.arange(len(svm.support)))
        return mine_model(blocks, local, data.classes, settings, n_jobs, progress)._replace(svm=svm)

    if len(svms) == 1:
        return [mine(svms[0], n_jobs, progress)]
    return run_parallel(lambda svm: mine(svm, 1, progress.muted()), svms, n_jobs, progress)
