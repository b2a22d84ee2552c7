"""A mistyped number, a number that is no date, and a slope that its own numbers picked out."""

import pytest

import tkcore
from tests.labels.test_units import read_table
from tests.numbers.texts import dated_study
from tkcore.reading.options import ReadOptions
from tkcore.reading.suggestions import survey

YEARS = [1410, 1475, 1530, 1601, 1613, 1680]


@pytest.mark.parametrize(("usual", "odd"), [(YEARS, 16130), (YEARS, 161), ([18, 25, 31, 44, 60], 999)])
def test_a_far_off_number_is_refused_with_its_place(tmp_path, usual, odd):
    rows = [(number, "ab"[place % 2]) for place, number in enumerate([*usual, odd])]
    message = f"line {len(rows) + 1}.* is {odd} here, but runs from {usual[0]} to {usual[-1]}"
    with pytest.raises(tkcore.InputError, match=message):
        read_table(tmp_path, ["n", "genre"], rows, numeric=True)
    with pytest.raises(tkcore.InputError, match=message):
        tkcore.Corpus(tmp_path).trend("N < owls", "n")
    kept = read_table(tmp_path, ["n", "genre"], rows, numeric=True, where={"n": (usual[0], usual[-1])})
    assert kept.labels == usual


@pytest.mark.parametrize("numbers", [[1150, 1990, 1995, 2000, 2005], [1, 2, 3, 5, 8, 40], [1, 2, 500, 600]])
def test_numbers_that_are_only_far_apart_are_read(tmp_path, numbers):
    assert read_table(tmp_path, ["n"], zip(numbers), numeric=True).labels == numbers


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        (["line", "born", "written"], "written"),
        (["no", "author", "letter"], "letter.2"),
        (["sent_no", "year_of_birth", "remark"], None),
    ],
)
def test_the_likeliest_number_is_the_texts_date(tmp_path, header, expected):
    def cell(key, n):
        year = {"written": 1630 + 2 * n, "letter": f"L{n}x:{1630 + 2 * n}", "remark": "none"}
        return year.get(key, f"W{n % 5}x:{1500 + n % 5 * 25}" if key == "author" else 1500 + n % 5 * 25)

    bank = read_table(
        tmp_path, header, [(1001 + n, *(cell(key, n) for key in header[1:])) for n in range(20)]
    )
    corpus = tkcore.Corpus(tmp_path)
    assert survey(corpus, bank.options.sources[0], ReadOptions()).number == expected
    if expected:
        assert corpus.trend("N < owls").scale.key == expected


def test_a_findings_interval_reaches_further_towards_zero_than_a_querys():
    study = dated_study()
    found, asked = study.trend("(R then)"), study.trend("R < then")
    assert found.slope == pytest.approx(asked.slope)
    assert found.interval[0] == pytest.approx(asked.interval[0])
    assert found.interval[1] > asked.interval[1]
    assert "allows for that" in found.summary
    assert "allows for that" not in asked.summary
