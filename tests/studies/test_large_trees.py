"""Kernels that are degenerate on large trees, and trees that are too large for a kernel."""

import numpy as np
import pytest

import tkcore
from tests.kernels.large import HUGE, bank_of, documents, sentences_and_one_huge_tree
from tkcore.cli.main import main
from tkcore.kernels import cohorts
from tkcore.kernels.degeneracy import degeneracies
from tkcore.kernels.oversized import oversized_trees
from tkcore.kernels.parsing import parse_kernel
from tkcore.learning.settings import Settings
from tkcore.studies.report.page import write_report
from tkcore.trees.example import Examples


@pytest.mark.parametrize(("kernel", "given"), [("sst", {}), ("lot", {"mu": 0.9})])
def test_the_setting_that_is_offered_makes_the_trees_alike(kernel, given):
    trees = [tree for _, tree in documents()]
    [found] = degeneracies(parse_kernel(kernel, **given), Examples.of(trees))
    before, after = (
        tkcore.gram(trees, kernel=kernel, **decay) for decay in (given, {found.parameter: found.value})
    )
    assert np.median(before) < 1e-3 < 0.05 < np.median(after)
    assert not degeneracies(parse_kernel(kernel, **{found.parameter: found.value}), Examples.of(trees))


def test_the_study_and_its_report_warn_of_a_degenerate_kernel():
    study = tkcore.train(bank_of(documents()))
    [warning] = [each for each in study.warnings if "like nothing but itself" in each]
    assert warning in write_report(study)


def test_small_trees_that_share_nothing_are_not_blamed_on_the_decay():
    assert not degeneracies(parse_kernel("sst"), Examples.of([f"(A{n} w{n})" for n in range(20)]))


@pytest.mark.parametrize(
    "name", ["qc/qc_test.tsv", "gum/const/GUM_academic_*", "ud_ewt/*dev*", "icepahc/17*"]
)
def test_sentences_are_not_degenerate(corpora, name):
    bank = tkcore.read(sorted(corpora.glob(name))[:2])
    assert not degeneracies(Settings.of(bank).kernel, Examples.of(bank.trees))


def test_a_tree_that_overflows_is_named_and_can_be_skipped(tmp_path, capsys):
    bank = bank_of(sentences_and_one_huge_tree())
    with pytest.raises(tkcore.InputError, match=r"trees\.tsv, line 26: this tree is too large"):
        tkcore.train(bank)
    study = tkcore.train(bank, bank_of([("x", HUGE), ("y", "(S (A y))")]), skip_large_trees=True)
    assert (len(study.bank), len(study.model.bank)) == (27, 25)
    skipped = [each for each in study.warnings if "too large" in each]
    assert [each.split(":")[0] for each in skipped] == [f"Skipped trees.tsv, line {line}" for line in (26, 2)]

    file = tmp_path / "trees.tsv"
    file.write_text("label\ttree\n" + "".join(f"{a}\t{b}\n" for a, b in sentences_and_one_huge_tree()))
    command = ["train", str(file), "--out", str(tmp_path / "s.study")]
    assert main(command) != 0
    assert "--skip-large-trees" in capsys.readouterr().err
    assert main([*command, "--skip-large-trees"]) == 0


def test_the_tree_that_would_fill_the_memory_is_the_one_that_the_kernel_refuses(monkeypatch):
    monkeypatch.setattr(cohorts, "available_memory", lambda: 100_000_000)
    trees = ["(S (A a))", f"(S {' '.join(f'(A w{number})' for number in range(4200))})"]
    with pytest.raises(tkcore.InputError, match="memory"):
        tkcore.gram(trees, kernel="pt")
    assert oversized_trees(parse_kernel("pt"), Examples.of(trees)) == {
        1: "its 8,401 nodes take more memory than is free"
    }
