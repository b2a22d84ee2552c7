import numpy as np
import pytest

import tkcore
from tkcore.formats.brackets.svmlight import parse_example
from tkcore.formats.files.sources import Upload
from tkcore.learning.imported import load_svmlight_model

FLAGS = {"-L": "0.5", "-C": "T", "-F": "1", "-M": "0.4", "-N": "3", "-W": "S"}
SUPPORT = ["(S (N cats) (V nap))", "(S (N dogs) (V nap))"]


def model_file(**changes):
    flags = FLAGS | {f"-{flag}": value for flag, value in changes.items()}
    lines = [
        "SVM-light Version V5.01-TK-1.5",
        "5 # kernel type",
        *(f"{value} # kernel parameter {flag} " for flag, value in flags.items()),
        "3 # number of support vectors plus 1",
        "0.25 # threshold b, each following line is a SV (starting with alpha*y)",
        f"2 |BT| {SUPPORT[0]} |ET|",
        f"-2 |BT| {SUPPORT[1]} |ET|",
    ]
    return "\r\n".join(lines).encode()


def test_scores_and_fragments_come_from_the_files_own_settings():
    model, trees = load_svmlight_model(Upload("m", model_file())), ["(S (N cats) (V run))"]
    np.testing.assert_allclose(
        model.decision_function(trees), tkcore.gram(trees, SUPPORT, lam=0.5) @ [2, -2] - 0.25
    )
    assert set(model.fragments(L=1, min_frequency=1)["fragment"]) == {"(N cats)", "(N dogs)"}
    assert model.norm_curve(min_frequency=1)["retained_norm"].iloc[-1] == pytest.approx(1)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (model_file(C="+"), r"m, line 4: -C \+"),
        (model_file(F="6"), "line 5: -F 6"),
        (model_file(W="A"), "-W A"),
        (model_file(L="7"), "line 3: -L"),
        (model_file(L="x"), "line 3: 'x' is not a number"),
        (model_file().rsplit(b"\r\n", 1)[0], "cut short"),
        (model_file()[:-12], "line 12: .*cut short"),
        (model_file()[:60], "header has no line"),
        (b"(S (N cats))", "not an SVM-Light-TK model"),
    ],
)
def test_refusals_name_the_cause(data, message):
    with pytest.raises(tkcore.InputError, match=message):
        load_svmlight_model(Upload("m", data))


@pytest.mark.parametrize("name", ["sst_hum", "sst_hum_j3"])
def test_decision_values_equal_the_peers(corpora, name):
    folder = corpora / "golden"
    model = load_svmlight_model(folder / f"{name}.model")
    trees = [parse_example(line)[1][0] for line in (folder / "sst_hum.test").read_text().splitlines()]
    np.testing.assert_allclose(model.decision_function(trees), np.loadtxt(folder / f"{name}.pred"), atol=1e-6)
