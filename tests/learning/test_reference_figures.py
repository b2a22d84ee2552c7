"""Question classification against figures from SVM-Light-TK and an independent implementation."""

from functools import cache

import pytest

import tkcore


@cache
def questions(corpora, tree):
    return tuple(
        tkcore.read(corpora / f"qc/qc_{part}.tsv", label="coarse", tree=tree) for part in ("train", "test")
    )


@cache
def linearised(corpora, tree, kernel, miner):
    train, _ = questions(corpora, tree)
    return tkcore.FragmentClassifier(kernel, miner=miner).fit(train.trees, train.labels)


@pytest.mark.parametrize(
    ("kernel", "tree", "accuracy"), [("sst", "constituency", 0.908), ("pt", "grct", 0.914)]
)
def test_accuracy(corpora, kernel, tree, accuracy):
    train, test = questions(corpora, tree)
    whole = tkcore.TreeKernelSVC(kernel).fit(train.trees, train.labels).score(test.trees, test.labels)
    assert whole == pytest.approx(accuracy, abs=0.005)
    default = tkcore.FragmentClassifier().miner
    assert linearised(corpora, tree, kernel, default).score(test.trees, test.labels) >= whole - 0.02


@pytest.mark.parametrize(
    ("miner", "counts"),
    [("greedy", [233, 2530, 3004, 2518, 963, 1051]), ("exact", [470, 4290, 5621, 3438, 1459, 2058])],
)
def test_fragment_counts(corpora, miner, counts):
    _, test = questions(corpora, "constituency")
    model = linearised(corpora, "constituency", "sst", miner)
    assert model.fragments_.groupby("class").size().tolist() == pytest.approx(counts, rel=0.03)
    assert model.score(test.trees, test.labels) >= 0.89
