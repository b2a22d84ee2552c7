"""Lists that a study keeps are those that would be worked out afresh."""

import json
from dataclasses import replace

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

import tkcore
from tests.analysis.corpora import genres
from tkcore.analysis import ahead
from tkcore.analysis.findings import findings
from tkcore.learning.folds import Evaluation
from tkcore.learning.listing import mined_list
from tkcore.learning.listing.ranking import RankingOptions
from tkcore.learning.settings import Settings
from tkcore.patterns.pattern import published
from tkcore.studies.storage import evidence as storage
from tkcore.studies.storage.archive import encode, open_archive, write_archive
from tkcore.studies.storage.study_file import load_for_listing
from tkcore.studies.study import Study
from tkcore.studies.training import Training

LISTS = "lists.json.gz"


def numbered_bank():
    bank = genres(7, 7)
    years = [
        1500.0 + 100 * (label == "news") + int(group.partition("-")[2])
        for label, group in zip(bank.labels, bank.groups, strict=True)
    ]
    return replace(bank, labels=years, options=replace(bank.options, numeric=True))


BANKS = {
    "documents": lambda: genres(8, 8),
    "sentences": lambda: replace(genres(4, 4), groups=None),
    "numbers": numbered_bank,
}


@pytest.fixture(scope="module")
def trained(request, tmp_path_factory):
    """The file of a study with its lists."""
    bank, early = BANKS[getattr(request, "param", "documents")](), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ahead, "MANY_TREES", 0)
        patch.setattr(ahead, "MANY_FRAGMENTS", 0)
        training = Training("Kept", bank, None, Settings.of(bank), Evaluation())
        study = training.run(n_jobs=1, with_lists=True, on_findings=early.append)
    assert early[0].findings is study.evidence.findings
    assert early[0].experiment.shown.model is None
    path = tmp_path_factory.mktemp("lists") / "kept.study"
    tkcore.save_study(study, path)
    return path


def afresh(study):
    return Study(study.name, study.experiment)


def assert_same_findings(study, fresh, **options):
    kept, wanted = (each.findings(top=None, **options) for each in (study, fresh))
    assert_frame_equal(kept, wanted, check_exact=True)
    assert kept.attrs == wanted.attrs


def rewritten(path, change, target):
    with open_archive(path) as archive:
        members = {name: archive.raw(name) for name in archive.names}
        lists = json.loads(change(json.dumps(archive.value(LISTS))))
    with target.open("wb") as file:
        write_archive(file, members | {LISTS: encode(LISTS, lists)})
    return target


@pytest.mark.parametrize("trained", BANKS, indirect=True)
def test_kept_lists_equal_fresh_ones_and_take_no_test(trained, monkeypatch):
    study = tkcore.load_study(trained)
    fresh = afresh(study)
    sides = [{"against": against, "words": words} for against in (False, True) for words in (False, True)]
    for options in sides:
        fresh.findings(top=None, **options)
    whole = {
        (label, against): fresh.evidence.ranking(label, RankingOptions(against))
        for label in study.classes
        for against in (False, True)
    }
    monkeypatch.delattr(findings, "find_candidates")
    monkeypatch.delattr(mined_list, "rank")
    for options in sides:
        assert_same_findings(study, fresh, **options)
    for (label, against), ranking in whole.items():
        for top in (2, 24):
            wanted = published(ranking.top(top)).reset_index(drop=True)
            assert_frame_equal(study.ranking(label, top, against=against), wanted, check_exact=True)
        assert study.evidence.known.heads[label, against][1:] == (ranking.hidden, tuple(ranking.notes))
    assert study.evidence.findings.design() == fresh.evidence.findings.design()


def test_another_control_another_L_and_a_longer_list_are_worked_out(trained):
    study = tkcore.load_study(trained)
    assert_same_findings(study, afresh(study), control=())
    assert_frame_equal(study.ranking("guide", 40), afresh(study).ranking("guide", 40))
    other = study.with_L(2)
    fresh = afresh(other)
    assert_same_findings(other, fresh)
    assert_frame_equal(other.ranking("guide"), fresh.ranking("guide"))
    mined = study.evidence.leading(8, "length", mined=True)
    assert_frame_equal(other.evidence.cards.describe(mined), fresh.evidence.cards.describe(mined))


def test_a_listing_reads_the_sentences_only_if_it_needs_them(trained, tmp_path):
    path, whole = tmp_path / "copy.study", tkcore.load_study(trained)
    path.write_bytes(trained.read_bytes())
    used, unused = load_for_listing(path), load_for_listing(path)
    assert (used.bank.sentences, used.bank.contexts[:3]) == (whole.bank.sentences, whole.bank.contexts[:3])
    tkcore.save_study(whole.with_L(2), path, overwrite=True)
    assert_same_findings(unused, whole)
    assert_frame_equal(unused.ranking("guide"), whole.ranking("guide"))
    with pytest.raises(tkcore.InputError, match="replaced"):
        unused.findings(control=())


def test_lists_from_other_code_are_ignored(trained, monkeypatch):
    monkeypatch.setattr(storage, "CODE", "a later method")
    assert not tkcore.load_study(trained).evidence.known.cards


@pytest.mark.parametrize(
    ("old", "new"), [("false", '"no"'), (')", 0]', ')", 7]'), ("[true, ", "["), ('"known"', '"other"')]
)
def test_malformed_lists_are_refused(trained, tmp_path, old, new):
    path = rewritten(trained, lambda text: text.replace(old, new), tmp_path / "odd.study")
    with pytest.raises(tkcore.InputError, match="damaged"):
        tkcore.load_study(path)


def test_a_small_study_is_saved_without_lists(tmp_path):
    bank = genres(4, 4).take(np.arange(0, 120, 2))
    study = Training("Small", bank, None, Settings(), Evaluation()).run(with_lists=True)
    tkcore.save_study(study, tmp_path / "small.study")
    with open_archive(tmp_path / "small.study") as archive:
        assert LISTS not in archive.names
