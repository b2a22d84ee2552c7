"""The targets on question classification. Every fit starts from strings and keeps nothing."""

from collections.abc import Iterator
from functools import partial
from statistics import median

import tkcore
from benchmarks.harness import Timing, corpora, isolated, timed
from benchmarks.speed.data import TREE_COLUMN, question_data, questions
from benchmarks.speed.peer import run_peer
from benchmarks.speed.rows import Row, ratio
from tkcore.common.runner import Runner
from tkcore.learning.experiments.running import run_experiment
from tkcore.learning.experiments.sweep import DEFAULT_VALUES, run_sweep
from tkcore.learning.labelled import Labelled
from tkcore.learning.linearise.mined_svms import mine_again, train_and_mine
from tkcore.learning.settings import Settings
from tkcore.studies.warmup import warm_up


def _fit(kernel: str) -> tuple[Timing, float]:
    warm_up()
    training, model = questions(kernel, "train"), tkcore.TreeKernelSVC(kernel, n_jobs=1)
    return timed(lambda: model.fit(*training), 7), model.score(*questions(kernel, "test"))


def training() -> Iterator[Row]:
    for kernel in TREE_COLUMN:
        peer = run_peer(kernel)
        (time, accuracy), peak = isolated(_fit, kernel)
        work, score = f"QC, `{kernel}`, six SVMs, one thread", f"{100 * accuracy:.1f} (peer {peer.accuracy})"
        yield Row(work, time, f"peer: {peer.training}", ratio(peer.training, time), peak, score)


def classifying() -> Iterator[Row]:
    peer, (trees, labels) = run_peer("sst"), questions("sst", "test")
    model = tkcore.FragmentClassifier(n_jobs=1).fit(*questions("sst", "train"))
    time, score = timed(lambda: model.predict(trees), 25), f"{100 * model.score(trees, labels):.1f}"
    work = "QC, LOpt on 500 trees, with decoding"
    yield Row(work, time, f"peer: {peer.classifying}", ratio(peer.classifying, time), score=score)


def _train_and_mine(data: Labelled, kernel: str, n_jobs: int) -> float:
    work = partial(train_and_mine, data, [data.together], Settings.of(None, kernel=kernel), Runner(n_jobs))
    return timed(work, 1).median


def threads() -> Iterator[Row]:
    for kernel in TREE_COLUMN:
        data = question_data(kernel)
        # In turns, so that a change in the machine's speed falls on both alike.
        turns = [[_train_and_mine(data, kernel, n_jobs) for n_jobs in (1, 2)] for _ in range(15)]
        one, two = (Timing(median(times), min(times), max(times)) for times in zip(*turns, strict=True))
        work = f"QC, `{kernel}`, training and mining, two threads"
        yield Row(work, two, f"one thread: {one}", ratio(one, two))


def time_mining(kernel: str, L: float = 25) -> Timing:
    """From the fitted SVMs alone: packing their support vectors is included."""
    data, settings = question_data(kernel), Settings.of(None, kernel=kernel, L=L)
    svm = train_and_mine(data, [data.together], settings, Runner())[0][0].svm
    return timed(lambda: mine_again(data, [svm], settings, Runner(1)))


def mining() -> Iterator[Row]:
    for kernel in TREE_COLUMN:
        time, fit = time_mining(kernel), _fit(kernel)[0]
        yield Row(
            f"QC, `{kernel}`, exact mining at L = 25, one thread", time, f"training: {fit}", ratio(time, fit)
        )


def _sweep() -> Timing:
    train, test = (
        tkcore.read(corpora() / "qc" / f"qc_{part}.tsv", label="coarse", tree="constituency")
        for part in ("train", "test")
    )
    return timed(lambda: run_sweep(run_experiment(train, Settings(), test=test), DEFAULT_VALUES, Runner()), 3)


def sweep() -> Iterator[Row]:
    time, peak = isolated(_sweep)
    yield Row("QC, `sst`, all four classifiers and a ten-value sweep", time, peak=peak)
