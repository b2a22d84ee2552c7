"""`tkcore.Corpus`, against counts made from the lines of its file."""

from collections import Counter

import pytest

import tkcore
from tests.trends.texts import OBJECT_FIRST, OV, VERB_FIRST, VO, history, rows, table


@pytest.fixture(scope="module")
def corpus():
    return tkcore.Corpus(table())


def test_a_search_finds_each_line_that_has_the_pattern(corpus):
    lines = [line for line, row in enumerate(rows(), 2) if "(C sem)" in row[-1] and row[0] == "late"]
    with pytest.warns(UserWarning, match="Kept the"):
        assert corpus.search("C < sem", where={"period": "late"})["line"].tolist() == lines


@pytest.mark.parametrize("text", [OBJECT_FIRST, OV])
@pytest.mark.parametrize("keys", [[], ["genre"], ["genre", "period"]])
def test_counts_have_a_row_for_each_combination(corpus, text, keys):
    matches, sentences, words = Counter(), Counter(), Counter()
    for period, *_, genre, tree in rows():
        cell = (genre, period)[: len(keys)]
        matches[cell] += "(VP (NP" in tree
        sentences[cell] += 1
        words[cell] += len(tkcore.Tree(tree).leaves())
    counts = corpus.counts(text, by=keys)[[*keys, "matches", "sentences", "words", "per_1000_words"]]
    assert {tuple(row[:-4]): list(row[-4:]) for row in counts.to_numpy()} == {
        cell: [count, sentences[cell], words[cell], pytest.approx(1000 * count / words[cell])]
        for cell, count in matches.items()
    }


@pytest.mark.parametrize(("text", "rival"), [(OBJECT_FIRST, VERB_FIRST), (OV, VO)])
def test_a_curve_is_that_of_a_study(corpus, text, rival):
    trend = corpus.trend(text, over="year", rival=rival)
    assert Counter(trend.points.set_index("document")["matches"].to_dict()) == Counter(
        row[1] for row in rows() if "(VP (NP" in row[-1]
    )
    assert trend.interval == pytest.approx(history().trend(OV, "year", VO).interval)


def test_it_goes_wherever_paths_go_and_is_read_once(tmp_path):
    file = tmp_path / "texts.tsv"
    file.write_bytes(table().data)
    corpus, bank = tkcore.Corpus(file), tkcore.read(file, label="period")
    file.unlink()
    assert len(corpus) == len(list(corpus)) == len(bank)
    assert corpus[0].line == 2
    assert tkcore.read(corpus, label="period").trees == bank.trees
    assert tkcore.search(corpus, "NEG").equals(tkcore.Corpus(corpus).search("NEG"))
    study = tkcore.train(bank, test=corpus, L=2)
    assert study.predict(corpus)["class"].tolist() == study.model.predictions["lopt"]


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda corpus: corpus.counts("NEG", by="sex"), "no column or metadata key 'sex'"),
        (lambda corpus: corpus.counts("pattern { X [] }"), "constituents"),
        (lambda corpus: corpus.search("NEG", tree="other"), "other"),
        (lambda corpus: corpus.trend("NEG", "year", by="class"), "class"),
        (lambda corpus: corpus.counts("NEG", where={"genre": "poem"}), "poem"),
        (lambda corpus: corpus.search(None), "text"),
    ],
)
def test_mistakes_are_named(corpus, ask, cause):
    with pytest.raises(tkcore.InputError, match=cause):
        ask(corpus)
