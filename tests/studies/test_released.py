"""Studies saved by released versions open whole. These files are never made again."""

import json
from pathlib import Path

import pandas as pd
import pytest

import tkcore

RELEASED = Path(__file__).with_name("released")


def test_version_1():
    study = tkcore.load_study(RELEASED / "version-1.study")
    expected = json.loads((RELEASED / "version-1.json").read_text("utf-8"))
    assert (study.name, study.scores) == ("Questions", expected["scores"])
    assert study.annotations == {("LOC", "(WRB Where)", 0): (True, "asks for a place")}
    assert study.sweep.overall["development"].tolist() == expected["development"]
    assert study.fragments["class"].value_counts().to_dict() == expected["counts"]
    heaviest = pd.DataFrame(expected["heaviest"])
    found = study.fragments.groupby("class").head(3)[heaviest.columns].reset_index(drop=True)
    pd.testing.assert_frame_equal(found, heaviest, check_dtype=False)
    assert study.predict(RELEASED / "version-1.tsv")["class"].tolist() == expected["predictions"]
    assert set(study.concordance("(WRB Where)")["match"]) == {"Where"}

    # The stored kernel SVMs must still mine as they did.
    mined_again = study.with_L(3).fragments.groupby("class")["weight"].first()
    assert mined_again.tolist() == pytest.approx(heaviest.groupby("class")["weight"].first().tolist())
