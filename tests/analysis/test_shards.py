"""A large corpus is counted in shards. Here a few hundred sentences pass for one."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal
from scipy import sparse

import tkcore
from tests.analysis.corpora import bank_of, findings_of, genres
from tests.analysis.test_choices import study_of, write
from tkcore.analysis.analysis import Analysis
from tkcore.analysis.findings import candidates as candidates_module
from tkcore.analysis.findings.controls import DEFAULT
from tkcore.analysis.findings.counting import cost, packed
from tkcore.analysis.findings.counting.choices import shares_of
from tkcore.analysis.findings.counting.packed import Packed, Rows
from tkcore.analysis.findings.counting.spool import Spool
from tkcore.common.runner import Runner
from tkcore.patterns import matcher as matcher_module
from tkcore.patterns.choices.choice import Choice
from tkcore.patterns.counting.ids import match_ids
from tkcore.patterns.matcher import Matcher
from tkcore.studies.report.page import write_report


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(matcher_module, "SAMPLE", 300)
    monkeypatch.setattr(matcher_module, "SHARD", 110)
    monkeypatch.setattr(packed, "AT_ONCE", 500)
    return monkeypatch


@settings(max_examples=30)
@given(st.integers(0, 1000), st.lists(st.integers(1, 6), min_size=1, max_size=4))
def test_spooled_columns_come_back_as_they_were(seed, heights):
    random, spool = np.random.default_rng(seed), Spool()
    shards = [random.poisson(random.random(), (height, 5)).astype(np.float32) for height in heights]
    for first, shard in zip(np.cumsum([0, *heights]), shards, strict=False):
        own = Packed.of([sparse.csc_array(shard[:, :2]), sparse.csc_array(shard[:, 2:])])
        spool.add(own._replace(firsts=np.array([first])))
    columns, rows = random.integers(5, size=seed % 7), np.flatnonzero(random.random(sum(heights)) < 0.7)
    found = spool.take(columns).matrix(*Rows.of(rows, sum(heights)))
    assert found.has_canonical_format
    assert np.array_equal(
        spool.examples(3), np.repeat(range(sum(heights)), np.vstack(shards)[:, 3].astype(int))
    )
    assert np.array_equal(found.toarray(), np.vstack(shards)[rows][:, columns])


@pytest.mark.parametrize("kind", ["conllu", "mrg"])
def test_shards_count_what_the_whole_has(kind, tmp_path, small_shards):
    bank = study_of(write(tmp_path, kind)).bank
    analysis = tkcore.Study(bank).analysis
    candidates, choices, counts, sampled = analysis.findings.hypotheses()
    assert len(sampled) == 300 < len(bank)
    assert len(choices) > 10
    sides = [
        Choice(str(each._replace(is_absent=absent))) for absent in (False, True) for each in choices.terms
    ]
    patterns = [*candidates.patterns, *sides]
    stored, sharded = analysis.matcher.columns(patterns), analysis.matcher.presence(patterns)
    roots = analysis.matcher.matches(patterns[3])
    small_shards.undo()
    whole = Matcher(bank)
    expected = whole.presence(patterns).toarray()
    assert np.array_equal(stored.toarray(), expected)
    assert np.array_equal(sharded.toarray(), expected)
    assert np.array_equal(counts.presence(candidates.columns).toarray(), expected[:, : -len(sides)])
    assert np.array_equal(candidates.presence(candidates.columns).toarray(), expected[sampled, : -len(sides)])
    assert np.array_equal(roots.positions, whole.matches(patterns[3]).positions)
    assert np.array_equal(roots.roots, whole.matches(patterns[3]).roots)
    hits, misses = np.split(
        np.array([np.bincount(whole.matches(each).positions, minlength=len(bank)) for each in sides]), 2
    )
    shares = counts.shares(np.arange(len(choices)))
    assert np.array_equal(shares.hits.toarray().T, hits)
    assert np.array_equal(shares.trials.toarray().T[shares.scope], hits + misses)


@pytest.mark.parametrize("groups", [True, False])
def test_findings_do_not_depend_on_the_shards_or_the_threads(groups, small_shards):
    bank, tables = genres(), []
    if not groups:
        bank = replace(bank, groups=None).take(np.random.default_rng(0).permutation(len(bank)))
    for shard, threads in ((110, 1), (250, 3)):
        small_shards.setattr(matcher_module, "SHARD", shard)
        study = tkcore.Study(bank)
        study.analysis.list_all(DEFAULT, Runner(threads))
        tables.append(study.analysis.found(study.classes, DEFAULT, words=True))
    assert_frame_equal(*tables, check_exact=True)
    assert "chosen in a random sample" in " ".join(study.analysis.notes("guide", DEFAULT))
    sampled = len(study.analysis.findings.hypotheses().sampled)
    assert f"chosen in a random sample of {sampled}, and counted in all" in write_report(study)
    small_shards.undo()
    rows = tables[0][tables[0]["class"] == "guide"]
    whole = tkcore.Study(bank).analysis.cards.of([("guide", each) for each in rows["pattern"]], DEFAULT)
    assert [each.trees for each in whole] == rows["trees"].tolist()
    assert "finding" in {each.verdict for each in whole}


def test_the_least_frequency_does_not_rise_as_a_share_of_the_corpus(small_shards):
    small_shards.setattr(candidates_module, "MOST_CANDIDATES", 60)
    small_shards.setattr(matcher_module, "SHARD", 1000)
    random = np.random.default_rng(0)
    texts = [f"(S (A w{a}) (B w{b}) (C w{c}))" for a, b, c in random.zipf(1.4, (4800, 3))]
    shares = [
        findings_of(
            bank_of(texts[:size], ["a", "b"] * (size // 2), list(map(str, range(size))))
        ).candidates.least
        / size
        for size in (300, 4800)
    ]
    assert shares[1] < shares[0]


def test_a_job_that_cannot_fit_is_refused_with_a_sample_that_does(monkeypatch):
    needed = cost.cost(genres()).memory
    monkeypatch.setattr(cost, "available_memory", lambda: needed / 2)
    with pytest.raises(tkcore.InputError, match=r"at most 7 trees a document would fit"):
        tkcore.Study(genres()).findings()
    options = replace(genres().options, max_per_document=7)
    assert len(tkcore.Study(replace(genres(), options=options)).findings())


def test_a_rejected_hit_leaves_its_choice_alone_in_every_shard(tmp_path, small_shards):
    study = study_of(write(tmp_path, "conllu"))
    terms = study.analysis.findings.choices.terms
    choice = Choice(str(terms[1]))
    ids = match_ids(study.analysis.matches(choice), study.bank.ids)[::9]
    analysis = Analysis(study.analysis.parts, rejected={choice: set(ids)})
    _, choices, counts, _ = analysis.findings.hypotheses()
    found = counts.shares(np.arange(len(choices)))
    expected = shares_of(analysis.matcher, [Choice(str(each)) for each in choices.terms])
    assert found.hits[:, [choices.column_of(choice)]].sum() == len(study.analysis.matches(choice)) - len(ids)
    assert (found.hits != expected.hits).nnz == (found.trials[:, found.scope] != expected.trials).nnz == 0
