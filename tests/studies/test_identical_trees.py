"""More of the same tree would not help, so the advice is not to add trees."""

import pytest

import tkcore
from tkcore.formats.files.sources import Upload


@pytest.mark.parametrize("document", [None, "author"])
def test_identical_trees_are_named_as_the_cause(document):
    rows = [f"{'ab'[at % 2]},n{at % 20},(S (NP (N owls)) (VP (V nap)))" for at in range(2000)]
    table = Upload("same.csv", "\n".join(["class,author,tree", *rows]).encode())
    study = tkcore.train(tkcore.read(table, label="class", document=document))
    said = " ".join([*study.warnings, *study.findings().attrs["notes"]["a"]])
    assert "1,999 of the 2,000 trees look the same as another" in said
    assert "no difference between the classes" in said
    assert "add trees" not in said.lower()
