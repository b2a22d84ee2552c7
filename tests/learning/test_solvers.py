import numpy as np
import pytest
from scipy import sparse
from sklearn.svm import SVC, LinearSVC

import tkcore
from tkcore.common.progress import Cancelled, Progress
from tkcore.common.runner import Runner
from tkcore.kernels import gram
from tkcore.labels.outcomes import Classes
from tkcore.learning.labelled import Labelled
from tkcore.learning.svm import linear, linear_svm, plan, rounds, smo


@pytest.mark.parametrize(("kernel", "C", "j"), [("sst", 10, 1), ("pt", 1, 3), ("st", 0.01, 1)])
def test_kernel_svm_agrees_with_scikit_learn(questions, kernel, C, j):
    trees, labels = questions.trees, np.array(questions.labels)
    ours = tkcore.TreeKernelSVC(kernel, C=C, j=j).fit(trees[:500], labels[:500])
    matrix = tkcore.gram(trees, trees[:500], kernel=kernel)
    for label, scores in zip(ours.classes_, ours.decision_function(trees).T, strict=True):
        theirs = SVC(kernel="precomputed", C=C, class_weight={1: j}, tol=1e-6)
        theirs.fit(matrix[:500], (labels[:500] == label).astype(int))
        np.testing.assert_allclose(scores, theirs.decision_function(matrix), atol=5e-3)


def test_two_classes_score_like_scikit_learn(questions):
    labels, matrix = np.array(questions.labels) == "NUM", tkcore.gram(questions.trees)
    expected = SVC(kernel="precomputed", C=10).fit(matrix, labels).decision_function(matrix)
    found = tkcore.TreeKernelSVC().fit(questions.trees, labels).decision_function(questions.trees)
    np.testing.assert_allclose(found, expected, atol=5e-3)


@pytest.mark.parametrize("rows", [10, 200])
def test_rows_on_demand_give_the_whole_matrix_model(questions, monkeypatch, rows):
    trees, labels = questions.trees[:300], questions.labels[:300]
    whole = tkcore.TreeKernelSVC("pt").fit(trees, labels)
    monkeypatch.setattr(plan, "KERNEL_MEMORY", 4 * rows * len(trees))
    cached = tkcore.TreeKernelSVC("pt", n_jobs=1).fit(trees, labels)
    assert (whole.strategy_, cached.strategy_) == ("matrix", "rows")
    np.testing.assert_allclose(cached.decision_function(trees), whole.decision_function(trees), atol=5e-3)


def test_rows_on_demand_do_not_depend_on_the_threads(questions, monkeypatch):
    trees, labels = questions.trees[:300], np.array(questions.labels[:300]) == "NUM"
    monkeypatch.setattr(plan, "KERNEL_MEMORY", 4 * 100 * len(trees))
    monkeypatch.setattr(gram, "_MOST_ROWS", 5)
    monkeypatch.setattr(rounds, "_ROWS_A_TASK", 7)
    monkeypatch.setattr(rounds, "_COLUMNS_A_TASK", 70)
    one, three = (tkcore.TreeKernelSVC(n_jobs=n_jobs).fit(trees, labels) for n_jobs in (1, 3))
    np.testing.assert_array_equal(one.dual_coef_, three.dual_coef_)


def test_long_strides_and_a_shrunken_working_set_solve_the_same_problem(monkeypatch):
    random = np.random.default_rng(0)
    words = random.integers(8, size=(1200, 3))
    trees = [f"(r (a w{a}) (b w{b}) (c w{c}))" for a, b, c in words]
    labels = words.sum(axis=1) + random.normal(0, 2, len(words)) > 10
    sizes, among = [], rounds._among
    monkeypatch.setattr(rounds, "_among", lambda *given: sizes.append(len(given[1])) or among(*given))
    found = tkcore.TreeKernelSVC(C=0.3).fit(trees, labels).decision_function(trees)
    matrix = tkcore.gram(trees)
    expected = SVC(kernel="precomputed", C=0.3, tol=1e-6).fit(matrix, labels).decision_function(matrix)
    assert min(sizes) < max(sizes) == len(trees)
    np.testing.assert_allclose(found, expected, atol=5e-3)


def test_identical_trees_with_different_labels():
    model = tkcore.TreeKernelSVC().fit(["(a b)"] * 12, ["x"] * 7 + ["y"] * 5)
    assert list(model.predict(["(a b)"])) == ["x"]


def labelled(y):
    return Labelled(None, y, Classes.of(y.tolist()), np.arange(len(y)))


@pytest.mark.parametrize("classes", [2, 3, 19])
def test_linear_svm_agrees_with_scikit_learn_from_a_warm_start_too(monkeypatch, classes):
    monkeypatch.setattr(linear_svm, "TOLERANCE", 1e-5)
    matrix = sparse.random(120, 40, 0.15, "csr", np.float32, classes)
    y, rows = np.arange(120) // 2 % classes, np.arange(0, 120, 2)
    centred = matrix.toarray() - matrix[rows].toarray().mean(axis=0)
    trainer = linear_svm.LinearTrainer(matrix, labelled(y), rows)
    for C, j in ((0.3, 1), (3, 2)):
        costs = np.full(classes, C) * (1 + np.arange(classes) // 2 % 3)
        scores = trainer.fit(costs, np.full(classes, j), Runner(2)).decide(matrix)
        for number, cost in enumerate(costs):
            theirs = LinearSVC(C=cost, class_weight={1: j}, tol=1e-8, dual=False)
            theirs.set_params(intercept_scaling=linear_svm.BIAS_FEATURE_SQUARED**0.5)
            theirs.fit(centred[rows], (y[rows] == number).astype(int))
            np.testing.assert_allclose(scores[:, number], theirs.decision_function(centred), atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_the_vectorised_argmax_is_numpys(seed):
    random = np.random.default_rng(seed)
    for size in (1, 255, 256, 257, 1000):
        values = np.round(random.normal(-3 * seed, 1, size), 1).astype(np.float32) + 0.01
        values[random.random(size) < 0.3 * seed] = -np.inf
        assert smo._argmax(values) == values.argmax()


def test_a_cancelled_linear_fit_returns_nothing():
    progress, ones = Progress(), np.ones(2)
    progress.cancel()
    with pytest.raises(Cancelled):
        linear.fit_linear(
            sparse.eye(4, format="csr"),
            labelled(np.arange(4) % 2),
            np.arange(4),
            ones,
            ones,
            Runner.of(progress),
        )


def test_merged_copies_solve_the_same_problem(questions, monkeypatch):
    trees = questions.trees[:100] * 3
    labels = questions.labels[:100] * 2 + questions.labels[50:150]
    whole = tkcore.TreeKernelSVC(C=0.5, j=2).fit(trees, labels)
    monkeypatch.setattr(plan, "KERNEL_MEMORY", 4 * 50 * len(trees))
    merged = tkcore.TreeKernelSVC(C=0.5, j=2).fit(trees, labels)
    assert np.abs(merged.dual_coef_).max() <= 1 + 1e-12
    np.testing.assert_allclose(merged.decision_function(trees), whole.decision_function(trees), atol=5e-3)


def test_values_too_large_for_the_solver_are_refused():
    kernel = tkcore.TreeKernel(lam=1, normalize=False)
    with pytest.raises(tkcore.InputError, match="tree 10 has too large a kernel value"):
        tkcore.TreeKernelSVC(kernel).fit(["(a b)"] * 9 + ["(r " + "(a b) " * 140 + ")"], [0, 1] * 5)
