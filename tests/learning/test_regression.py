import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.linear_model import Ridge
from sklearn.svm import SVR

import tkcore
from tkcore.common.runner import Runner
from tkcore.labels.outcomes import Numbers
from tkcore.learning.labelled import Labelled
from tkcore.learning.svm import linear_svr, plan


@pytest.fixture(scope="module")
def dated(questions):
    """Trees, and years that depend on their length and class."""
    trees, labels = questions.trees[:200], np.array(questions.labels[:200])
    noise = np.random.default_rng(0).normal(0, 20, len(trees))
    return trees, 1500 + 10 * np.array([len(tree.leaves()) for tree in trees]) + 90 * (
        labels == "NUM"
    ) + noise


@pytest.mark.parametrize(("kernel", "C", "epsilon"), [("sst", 50, 5), ("pt", 1000, 30), ("st", 3, 0)])
def test_kernel_regression_agrees_with_scikit_learn(dated, kernel, C, epsilon):
    trees, years = dated
    ours = tkcore.TreeKernelSVR(kernel, C=C, epsilon=epsilon).fit(trees[:150], years[:150])
    matrix = tkcore.gram(trees, trees[:150], kernel=kernel)
    theirs = SVR(kernel="precomputed", C=C, epsilon=epsilon, tol=1e-6).fit(matrix[:150], years[:150])
    np.testing.assert_allclose(ours.predict(trees), theirs.predict(matrix), atol=0.2)
    by_hand = matrix[:, ours.support_] @ ours.dual_coef_[0] + ours.intercept_
    np.testing.assert_allclose(by_hand, ours.predict(trees), atol=0.01)


def test_the_defaults_do_not_depend_on_the_unit(dated):
    trees, years = dated
    in_years = tkcore.TreeKernelSVR().fit(trees, years).predict(trees)
    in_centuries = tkcore.TreeKernelSVR().fit(trees, years / 100).predict(trees)
    np.testing.assert_allclose(in_years, 100 * in_centuries, atol=0.2)


def test_rows_on_demand_give_the_same_regression(dated, monkeypatch):
    trees, years = dated
    whole = tkcore.TreeKernelSVR().fit(trees, years)
    monkeypatch.setattr(plan, "KERNEL_MEMORY", 4 * 100 * len(trees))
    cached = tkcore.TreeKernelSVR(n_jobs=1).fit(trees, years)
    assert cached.strategy_ == "rows"
    np.testing.assert_allclose(cached.predict(trees), whole.predict(trees), atol=0.2)


def test_with_every_fragment_kept_mlin_is_the_kernel_regression():
    random = np.random.default_rng(0)
    trees = [f"(S (NP (N n{a})) (VP (V v{b}) (NP (N n{c}))))" for a, b, c in random.integers(4, size=(60, 3))]
    y = random.normal(1600, 100, 60)
    linear = tkcore.FragmentRegressor(L=np.inf, min_frequency=1, architecture="mlin").fit(trees[:40], y[:40])
    kernel = tkcore.TreeKernelSVR().fit(trees[:40], y[:40])
    np.testing.assert_allclose(linear.predict(trees), kernel.predict(trees), atol=0.01)
    weights = linear.fragments_.pivot(index="fragment", columns="class", values="weight")
    np.testing.assert_array_equal(weights["higher"], -weights["lower"])


def test_lopt_predicts_new_trees_and_can_be_cloned(dated):
    trees, years = dated
    model = clone(tkcore.FragmentRegressor(L=10, splits=2)).fit(trees[:150], years[:150])
    assert model.score(trees[150:], years[150:]) > 0.1
    assert model.transform(trees).shape == (200, len(model.get_feature_names_out()))


@pytest.mark.parametrize("seed", range(3))
def test_linear_regression_agrees_with_ridge_from_a_warm_start_too(monkeypatch, seed):
    monkeypatch.setattr(linear_svr, "TOLERANCE", 1e-9)
    matrix = sparse.random(120, 40, 0.15, "csr", np.float32, seed)
    y, rows = np.random.default_rng(seed).normal(7, 3, 120), np.arange(0, 120, 2)
    outcome = Numbers.of(y)
    trainer = linear_svr.RegressionTrainer(matrix, Labelled(None, y, outcome, np.arange(120)), rows)
    for C in (0.3, 3):
        ours = outcome.predict(trainer.fit(np.full(2, C), np.ones(2), Runner(1)).decide(matrix))
        theirs = Ridge(alpha=0.5 / C).fit(matrix[rows].toarray().astype(float), y[rows])
        np.testing.assert_allclose(ours, theirs.predict(matrix.toarray()), atol=1e-5)


@pytest.mark.parametrize(
    ("y", "message"),
    [([3, 3], "every tree has the number 3"), (["a", "b"], "y must be numbers"), ([1, np.inf], "tree 2")],
)
def test_an_outcome_that_is_no_varying_number_is_refused(y, message):
    with pytest.raises(tkcore.InputError, match=message):
        tkcore.TreeKernelSVR().fit(["(a b)", "(a c)"], y)
