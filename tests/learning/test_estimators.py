import math
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import tkcore
from tests import naive
from tests.strategies import forests, kernels
from tkcore import FragmentClassifier, TreeKernelSVC
from tkcore.kernels import KERNELS
from tkcore.studies.warmup import warm_up

pytestmark = pytest.mark.filterwarnings("ignore:Very small classes")
both = pytest.mark.parametrize("estimator", [TreeKernelSVC, FragmentClassifier])
EVERYTHING = {"L": math.inf, "min_frequency": 1, "architecture": "mlin"}


@pytest.mark.parametrize("name", KERNELS)
@settings(max_examples=20)
@given(data=st.data(), texts=forests(4, 7), unseen=forests())
def test_mlin_with_every_fragment_is_the_kernel_svm(name, data, texts, unseen):
    kernel, labels = data.draw(kernels(name)), [place % 3 for place in range(len(texts))]
    options = {"kernel": name, "lam": kernel.lam, "mu": kernel.mu, "gaps": kernel.gaps, "C": 1, "n_jobs": 1}
    svm = TreeKernelSVC(**options).fit(texts, labels)
    linear = FragmentClassifier(**options, **EVERYTHING).fit(texts, labels)
    np.testing.assert_allclose(linear.decision_function(unseen), svm.decision_function(unseen), atol=1e-9)
    norms = linear.fragments_.groupby("class")["weight"].apply(np.linalg.norm)
    for label in norms.index[norms > 0.05]:
        assert linear.retained_norm_[label] == pytest.approx(1, abs=1e-3)


def test_a_sum_with_flat_features_is_linearised_exactly(questions):
    examples = [
        tkcore.Example(
            [f"(q {words[0]} (r {words[1]}))", f"(last {words[-2]})" if place % 4 else None], {words[2]: 2}
        )
        for place, words in enumerate(tree.leaves() for tree in questions.trees[:90])
    ]
    terms = [tkcore.TreeKernel("pt", weight=0.5), tkcore.TreeKernel("sst", tree=1, weight=2)]
    kernel, labels = tkcore.KernelSum(terms, "linear", vector_weight=3), questions.labels[:60]
    linear = FragmentClassifier(kernel, **EVERYTHING).fit(examples[:60], labels)
    expected = TreeKernelSVC(kernel).fit(examples[:60], labels).decision_function(examples)
    np.testing.assert_allclose(linear.decision_function(examples), expected, atol=1e-9)
    assert set(linear.fragments_["tree"]) == {-1, 0, 1}
    assert list(linear.retained_norm_.values()) == pytest.approx([1] * 6)
    with pytest.raises(tkcore.InputError, match="cannot be linearised"):
        FragmentClassifier(tkcore.KernelSum(terms, "polynomial")).fit(examples[:60], labels)


@both
def test_scikit_learn_tools(questions, estimator):
    X, y = pd.Series(map(str, questions.trees)), questions.labels
    assert clone(estimator(C={"NUM": 3})).get_params()["C"] == {"NUM": 3}
    assert cross_val_score(make_pipeline(estimator()), questions.trees, y, cv=3).mean() > 0.6
    search = GridSearchCV(estimator(), {"C": [0.001, 10], "kernel": ["sst"]}, cv=2).fit(X, y)
    assert len(set(search.cv_results_["mean_test_score"])) == 2
    assert (pickle.loads(pickle.dumps(search.best_estimator_)).predict(X) == search.predict(X)).all()
    with pytest.raises(NotFittedError):
        estimator().predict(X)


def test_transform_feeds_another_classifier(questions):
    pipeline = make_pipeline(FragmentClassifier(), LogisticRegression(C=30)).fit(
        questions.trees, questions.labels
    )
    model = pipeline[0]
    assert pipeline.score(questions.trees, questions.labels) > 0.9
    assert sorted(model.get_feature_names_out()) == sorted(set(model.fragments_["fragment"]))
    assert model.transform(questions.trees[:5]).shape == (5, model.fragments_["fragment"].nunique())


@pytest.mark.parametrize("features", ["weighted", "counts"])
def test_what_lopt_learns_from(features):
    texts = ["(S (N a) (N a))", "(S (N b) (V c))"] * 5
    model = FragmentClassifier(features=features, min_frequency=1).fit(texts, [0, 1] * 5)
    values = (naive.features if features == "weighted" else naive.rooted_counts)(
        texts[0], tkcore.TreeKernel()
    )
    expected = np.array([values.get(naive.parse(name), 0) for name in model.get_feature_names_out()])
    length = np.linalg.norm(expected) if features == "weighted" else 1
    np.testing.assert_allclose(model.transform(texts[:1]).toarray()[0], expected / length, rtol=1e-6)


@pytest.mark.parametrize(
    "model", [TreeKernelSVC("pt"), FragmentClassifier(), FragmentClassifier("pt", splits=3)]
)
def test_the_same_result_for_any_n_jobs(questions, model):
    one, three = (clone(model).set_params(n_jobs=n).fit(questions.trees, questions.labels) for n in (1, 3))
    np.testing.assert_array_equal(
        one.decision_function(questions.trees), three.decision_function(questions.trees)
    )


def test_fragments_name_their_words_and_open_nodes(questions):
    table = FragmentClassifier().fit(questions.trees, questions.labels).fragments_
    row = table[(table["class"] == "HUM") & (table["fragment"] == "(WHNP (WP Who))")].iloc[0]
    assert (row["words"], row["root"], row["size"], row["weight"] > 0) == (("Who",), "WHNP", 2, True)
    assert "(WHNP (WP))" in set(table["fragment"])
    assert table.groupby("class")["weight"].apply(lambda w: w.abs().is_monotonic_decreasing).all()


def test_split_trains_no_model_for_a_class_that_a_part_lacks(questions):
    trees, labels = [*questions.trees, *["(X (Y z) (Y z) (Y z))"] * 2], [*questions.labels, "rare", "rare"]
    model = FragmentClassifier(splits=4).fit(trees, labels)
    assert model.strategy_ == "split"
    assert model.retained_norm_["rare"] > 0.5
    assert model.predict(trees[-1:])[0] == "rare"


def test_nothing_frequent_enough_to_mine_still_predicts():
    model = FragmentClassifier(min_frequency=99).fit(["(a b)", "(a c)", "(a d)"], ["x", "x", "y"])
    assert model.fragments_.empty
    assert list(model.predict(["(a b)"])) == ["x"]


@both
@pytest.mark.parametrize(
    ("options", "labels", "message"),
    [
        ({}, ["x", "x"], "only one class, x"),
        ({}, ["x"], "2 trees but 1 labels"),
        ({}, ["x", None], "tree 2 has no label"),
        ({"C": -1}, ["x", "y"], "C must be a number above 0"),
        ({"lam": 1.5}, ["x", "y"], "lam must be"),
        ({"j": {"z": 2}}, ["x", "y"], "z, which is not a class"),
        ({"n_jobs": 0}, ["x", "y"], "n_jobs"),
    ],
)
def test_bad_input(estimator, options, labels, message):
    with pytest.raises(tkcore.InputError, match=message):
        estimator(**options).fit(["(a b)", "(a c)"], labels)


def test_a_second_process_runs_from_the_cache_without_compiling():
    script = """
from numba.core import event
from tkcore.studies.warmup import is_compiled, warm_up
assert is_compiled()
with event.install_recorder("numba:compile") as recorder:
    warm_up()
assert not recorder.buffer, recorder.buffer[0][1].data

from tests.analysis.corpora import genres
from tkcore import Study
from tkcore.common.jit import COMPILED
warmed = [len(each.signatures) for each in COMPILED]
assert len(Study(genres()).findings())
assert [each.__name__ for each, count in zip(COMPILED, warmed) if len(each.signatures) > count] == []
"""
    warm_up()
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(__file__).parents[2])
