"""Training kernel SVMs and mining them, over all the data or in the parts of Split (thesis 4.1.3)."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from tkcore.common.jit import Floats, Ints
from tkcore.common.runner import Runner
from tkcore.fragments.miners import Goal
from tkcore.fragments.mining import Mine
from tkcore.kernels.blocks import Blocks
from tkcore.labels.outcomes import Outcome
from tkcore.learning.folds import stratified_parts
from tkcore.learning.labelled import Labelled
from tkcore.learning.settings import Settings
from tkcore.learning.svm.kernel_svm import KernelModel, Trainer
from tkcore.learning.svm.plan import kernel_memory


class MinedSvm(NamedTuple):
    """A kernel model, its mined features with a `class` number each, and each class's H."""

    svm: KernelModel
    mined: pd.DataFrame | None
    heaviest: Floats


def train_and_mine(
    data: Labelled, trainings: Sequence[Ints], settings: Settings, runner: Runner
) -> list[list[MinedSvm]]:
    """For each set of training examples, a model for each of its parts: one, unless Split is asked for."""
    if settings.splits == 1:
        pool = np.unique(np.concatenate(trainings))
        subsets = [np.searchsorted(pool, training) for training in trainings]
        models = _train_together(data.take(pool), subsets, settings, kernel_memory(), runner)
        return [[_renumbered(model, pool)] for model in models]
    parts = [
        training[part]
        for training in trainings
        for part in stratified_parts(data.strata[training], settings.splits, settings.seed)
    ]
    at_once = min(runner.threads, len(parts))
    train = partial(_train_alone, settings=settings, at_once=at_once, runner=runner.alone())
    stage = runner.part(0, 1, "Training and mining the parts")
    models = list(map(_renumbered, stage.distribute(train, [data.take(part) for part in parts]), parts))
    return [models[start : start + settings.splits] for start in range(0, len(models), settings.splits)]


def _renumbered(model: MinedSvm, members: Ints) -> MinedSvm:
    return model._replace(svm=model.svm._replace(support=members[model.svm.support]))


def _train_alone(data: Labelled, settings: Settings, at_once: int, runner: Runner) -> MinedSvm:
    return _train_together(data, [np.arange(len(data.y))], settings, kernel_memory(at_once), runner)[0]


def _train_together(
    data: Labelled, subsets: Sequence[Ints], settings: Settings, memory: int, runner: Runner
) -> list[MinedSvm]:
    comparing = runner.part(0, 0.45, "Comparing the trees")
    blocks = Blocks(settings.kernel, data.examples, runner)
    trainer = Trainer(blocks, data, settings.epsilon, memory, comparing)
    C, j = (settings.for_classes(name, data.outcome) for name in ("C", "j"))
    training = runner.part(0.45 if trainer.rows.is_whole else 0, 0.8, "Learning from whole trees")
    svms = [
        trainer.train(np.isin(np.arange(blocks.size), subset), C, j, stage)[0]
        for subset, stage in zip(subsets, training.equal_parts(len(subsets)), strict=True)
    ]
    del trainer  # The kernel values are the largest thing held, and mining does not need them.
    stages = runner.part(0.8, 1, "Mining fragments").equal_parts(len(svms))
    return [
        mine_model(blocks, svm, data.outcome, settings, stage)
        for svm, stage in zip(svms, stages, strict=True)
    ]


def mine_model(
    blocks: Blocks, svm: KernelModel, outcome: Outcome, settings: Settings, runner: Runner
) -> MinedSvm:
    """Mine each class of a model whose support vectors are among the blocks' examples."""
    if not blocks.kernel.linearisable:
        return MinedSvm(svm, None, np.zeros(len(outcome)))
    mine, L = Mine(blocks), settings.for_classes("L", outcome)

    def mine_class(number: int) -> tuple[pd.DataFrame, float]:
        coefficients = np.zeros(blocks.size)
        coefficients[svm.support] = svm.coefficients[number]
        goal = Goal(L[number], settings.min_frequency, settings.top_k, settings.max_depth, settings.max_width)
        return mine.features(coefficients, settings.miner, goal, runner.progress)

    if len(outcome) == 2 and L[0] == L[1] and np.array_equal(svm.coefficients[0], -svm.coefficients[1]):
        table, most = mine_class(0)
        results = [(table, most), (table.assign(weight=-table["weight"]), most)]
    else:
        results = runner.map(mine_class, range(len(outcome)))
    tables, heaviest = zip(*results, strict=True)
    mined = pd.concat(tables, ignore_index=True)
    mined["class"] = np.repeat(np.arange(len(outcome)), [len(table) for table in tables])
    return MinedSvm(svm, mined, np.array(heaviest))


def mine_again(
    data: Labelled, svms: Sequence[KernelModel], settings: Settings, runner: Runner
) -> list[MinedSvm]:
    """Mine trained models under other settings, from their support vectors alone."""

    def mine(svm: KernelModel, runner: Runner) -> MinedSvm:
        blocks = Blocks(settings.kernel, data.examples.take(svm.support))
        local = svm._replace(support=np.arange(len(svm.support)))
        return mine_model(blocks, local, data.outcome, settings, runner)._replace(svm=svm)

    if len(svms) == 1:
        return [mine(svms[0], runner)]
    return runner.map(lambda svm: mine(svm, runner.alone()), svms)
