import math

import nltk
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tkcore
from tests import naive
from tests.strategies import forests, kernels, trees
from tkcore.kernels import KERNELS


@pytest.mark.parametrize("name", KERNELS)
@given(data=st.data(), first=forests(), second=forests(), normalize=st.booleans())
def test_kernel_is_the_dot_product_of_enumerated_fragments(name, data, first, second, normalize):
    kernel = data.draw(kernels(name))
    options = {
        "kernel": name,
        "lam": kernel.lam,
        "mu": kernel.mu,
        "gaps": kernel.gaps,
        "normalize": normalize,
    }
    vectors = {text: naive.features(text, kernel, normalize) for text in first + second}
    for columns in (second, None):
        expected = [[naive.dot(vectors[x], vectors[y]) for y in columns or first] for x in first]
        np.testing.assert_allclose(tkcore.gram(first, columns, **options), expected, rtol=1e-10)


@pytest.mark.parametrize("name", KERNELS)
def test_many_blocks_and_batches_agree_with_single_pairs(name):
    random = np.random.default_rng(0)
    texts = [f"(r (a w{a}) (b w{b}) (a w{c}))" for a, b, c in random.integers(12, size=(1100, 3))]
    matrix = tkcore.gram(texts, kernel=name)
    np.testing.assert_array_equal(matrix, tkcore.gram(texts, kernel=name, n_jobs=1))
    kernel = tkcore.TreeKernel(name)
    for row, column in random.integers(1100, size=(40, 2)):
        pair = (naive.features(texts[place], kernel, normalize=True) for place in (row, column))
        assert matrix[row, column] == pytest.approx(naive.dot(*pair))


def test_values_do_not_depend_on_the_size_of_the_cache(monkeypatch):
    texts = [f"(r (a w{number % 7}) (b w{number % 11}))" for number in range(300)]
    usual = tkcore.gram(texts)
    monkeypatch.setattr("tkcore.kernels.gram.cache_bytes", lambda: 1)
    np.testing.assert_array_equal(tkcore.gram(texts), usual)


@pytest.mark.parametrize("lam", [0.01, 0.4, 1])
def test_wide_nodes_follow_the_recurrence_for_partial_trees(lam):
    """Too wide to enumerate, and wide enough for the sums to be rescaled on the way."""
    mu, random = 0.5, np.random.default_rng(0)
    rows = [random.choice(list("abc"), width) for width in (45, 30, 1, 38)]
    texts = [f"(r {' '.join(row)})" for row in rows]
    found = tkcore.gram(texts, kernel="pt", lam=lam, mu=mu, normalize=False)
    for first, second in np.ndindex(found.shape):
        leaves = mu * lam**2 * (rows[first][:, None] == rows[second])
        ending = np.zeros(leaves.shape)
        for i, j in np.ndindex(leaves.shape):
            skipped = np.add.outer(np.arange(i)[::-1], np.arange(j)[::-1])
            ending[i, j] = leaves[i, j] * (1 + (ending[:i, :j] * lam**skipped).sum())
        assert found[first, second] == pytest.approx(leaves.sum() + mu * (lam**2 + ending.sum()), rel=1e-12)


@given(trees())
def test_strings_trees_and_nltk_trees_are_the_same(text):
    forms = [text, tkcore.Tree(text), nltk.Tree.fromstring(text), str(tkcore.Tree(text)).replace(" ", "\n\t")]
    np.testing.assert_allclose(tkcore.gram(forms, kernel="pt"), 1)


def test_irregular_brackets_are_read_as_tree_reads_them():
    np.testing.assert_allclose(tkcore.gram([r"( (A \() (B \)))", "(ROOT (A -LRB-) (B -RRB-))"]), 1)
    np.testing.assert_allclose(tkcore.gram([r"(A \)", tkcore.Tree(r"(A \)")]), 1)


def test_a_sum_adds_its_terms():
    pairs = [("(a (b c))", "(x y z)"), ("(a (b d))", None), ("(a (b c) d)", "(x y)")]
    vectors = [{"u": 3, "v": 4}, {"u": 2}, {}]
    examples = [tkcore.Example(*example) for example in zip(pairs, vectors, strict=True)]
    terms = [tkcore.TreeKernel("sst", weight=2), tkcore.TreeKernel("pt", tree=1)]
    trees_part = 2 * tkcore.gram([pair[0] for pair in pairs])
    trees_part[::2, ::2] += tkcore.gram(["(x y z)", "(x y)"], kernel="pt")
    dots = np.array([[1, 0.6, 0], [0.6, 1, 0], [0, 0, 0]])
    for vector, expected in (("linear", dots), ("polynomial", ((1 + dots) / 2) ** 3)):
        kernel = tkcore.KernelSum(terms, vector, vector_weight=0.5)
        np.testing.assert_allclose(tkcore.gram(examples, kernel=kernel), trees_part + 0.5 * expected)


@pytest.mark.parametrize("name", KERNELS)
def test_deep_and_wide_trees(name):
    deep = "(a " * 2000 + "x" + ")" * 2000
    wide = "(r " + " ".join(f"(c{place % 7} w{place})" for place in range(1000)) + ")"
    np.testing.assert_allclose(np.diag(tkcore.gram([deep, wide], kernel=name, lam=0.2, mu=0.1)), 1)


def test_overflow_names_the_tree():
    huge = "(r " + "(a b) " * 1100 + ")"
    with pytest.raises(tkcore.InputError, match=r"tree 2 .* lower λ"):
        tkcore.gram(["(a b)", huge], lam=1)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"X": ["(a b)", "(a (b c)"]}, "tree 2: unbalanced"),
        ({"X": ["(a b)"], "Y": ["(a b))"]}, "tree 1: unbalanced"),
        ({"X": ["(a b) (c d)"]}, "after the end"),
        ({"X": ["just words"]}, "opening bracket"),
        ({"X": [" "]}, "opening bracket"),
        ({"X": [math.nan]}, "is a float"),
        ({"X": "(a b)"}, "list of trees"),
        ({"X": ["(a b)"], "lam": 0}, "lam must be"),
        ({"X": ["(a b)"], "kernel": tkcore.TreeKernel(tree=1)}, "tree=1, counting from 0"),
        ({"X": ["(a b)"], "kernel": "rbf"}, "kernel must be one of"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(tkcore.InputError, match=message):
        tkcore.gram(**arguments)


def test_no_trees():
    assert tkcore.gram([]).shape == (0, 0)
    assert tkcore.gram([], ["(a b)"]).shape == (0, 1)


@pytest.mark.parametrize("peer", ["svmlighttk", "kelp"])
def test_peers_values_where_they_are_right(corpora, peer):
    texts = pd.read_csv(corpora / "golden/trees.tsv", sep="\t", quoting=3)["tree"]
    if peer == "kelp":
        texts = texts.str.replace(r"(LEX|POS|SYNT)##", "", regex=True)
    widest = np.array([max(len(node) - 1 for node in naive.nodes(naive.parse(text))) for text in texts])
    values = pd.read_csv(corpora / f"golden/kernels_{peer}.tsv", sep="\t")
    names = {"ST": "st", "SST": "sst", "SST+leaves": "sst-leaves", "PT": "pt"}
    for (name, lam, mu, normalised), rows in values.groupby(["kernel", "lambda", "mu", "normalised"]):
        if name == "ST" and peer == "kelp":
            continue
        if name == "ST":  # Only in constituency trees is no label both a leaf and a phrase.
            rows = rows[rows[["i", "j"]].isin([*range(8), *range(20, 28)]).all(axis=1)]
        if name == "PT" and peer == "svmlighttk":  # It caps subsequences at five children.
            rows = rows[(np.maximum if normalised else np.minimum)(widest[rows.i], widest[rows.j]) <= 5]
        matrix = tkcore.gram(texts, kernel=names[name], lam=lam, mu=mu, normalize=bool(normalised))
        assert len(rows) > 100
        np.testing.assert_allclose(matrix[rows.i, rows.j], rows.value, rtol=1e-5, err_msg=name)
