from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import tkcore
from tests.analysis.corpora import bank_of
from tkcore.common.errors import BudgetError
from tkcore.common.progress import Cancelled, Progress
from tkcore.common.runner import Runner
from tkcore.labels.outcomes import Classes
from tkcore.learning.experiments.linearising import at_L
from tkcore.learning.experiments.miner_comparison import compare_miners
from tkcore.learning.experiments.running import run_experiment
from tkcore.learning.experiments.scores import score
from tkcore.learning.experiments.sweep import run_sweep
from tkcore.learning.folds import Evaluation
from tkcore.learning.listing.explanation import explain, held_out_predictions
from tkcore.learning.settings import Settings
from tkcore.learning.svm import kernel_svm, plan


def test_scores_equal_scikit_learns():
    random = np.random.default_rng(0)
    truth, said = random.choice(list("abcx"), 200).tolist(), random.choice(list("abcd"), 200).tolist()
    scores = score(truth, said, Classes.of("abcde", background="a"))
    assert scores.accuracy == metrics.accuracy_score(truth, said)
    assert scores.macro_f1 == pytest.approx(metrics.f1_score(truth, said, average="macro"))
    assert scores.micro_f1 == pytest.approx(
        metrics.f1_score(truth, said, labels=list("bcdx"), average="micro")
    )
    labels = list("abcdex")
    expected = metrics.precision_recall_fscore_support(truth, said, labels=labels, zero_division=0)
    np.testing.assert_allclose(scores.per_class.T, expected)
    np.testing.assert_array_equal(scores.confusion, metrics.confusion_matrix(truth, said, labels=labels))


def test_the_experiment_is_the_estimators_on_its_split(experiment):
    train, test = experiment.bank.take(experiment.shown.train), experiment.bank.take(experiment.shown.test)
    models = {
        "kernel": tkcore.TreeKernelSVC(),
        "mlin": tkcore.FragmentClassifier(architecture="mlin"),
        "lopt": tkcore.FragmentClassifier(),
    }
    for name, model in models.items():
        assert list(model.fit(train.trees, train.labels).predict(test.trees)) == experiment.predictions[name]
    assert experiment.predict(test) == experiment.predictions["lopt"]
    assert experiment.scores["bow"].accuracy > 0.5


def test_cross_validation_tests_every_tree_once_with_one_matrix(questions, monkeypatch):
    matrices = []
    original = kernel_svm.KernelRows
    monkeypatch.setattr(kernel_svm, "KernelRows", lambda *given: matrices.append(1) or original(*given))
    experiment = run_experiment(questions, Settings(), Evaluation("cv", folds=3))
    assert sorted(experiment.evaluated) == list(range(len(questions)))
    assert len(matrices) == 1
    train, test = (questions.take(side) for side in (experiment.folds[2].train, experiment.folds[2].test))
    alone = tkcore.TreeKernelSVC().fit(train.trees, train.labels).predict(test.trees)
    assert np.mean(alone == experiment.predictions["kernel"][-len(test) :]) > 0.98


def test_each_tree_is_explained_by_the_model_of_its_own_fold(questions):
    model = tkcore.train(questions.take(range(200)), folds=3, L=5).model
    held_out = held_out_predictions(model)
    assert sorted(held_out["position"]) == list(range(200))
    explained = [explain(model, position).predicted for position in held_out["position"][::5]]
    assert explained == held_out["predicted"][::5].tolist() != held_out["true"][::5].tolist()


def test_the_margin_bound_is_the_lemmas_and_closes_as_every_fragment_is_kept():
    shapes = [("NN", "VB"), ("NN", "VBD"), ("NNS", "VB"), ("PRP", "VBZ"), ("PRP", "MD"), ("NNP", "MD")]
    trees = [f"(S (NP ({noun} w{n % 3})) (VP ({verb} v{n % 2})))" for n in range(4) for noun, verb in shapes]
    bank = bank_of(trees, [label for _ in range(4) for label in "aaabbb"])
    experiment = run_experiment(bank, Settings(C=1000, min_frequency=1), test=bank)
    points = run_sweep(experiment, [2, 20, 1e9], Runner()).points.query("`class` == 'a'")

    [svm] = experiment.shown.svms
    gram = tkcore.gram([trees[position] for position in svm.support])
    norm = np.sqrt(svm.coefficients[0] @ gram @ svm.coefficients[0])
    lost = np.sqrt(1 - points["retained_norm"] ** 2)
    np.testing.assert_allclose(points["margin_bound"], points["kernel_margin_min"] - lost * norm, atol=1e-3)
    slack = (points["mlin_margin_min"] - points["margin_bound"]).tolist()
    assert slack[0] > slack[1] > slack[2] > -1e-6
    assert slack[2] < 0.01 < points["margin_bound"].iloc[-1]


@pytest.mark.parametrize(
    "settings", [Settings(), Settings.of(None, kernel="pt", miner="greedy"), Settings(splits=2)]
)
def test_the_sweep_equals_mining_at_each_L(questions, settings):
    experiment = run_experiment(questions, settings)
    sweep = run_sweep(experiment, [2, 8, 20], Runner())
    other, points = at_L(experiment, 8), sweep.points.query("L == 8").set_index("class")
    assert points["fragments"].to_dict() == other.fragments["class"].value_counts().to_dict()
    assert points["retained_norm"].to_dict() == pytest.approx(other.retained_norm)
    assert (points["norm_lower"] <= points["retained_norm"]).all()
    overall = sweep.overall.set_index("L").loc[8]
    assert set(other.scores) == (
        {"lopt", "bow"} if settings.splits > 1 else {"kernel", "mlin", "lopt", "bow"}
    )
    for name in set(other.scores) - {"bow"}:
        assert overall[name] == pytest.approx(other.scores[name].accuracy, abs=0.007)
    largest = sweep.by_size.groupby("class")["retained_norm"].last()
    np.testing.assert_allclose(largest, sweep.points.query("L == 20")["retained_norm"])


def test_no_choice_depends_on_the_test_labels(questions):
    train, test = questions.take(range(300)), questions.take(range(300, 400))
    outcomes = []
    for labels in (test.labels, test.labels[::-1]):
        experiment = run_experiment(train, Settings(), test=replace(test, labels=labels), tune=True)
        outcomes.append((experiment, run_sweep(experiment, [2, 5, 25], Runner())))
    (first, first_sweep), (second, second_sweep) = outcomes
    assert first.scores["lopt"].accuracy > second.scores["lopt"].accuracy
    assert first.settings == second.settings
    assert first.tuning.set_index("class")["L"].to_dict() == first.settings.L
    assert first.tuning["linear_j"].nunique() > 1
    pd.testing.assert_series_equal(first_sweep.overall["development"], second_sweep.overall["development"])
    assert (first_sweep.best_L, first_sweep.automatic_L) == (second_sweep.best_L, second_sweep.automatic_L)


def test_miner_comparison(experiment):
    summary, missed = compare_miners(experiment, ["exact", "greedy", "number"], Runner())
    found = summary.set_index("miner")["fragments"]
    assert found["exact"] == len(experiment.fragments)
    assert len(missed) == found["exact"] - found["greedy"] > 0


def test_progress_rises_to_the_end_and_cancelling_stops_it(questions):
    heard = []
    run_experiment(
        questions, Settings(), runner=Runner.of(Progress(lambda stage, share: heard.append(share)))
    )
    assert heard[-1] == 1
    assert (np.diff(heard) > -1e-9).all()
    progress = Progress(lambda stage, share: "Mining" in stage and progress.cancel())
    with pytest.raises(Cancelled):
        run_experiment(questions, Settings(), runner=Runner.of(progress))


def test_a_tiny_class_is_warned_of_and_stops_nothing(questions):
    study = tkcore.train(replace(questions, labels=["odd", *questions.labels[1:]]))
    experiment = study.model
    assert any("odd (1)" in warning for warning in study.warnings)
    assert 0 in experiment.shown.train
    assert experiment.scores["lopt"].accuracy > 0.6


def test_too_little_memory_is_refused_with_a_setting_that_fits(questions, monkeypatch):
    monkeypatch.setattr(plan, "KERNEL_MEMORY", 16_000)
    with pytest.raises(BudgetError, match="splits"):
        run_experiment(questions, Settings())
    suggested = plan.estimate(questions, Settings()).suggested_splits
    assert plan.estimate(questions, Settings(splits=suggested)).fits
    monkeypatch.setattr(plan, "available_memory", lambda: 1_000_000)
    assert "keep at most" in plan.estimate(questions, Settings(splits=suggested)).refusal
