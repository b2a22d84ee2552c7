import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests import naive
from tests.strategies import forests, trees
from tkcore import InputError, Tree
from tkcore.trees.brackets import safe_label
from tkcore.trees.forest import pack


@given(trees(), st.lists(st.text("ab\\() \u00a0\n字", max_size=3), min_size=9, max_size=9))
def test_any_labels_survive_writing_parsing_and_packing(text, words):
    parents = Tree(text).nodes().parents
    labels = [safe_label(word) for word in words[: len(parents)]]
    tree = Tree.from_nodes(labels, parents)
    assert Tree(str(tree)).nodes() == (labels, parents)
    forest = pack([tree])
    assert [forest.labels[number] for number in forest.nodes.label] == labels


@given(forests())
def test_the_dag_stores_each_distinct_subtree_once(texts):
    subtrees = [node for text in texts for node in naive.nodes(naive.parse(text))]
    numbers = pack(texts).dag.subtree.tolist()
    assert len(set(zip(subtrees, numbers, strict=True))) == len(set(subtrees)) == len(set(numbers))


@given(st.text("()( ab\\", min_size=1, max_size=10))
def test_the_compiled_tokeniser_accepts_what_tree_accepts(text):
    try:
        expected = Tree(text).nodes().labels
    except InputError:
        with pytest.raises(InputError):
            pack([text])
    else:
        forest = pack([text])
        assert [forest.labels[number] for number in forest.nodes.label] == expected


def test_two_labels_with_one_hash_stay_apart():
    labels = ["S", ",2,@,2,", "-,;,;,-"]
    forest = pack([f"({' '.join(labels + labels[1:])})"])
    assert (forest.labels, forest.nodes.label.tolist()) == (labels, [0, 1, 2, 1, 2])
