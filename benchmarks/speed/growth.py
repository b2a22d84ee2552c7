"""How time grows with the number of trees, their size and L (thesis figures 5.8 to 5.10), on one thread."""

from functools import partial

import numpy as np

import tkcore
from benchmarks.harness import print_table, timed
from benchmarks.speed.data import icepahc_periods, questions
from benchmarks.speed.questions import time_mining

SAMPLE = 1000


def report() -> None:
    bank = icepahc_periods()
    bank = bank.take(np.random.default_rng(0).permutation(len(bank)).tolist())
    svm, rows = tkcore.TreeKernelSVC(n_jobs=1), []
    for count in (2000, 4000, 8000, 16000):
        part = bank.take(range(count))
        rows.append((f"{count:,}", timed(partial(svm.fit, part.trees, part.labels), 3)))
    print_table(("IcePaHC trees", "Training three SVMs"), rows)

    part = bank.take(range(4000))
    svm.fit(part.trees, part.labels)
    linear = tkcore.FragmentClassifier(n_jobs=1).fit(part.trees, part.labels)
    sizes, by_size = np.array([str(tree).count(" ") + 1 for tree in bank.trees]), []
    for low, high in ((10, 19), (20, 39), (40, 79), (80, 159)):
        trees = [bank.trees[place] for place in np.flatnonzero((low <= sizes) & (sizes <= high))[-SAMPLE:]]
        times = [timed(partial(model.predict, trees)) for model in (svm, linear)]
        by_size.append((f"{low} to {high}", *times, times[0].median / times[1].median))
    print_table(("Nodes a tree", f"Kernel SVM on {SAMPLE:,} trees", "LOpt", "Ratio"), by_size)
    _by_L()


def _by_L() -> None:
    trees, labels = questions("sst", "train")
    rows = []
    for L in (5, 25, 100, 400):
        mining = time_mining("sst", L)
        model = tkcore.FragmentClassifier(L=L, linear_C=1, n_jobs=1).fit(trees, labels)
        rows.append((L, f"{len(model.fragments_):,}", mining, timed(partial(model.transform, trees))))
    print_table(("L on QC", "Fragments", "Mining", f"Decoding {len(trees):,} trees"), rows)
