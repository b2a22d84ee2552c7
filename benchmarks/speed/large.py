"""The targets on large corpora, on all cores. Times leave out reading the files; peaks include it."""

from collections.abc import Iterator

import numpy as np

import tkcore
from benchmarks.harness import Timing, isolated, timed
from benchmarks.speed.data import icepahc_periods, propbank
from benchmarks.speed.peer import run_peer
from benchmarks.speed.rows import Row, ratio
from tkcore.labels.outcomes import Classes
from tkcore.learning.experiments.scores import score
from tkcore.studies.warmup import warm_up

PART = 3650
THESIS_LARGEST = 167_673
MILLION, MILLION_SPLITS = 1_000_000, 200


def _roles() -> tuple[Timing, int, str, float]:
    train, test, model = propbank("train", "roles"), propbank("test", "roles"), tkcore.TreeKernelSVC()
    time = timed(lambda: model.fit(train.trees, train.labels), 1)
    return time, len(train), model.strategy_, model.score(test.trees, test.labels)


def roles() -> Iterator[Row]:
    peer = run_peer("sst").training
    (time, count, strategy, accuracy), peak = isolated(_roles)
    work = f"EWT, {count:,} roles, whole kernel SVM ({strategy})"
    yield Row(work, time, f"peer on QC: {peer}", ratio(time, peer), peak, f"{100 * accuracy:.1f}")


def _boundaries() -> tuple[Timing, str, float]:
    train = propbank("train", "boundaries").take(range(THESIS_LARGEST))
    test, model = propbank("test", "boundaries").take(range(20_000)), tkcore.TreeKernelSVC()
    time = timed(lambda: model.fit(train.trees, train.labels), 1)
    classes = Classes.of(model.classes_, test.background)
    return time, model.strategy_, score(test.labels or [], model.predict(test.trees), classes).micro_f1


def boundaries() -> Iterator[Row]:
    peer = run_peer("sst").training
    (time, strategy, f1), peak = isolated(_boundaries)
    work = f"EWT, {THESIS_LARGEST:,} boundary candidates, whole kernel SVM ({strategy})"
    yield Row(work, time, f"peer on QC: {peer}", ratio(time, peer), peak, f"F1 {100 * f1:.1f}")


def _split(count: int) -> Timing:
    warm_up()
    bank = icepahc_periods()
    bank = bank.take(np.random.default_rng(0).permutation(len(bank))[:count].tolist())
    model = tkcore.FragmentClassifier(splits=count // PART)
    return timed(lambda: model.fit(bank.trees, bank.labels, bank.groups), 3)


def split() -> Iterator[Row]:
    small, _ = isolated(_split, 2 * PART)
    time, peak = isolated(_split, 20 * PART)
    work = f"IcePaHC, Split on {20 * PART:,} trees"
    yield Row(work, time, f"{2 * PART:,} trees: {small}", ratio(time, small), peak)


def _million() -> tuple[Timing, float]:
    train, test = propbank("train", "boundaries").take(range(MILLION)), propbank("test", "boundaries")
    model = tkcore.FragmentClassifier(splits=MILLION_SPLITS)
    time = timed(lambda: model.fit(train.trees, train.labels, train.groups), 1)
    return time, score(
        test.labels or [], model.predict(test.trees), Classes.of(model.classes_, test.background)
    ).micro_f1


def million() -> Iterator[Row]:
    (time, f1), peak = isolated(_million)
    work = f"EWT, Split on {MILLION:,} boundary candidates, {MILLION_SPLITS} parts"
    yield Row(work, time, peak=peak, score=f"F1 {100 * f1:.1f}")
