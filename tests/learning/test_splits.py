from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tkcore.labels.outcomes import Classes
from tkcore.learning.folds import (
    Evaluation,
    cross_validate,
    evaluation_folds,
    hold_out,
    keep_together,
    stratified_parts,
)

rows = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=2, max_size=60)


@given(rows, st.integers(0, 9))
def test_no_fold_parts_a_bundle(rows, seed):
    y, bundles = np.array(rows).T
    for train, test in hold_out(y, bundles, 0.3, seed) + cross_validate(y, bundles, 4, seed):
        assert sorted([*train, *test]) == list(range(len(y)))
        assert len(train)
        assert not set(bundles[train]) & set(bundles[test])


@given(st.lists(st.integers(0, 3), min_size=10, max_size=80), st.integers(1, 5))
def test_parts_share_out_every_class_evenly(labels, count):
    y = np.array(labels)
    parts = stratified_parts(y, count, seed=0)
    assert sorted(np.concatenate(parts)) == list(range(len(y)))
    assert np.ptp([np.bincount(y[part], minlength=4) for part in parts], axis=0).max() <= 1


def test_a_class_with_one_document_falls_back_to_stretches_with_a_warning(questions):
    y = np.repeat([0, 1], 40)
    groups = [f"a{place // 10}" for place in range(40)] + ["b"] * 40
    bank = replace(questions.take(range(80)), groups=groups, labels=["many"] * 40 + ["single"] * 40)
    bundles = keep_together(bank, Classes(("many", "single")), Evaluation(by_document=True))
    [(train, test)], description = evaluation_folds(y, bundles, Evaluation(), seed=0)
    stretch = test[y[test] == 1]
    assert len(test) - len(stretch) == 10
    assert 5 <= len(stretch) == np.ptp(stretch) + 1 <= 15
    assert {groups[place] for place in train} & {groups[place] for place in test} == {"b"}
    assert "split by document (by stretch of text for classes with one document)" in description
    assert "Only one document for single" in bundles.warnings[0]
