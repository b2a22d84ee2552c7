"""The table of sentences against plain lists of them."""

import pickle
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.strategies import annotated_sentences
from tkcore.trees import table as table_module
from tkcore.trees.columns import Column, distinct
from tkcore.trees.sentence import Sentence
from tkcore.trees.table import Sentences

corpora = st.lists(annotated_sentences(), max_size=5)


@given(corpora, corpora, st.data())
def test_sentences_come_back_as_they_went_in(first, second, data):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(table_module, "BATCH", 2)
        table = Sentences.of(first)
        assert list(table) == [table[row] for row in range(len(first))] == first
        rows = data.draw(st.lists(st.sampled_from(range(len(first))), max_size=6)) if first else []
        chosen = [first[row] for row in rows]
        assert list(table.take(rows)) == list(table.at(rows)) == chosen
        assert [each.row for each in table.at(rows)] == rows
        assert list(Sentences.joined([table.take(rows)[::-1], Sentences.of(second)])) == chosen[::-1] + second
    for back, sentence in zip(pickle.loads(pickle.dumps(table)), first, strict=True):
        assert (list(back.metadata), list(back.trees)) == (list(sentence.metadata), list(sentence.trees))


@given(corpora)
def test_columns_say_what_the_sentences_say(sentences):
    table, sentences = Sentences.of(sentences)[1:], sentences[1:]
    assert table.metadata_keys() == list(dict.fromkeys(key for each in sentences for key in each.metadata))
    values = [each.metadata.get("a") or each.metadata.get("b", "") for each in sentences]
    assert table.metadata_column("a", "b").tolist() == values
    assert table.has_tree("a").tolist() == ["a" in each.trees for each in sentences]
    assert table.has("frames") == any(each.frames for each in sentences)
    assert list(table.only("words")) == [replace(each, metadata={}, trees={}) for each in sentences]


def test_a_table_cannot_be_changed_through_its_sentences():
    table = Sentences.of([Sentence("a", 1, metadata={"genre": "news"})])
    table[0].metadata["genre"] = "blog"
    assert table[0].metadata == {"genre": "news"}
    with pytest.raises(ValueError, match="read-only"):
        table.entries["line"][0] = 2


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 9999])] * 6), max_size=12), st.integers(1, 6))
def test_distinct_combinations_even_where_their_number_would_overflow(rows, width):
    texts = np.arange(10_000).astype(object)
    columns = [Column(texts, np.array([row[at] for row in rows], np.uint16)) for at in range(width)]
    assert distinct(*columns) == Counter(row[:width] for row in rows)
