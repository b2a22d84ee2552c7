"""Studies saved by released versions open whole. These files are never made again."""

import json
from pathlib import Path

import pandas as pd
import pytest

import tkcore
from tkcore.server.shelf import Shelf
from tkcore.studies.storage.archive import VERSION, open_archive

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


KINDS = json.loads((RELEASED / "version-1-kinds.json").read_text("utf-8"))


def assert_as_released(study, kind):
    expected = KINDS[kind]
    label, fragment, tree = expected["note"]
    data = RELEASED / ("kinds.gold_conll" if kind == "roles" else "kinds.tsv")
    assert (study.scores, study.split, study.warnings) == tuple(
        expected[key] for key in ("scores", "split", "warnings")
    )
    assert len(study.fragments) == expected["fragments"]
    assert study.annotations == {(label, fragment, tree): (True, "kept")}
    assert " ".join(study.predict(data)["class"]) == expected["predictions"]
    ranking = study.ranking(label, 4)[["fragment", "tree", "weight", "mark", "p"]]
    assert ranking.to_numpy().tolist() == [pytest.approx(row) for row in expected["ranking"]]
    assert (
        study.concordance(fragment, tree=tree).head(2)[list(expected["lines"])].to_dict("list")
        == expected["lines"]
    )
    assert (study.sweep and study.sweep.overall["development"].tolist()) == expected["development"]
    assert len(study.with_L(5).fragments) == expected["fragments_at_5"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_version_1_opens_and_survives_saving_and_renaming(kind, tmp_path):
    released = RELEASED / f"version-1-{kind}.study"
    study = tkcore.load_study(released)
    assert_as_released(study, kind)

    tkcore.save_study(study, tmp_path / "saved.study")
    assert_as_released(tkcore.load_study(tmp_path / "saved.study"), kind)

    shelf = Shelf(tmp_path / "shelf")
    study_id = shelf.import_file(released.name, released.read_bytes())
    assert shelf.listings()[0].summary.settings == study.settings
    shelf.rename(study_id, "Renamed")
    with open_archive(shelf.export(study_id)) as archive:
        assert archive.version == VERSION
    assert shelf.open(study_id).name == "Renamed"
    assert_as_released(shelf.open(study_id), kind)


def test_a_later_fold_of_version_1_gets_its_model_back():
    evidence = tkcore.load_study(RELEASED / "version-1-folds.study").evidence
    last = evidence.held_out_predictions().tail(12)
    assert [evidence.explain(position).predicted for position in last["position"]] == last[
        "predicted"
    ].tolist()


def test_version_1_offers_what_it_kept_as_metadata():
    metadata = tkcore.load_study(RELEASED / "version-1-parts.study").metadata
    assert (set(metadata["file"]), metadata["document"].nunique()) == ({"kinds"}, 9)


SECOND = json.loads((RELEASED / "version-2.json").read_text("utf-8"))


def as_seen(study, kind):
    """What a user would notice if it changed. The fixture's figures were written from this."""
    findings = study.findings()
    predicted = study.predict(RELEASED / "version-2.tsv", by_document=kind == "number").iloc[:, -1]
    return {
        "scores": study.scores["lopt"],
        "metadata": study.metadata.iloc[-1].to_dict(),
        "notes": [[*subject, *note] for subject, note in study.annotations.items()],
        "findings": (findings["class"] + " " + findings["fragment"]).tolist(),
        "predicted": predicted.tolist(),
        "matches": len(study.concordance("OB $+ V", query=True)),
        "fragments_at_3": len(study.with_L(3).fragments),
    }


@pytest.mark.parametrize("kind", SECOND)
def test_version_2_opens_and_survives_saving(kind, tmp_path):
    study = tkcore.load_study(RELEASED / f"version-2-{kind}.study")
    tkcore.save_study(study, tmp_path / "again.study")
    for each in (study, tkcore.load_study(tmp_path / "again.study")):
        for name, value in as_seen(each, kind).items():
            expected = SECOND[kind][name]
            assert value == (expected if name == "notes" else pytest.approx(expected)), name
